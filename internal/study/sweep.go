package study

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/scenarios"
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
	// Over says how the system fails to cope at this point, and is empty if the system copes.
	Over  string `json:"over"`
	Error string `json:"error"`

	strains map[string]strain
}

// Sweep runs every variant. With no figures to show, it chooses some that change.
func (s *Study) Sweep(
	ctx context.Context, scenario *scenarios.Scenario, axes []Axis, show []string,
) (*Sweep, error) {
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
	valid := g.valid()
	if err := s.size(len(valid), len(valid)*s.Seeds, g.pilots...); err != nil {
		return nil, err
	}
	candidates := show
	if len(show) == 0 {
		candidates = troubleFigures(g.pilots[0].figures.paths())
	}
	var trials []trial
	for _, v := range valid {
		trials = append(trials, trialsOf(scenario, v.set, scenario.Seed(), s.Seeds)...)
	}
	outcomes := s.run(ctx, trials, measurement{paths: candidates, sampleEvery: g.sampleInterval()})

	sweep := &Sweep{Scenario: scenario.Name(), Seeds: s.Seeds, Complete: true, Vary: axes, Show: show}
	for _, v := range g.variants {
		if v.err != nil {
			sweep.Points = append(sweep.Points, Point{Set: settingsOf(v.set), Error: v.err.Error()})
			continue
		}
		sweep.add(v, outcomes[:s.Seeds], candidates)
		outcomes = outcomes[s.Seeds:]
	}
	sweep.findTips()
	sweep.chooseFigures(candidates)
	return sweep, nil
}

func (s *Sweep) add(v variant, outcomes []outcome, paths []string) {
	point := Point{Set: settingsOf(v.set)}
	done, err := allFinished(outcomes)
	switch {
	case err != nil:
		point.Error = err.Error()
	case !done:
		s.Complete = false
	default:
		point.Figures = map[string]Estimate{}
		for _, path := range paths {
			point.Figures[path] = figureAt(path, outcomes)
		}
		point.strains = meanStrains(outcomes)
		if overloads := backlogOverloads(outcomes); len(overloads) > 0 {
			point.Over = overloads[0].why
		}
	}
	s.Points = append(s.Points, point)
}

// troubleFigures returns those of the paths that most often show trouble, with the likeliest first.
func troubleFigures(paths []string) (chosen []string) {
	keys := []string{
		"failed_share", "degraded", "rejected_share", "peak_orphans",
		"p99_ms", "queue_wait_p99_ms", "peak_workers", "elapsed_ms",
	}
	for _, key := range keys {
		for _, path := range paths {
			if strings.HasSuffix("."+path, "."+key) {
				chosen = append(chosen, path)
			}
		}
	}
	return chosen
}

// chooseFigures fills an empty Show with the first candidates that change, and drops every other
// figure from the points.
func (s *Sweep) chooseFigures(candidates []string) {
	const maxShown = 3
	if len(s.Show) == 0 {
		for _, path := range candidates {
			low, high := s.Range(path)
			if low < high && len(s.Show) < maxShown && !s.repeats(path) {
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

// repeats reports whether a figure equals, at every point, a figure that is already shown.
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
