package study

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios"
)

// A Tuning is the first variant that met every goal, or else the one that came nearest.
type Tuning struct {
	Scenario string `json:"scenario"`
	// Seeds is how many an answer was found on. As many fresh ones confirmed it.
	Seeds    int  `json:"seeds"`
	Complete bool `json:"complete"`
	// Tried counts the variants up to the answer, and Skipped those of them that could not run.
	Variants int `json:"variants"`
	Tried    int `json:"tried"`
	Skipped  int `json:"skipped"`
	// Best and Nearest are never both set.
	Best    Settings `json:"best"`
	Nearest Settings `json:"nearest"`
	// Goals and Findings are those of whichever is set: on the fresh seeds, if it reached them.
	Goals    []Result        `json:"goals"`
	Findings []watch.Finding `json:"findings"`
	// AtEnd has the paths for which Nearest has the last of the values.
	AtEnd []string `json:"at_end_of_range"`
	// Properties is for the caller to fill, with Best as an application's own lines.
	Properties []string `json:"properties"`
	// Changes is Best or Nearest, in order.
	Changes []watch.Change `json:"-"`
}

// A Result is how one variant did against one goal.
type Result struct {
	Goal   string   `json:"goal"`
	Path   string   `json:"path"`
	Figure Estimate `json:"figure"`
	// Missed is how many runs missed it.
	Missed int  `json:"missed"`
	Met    bool `json:"met"`
}

// A search goes through the variants in order. It cannot bisect, because more of a
// setting is not always better.
type search struct {
	*Study
	scenario *scenarios.Scenario
	goals    []Goal
	paths    []string
	nearest  *attempt
}

// An attempt is a variant's latest runs.
type attempt struct {
	variant
	outcomes  []outcome
	shortfall float64
}

// Tune finds the first variant that meets the goals on every seed, and then on as many fresh ones.
func (s *Study) Tune(ctx context.Context, scenario *scenarios.Scenario, axes []Axis, goals []Goal, complete Complete) (*Tuning, error) {
	if len(axes) == 0 || len(goals) == 0 {
		return nil, errors.New("give at least one --vary and one --goal")
	}
	g, err := s.newGrid(ctx, scenario, axes, complete)
	if err != nil {
		return nil, err
	}
	search := &search{Study: s, scenario: scenario, goals: goals}
	for _, goal := range goals {
		search.paths = append(search.paths, goal.Path)
	}
	if err := g.pilots[0].figures.require(search.paths); err != nil {
		return nil, err
	}
	if err := s.size(len(g.variants), len(g.valid())+2*s.Seeds, g.pilots...); err != nil {
		return nil, err
	}
	t := &Tuning{
		Scenario: scenario.Name(), Seeds: s.Seeds, Variants: len(g.variants),
		Goals: []Result{}, Findings: []watch.Finding{}, AtEnd: []string{}, Properties: []string{},
	}
	if best := search.through(ctx, g.variants, t); best != nil {
		t.Best, t.Complete = settingsOf(best.set), true
		t.describe(best, goals)
		return t, nil
	}
	search.giveUp(ctx, t, axes)
	return t, nil
}

// through screens a batch at a time on one seed, which is enough to rule most variants out.
func (s *search) through(ctx context.Context, variants []variant, t *Tuning) *attempt {
	for batch := range slices.Chunk(variants, 2*runtime.GOMAXPROCS(0)) {
		trials := make([]trial, len(batch))
		for i, v := range batch {
			trials[i] = trial{s.scenario, v.set, s.scenario.Seed()}
		}
		for i, first := range s.run(ctx, trials, s.paths) {
			a := &attempt{variant: batch[i], outcomes: []outcome{first}}
			switch done, err := s.pursue(ctx, a); {
			case err != nil:
				t.Skipped++
			case !done:
				return nil
			case a.shortfall == 0:
				t.Tried++
				return a
			case s.nearest == nil || a.shortfall < s.nearest.shortfall:
				s.nearest = a
			}
			t.Tried++
		}
	}
	return nil
}

// pursue gives a variant its other seeds and then the fresh ones, for as long as it meets the goals.
func (s *search) pursue(ctx context.Context, a *attempt) (done bool, err error) {
	if done, err = s.judge(a); done && a.shortfall == 0 {
		a.outcomes = append(a.outcomes, s.run(ctx, s.trials(s.scenario, a.set, s.scenario.Seed())[1:], s.paths)...)
		done, err = s.judge(a)
	}
	if done && a.shortfall == 0 {
		a.outcomes = s.run(ctx, s.trials(s.scenario, a.set, s.scenario.Seed()+int64(s.Seeds)), s.paths)
		done, err = s.judge(a)
	}
	return done, err
}

func (s *search) judge(a *attempt) (done bool, err error) {
	a.shortfall = 0
	for _, goal := range s.goals {
		for _, value := range valuesAt(goal.Path, a.outcomes) {
			a.shortfall += goal.shortfall(value) / float64(len(a.outcomes))
		}
	}
	return whole(a.outcomes)
}

func (s *search) giveUp(ctx context.Context, t *Tuning, axes []Axis) {
	a := s.nearest
	if a != nil && len(a.outcomes) == 1 {
		more := s.run(ctx, s.trials(s.scenario, a.set, s.scenario.Seed())[1:], s.paths)
		a.outcomes = append(a.outcomes, slices.DeleteFunc(more, func(o outcome) bool { return o.figures == nil })...)
	}
	if t.Complete = ctx.Err() == nil; a == nil {
		return
	}
	t.Nearest = settingsOf(a.set)
	t.describe(a, s.goals)
	for i, axis := range axes {
		if a.set[i].Value == axis.Values[len(axis.Values)-1] {
			t.AtEnd = append(t.AtEnd, axis.Path)
		}
	}
}

// describe takes the findings from the first run that missed a goal, or else the first of all.
func (t *Tuning) describe(a *attempt, goals []Goal) {
	var worst *outcome
	for _, goal := range goals {
		r := Result{Goal: goal.Text, Path: goal.Path, Figure: figureAt(goal.Path, a.outcomes)}
		for i, value := range valuesAt(goal.Path, a.outcomes) {
			if !goal.metBy(value) {
				r.Missed, worst = r.Missed+1, cmp.Or(worst, &a.outcomes[i])
			}
		}
		r.Met = r.Missed == 0
		t.Goals = append(t.Goals, r)
	}
	t.Changes, t.Findings = a.set, cmp.Or(worst, &a.outcomes[0]).findings
}
