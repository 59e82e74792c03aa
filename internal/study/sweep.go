package study

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/scenarios"
)

// A variant is over the edge when it is this much worse than the best of its sweep.
const (
	mostMoreUnserved = 0.01
	mostTimesSlower  = 3
)

// A Sweep is some figures at each value of one setting, or each pair of values of two.
type Sweep struct {
	Scenario string   `json:"scenario"`
	Seeds    int      `json:"seeds"`
	Complete bool     `json:"complete"`
	Vary     []Axis   `json:"vary"`
	Show     []string `json:"show"`
	// Points are ordered by the first setting, and then by the second.
	Points []Point `json:"points"`
	Tips   []Tip   `json:"tips"`
}

// A Point is one variant. It has no figures if it has an Error, or was not reached.
type Point struct {
	Set     Settings            `json:"set"`
	Figures map[string]Estimate `json:"figures"`
	// Over says how the system fails to cope there, and is empty if it copes.
	Over  string `json:"over"`
	Error string `json:"error"`
}

// A Tip is two neighbours along the first setting, of which only one copes.
type Tip struct {
	Copes Settings `json:"copes"`
	Over  Settings `json:"over"`
	Why   string   `json:"why"`
}

// Sweep runs every variant. With no figures to show, it chooses some that change.
func (s *Study) Sweep(ctx context.Context, scenario *scenarios.Scenario, axes []Axis, show []string) (*Sweep, error) {
	if len(axes) < 1 || len(axes) > 2 {
		return nil, errors.New("vary one setting or two, as in --vary pools.NAME.core=1..40")
	}
	g, err := s.newGrid(ctx, scenario, axes, nil)
	if err != nil {
		return nil, err
	}
	if err := g.pilots[0].figures.require(show); err != nil {
		return nil, err
	}
	valid, kept := g.valid(), show
	if err := s.size(len(valid), len(valid)*s.Seeds, g.pilots...); err != nil {
		return nil, err
	}
	if len(show) == 0 {
		kept = telling(g.pilots[0].figures.paths())
	}
	kept = slices.Concat(kept, []string{unservedPath, medianPath})
	var trials []trial
	for _, v := range valid {
		trials = append(trials, trialsOf(scenario, v.set, scenario.Seed(), s.Seeds)...)
	}
	outcomes := s.run(ctx, trials, probe{paths: kept, sampleEvery: g.sampleInterval()})

	sweep := &Sweep{Scenario: scenario.Name(), Seeds: s.Seeds, Complete: true, Vary: axes, Show: show}
	for _, v := range g.variants {
		if v.err != nil {
			sweep.Points = append(sweep.Points, Point{Set: settingsOf(v.set), Error: v.err.Error()})
			continue
		}
		sweep.add(v, outcomes[:s.Seeds], kept)
		outcomes = outcomes[s.Seeds:]
	}
	sweep.findTips()
	sweep.chooseFigures(kept[:len(kept)-2])
	return sweep, nil
}

func (s *Sweep) add(v variant, outcomes []outcome, paths []string) {
	point := Point{Set: settingsOf(v.set)}
	switch done, err := whole(outcomes); {
	case err != nil:
		point.Error = err.Error()
	case !done:
		s.Complete = false
	default:
		point.Figures = map[string]Estimate{}
		for _, path := range paths {
			point.Figures[path] = figureAt(path, outcomes)
		}
		if lags := backlogLags(outcomes); len(lags) > 0 {
			point.Over = lags[0].why
		}
	}
	s.Points = append(s.Points, point)
}

// telling returns the paths that most often show trouble, the most telling first.
func telling(paths []string) (chosen []string) {
	for _, key := range []string{"failed_share", "degraded", "rejected_share", "peak_orphans", "p99_ms", "queue_wait_p99_ms", "peak_workers", "elapsed_ms"} {
		for _, path := range paths {
			if strings.HasSuffix("."+path, "."+key) {
				chosen = append(chosen, path)
			}
		}
	}
	return chosen
}

// chooseFigures drops from the points all that is not to be shown.
func (s *Sweep) chooseFigures(candidates []string) {
	const mostShown = 3
	if len(s.Show) == 0 {
		for _, path := range candidates {
			if low, high := s.Range(path); low < high && len(s.Show) < mostShown && !s.repeats(path) {
				s.Show = append(s.Show, path)
			}
		}
	}
	if len(s.Show) == 0 {
		s.Show = candidates[:1]
	}
	for _, p := range s.Points {
		maps.DeleteFunc(p.Figures, func(path string, _ Estimate) bool { return !slices.Contains(s.Show, path) })
	}
}

// repeats reports whether a figure is the same throughout as one that is shown.
func (s *Sweep) repeats(path string) bool {
	return slices.ContainsFunc(s.Show, func(shown string) bool {
		return !slices.ContainsFunc(s.Points, func(p Point) bool { return p.Figures[path] != p.Figures[shown] })
	})
}

// Range returns the least and the greatest mean of a figure.
func (s *Sweep) Range(path string) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, p := range s.Points {
		if e := p.Figures[path]; e.Known {
			low, high = min(low, e.Value.Mean), max(high, e.Value.Mean)
		}
	}
	return low, high
}

func (s *Sweep) findTips() {
	// Refusals are quick, so only the variants that serve their requests set the pace.
	bestShare, _ := s.Range(unservedPath)
	bestMedian := math.Inf(1)
	for i := range s.Points {
		p := &s.Points[i]
		if share := p.Figures[unservedPath]; share.Value.Mean > bestShare+mostMoreUnserved {
			p.Over = fmt.Sprintf("%.3g%% of the work is not served", 100*share.Value.Mean)
		} else if share.Known {
			bestMedian = min(bestMedian, p.Figures[medianPath].Value.Mean)
		}
	}
	const leastNoticed = 100 // ms
	for i := range s.Points {
		p := &s.Points[i]
		if median := p.Figures[medianPath].Value.Mean; p.Over == "" && median > max(mostTimesSlower*bestMedian, leastNoticed) {
			p.Over = fmt.Sprintf("the usual wait is %.0f ms, against %.0f ms at best", median, bestMedian)
		}
	}
	s.Tips = []Tip{}
	stride := len(s.Points) / len(s.Vary[0].Values)
	for i := stride; i < len(s.Points); i++ {
		copes, over := s.Points[i-stride], s.Points[i]
		if copes.Over != "" {
			copes, over = over, copes
		}
		if copes.Figures != nil && copes.Over == "" && over.Over != "" {
			s.Tips = append(s.Tips, Tip{copes.Set, over.Set, over.Over})
		}
	}
}
