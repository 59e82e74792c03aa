package study

import (
	"context"
	"errors"
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios"
)

// A Tuning is the first variant that met every goal and kept up with its work, or else the one that came nearest.
type Tuning struct {
	Scenario string `json:"scenario"`
	// Seeds is how many a variant had to pass before it was confirmed on fresh ones.
	Seeds    int  `json:"seeds"`
	Complete bool `json:"complete"`
	// Tried counts the variants up to the answer, and Skipped those of them that could not run.
	Variants int `json:"variants"`
	Tried    int `json:"tried"`
	Skipped  int `json:"skipped"`
	// Best and Nearest are never both set.
	Best    Settings `json:"best"`
	Nearest Settings `json:"nearest"`
	// Goals and Findings are those of whichever is set, over Runs seeds that count from FirstSeed.
	// For Best, none of those seeds chose or confirmed it.
	Runs      int             `json:"runs"`
	FirstSeed int64           `json:"first_seed"`
	Goals     []Result        `json:"goals"`
	Findings  []watch.Finding `json:"findings"`
	// Behind says each way in which Nearest does not keep up with its work.
	Behind []string `json:"behind"`
	// AtEnd has the paths for which Nearest has the last of the values.
	AtEnd []watch.Path `json:"at_end_of_range"`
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
	// Missed is how many runs missed the goal. Some runs may miss a goal that the interval of their
	// mean has Met.
	Missed int  `json:"missed"`
	Met    bool `json:"met"`
}

// Tune finds the first variant that keeps up with its work and meets the goals: in the run of every seed,
// and then on fresh seeds with the whole of each figure's interval.
//
// To keep up, a variant must finish its work, its queues must not grow, and it must serve about as much as
// the best variant does, apart from the losses that a goal bounds.
func (s *Study) Tune(
	ctx context.Context, scenario *scenarios.Scenario, axes []Axis, goals []Goal, complete Complete,
) (*Tuning, error) {
	if len(axes) == 0 || len(goals) == 0 {
		return nil, errors.New("give at least one --vary and one --goal")
	}
	g, err := s.newGrid(ctx, scenario, axes, complete)
	if err != nil {
		return nil, err
	}
	search := newSearch(s, g, goals)
	if err := g.pilots[0].figures.require(search.measurement.paths); err != nil {
		return nil, err
	}
	winnerRuns := s.Seeds + 2*s.freshSeeds(min(g.pilots[0].events, g.pilots[1].events))
	if err := s.size(len(g.variants), len(g.valid())+winnerRuns, g.pilots...); err != nil {
		return nil, err
	}
	winner := search.winner(ctx)
	var nearest *attempt
	if winner == nil {
		nearest = search.nearestMiss(ctx)
	}
	t := &Tuning{
		Scenario:   scenario.Name(),
		Seeds:      s.Seeds,
		Variants:   len(g.variants),
		Tried:      search.tried,
		Skipped:    search.skipped,
		Goals:      []Result{},
		Findings:   []watch.Finding{},
		Behind:     []string{},
		AtEnd:      []watch.Path{},
		Properties: []string{},
	}
	if winner != nil {
		t.describe(winner, goals)
		t.Best = settingsOf(winner.set)
		t.Findings = usualFindings(winner.outcomes)
	} else if nearest != nil {
		t.describe(nearest, goals)
		t.Nearest = settingsOf(nearest.set)
		t.Findings = nearest.firstMiss(goals).findings
		t.AtEnd = pathsAtEnd(nearest.set, axes)
	}
	t.Complete = winner != nil || ctx.Err() == nil
	return t, nil
}

func (t *Tuning) describe(a *attempt, goals []Goal) {
	t.Changes = a.set
	t.Runs = len(a.outcomes)
	t.FirstSeed = a.firstSeed
	for _, goal := range goals {
		t.Goals = append(t.Goals, Result{
			Goal: goal.Text, Path: goal.Path, Figure: figureAt(goal.Path, a.outcomes),
			Missed: a.misses(goal), Met: a.against(goal) == passed,
		})
	}
	for _, o := range a.overloads {
		t.Behind = append(t.Behind, o.why)
	}
}

// firstMiss returns the first run that missed a goal, or else the first of all.
func (a *attempt) firstMiss(goals []Goal) outcome {
	for _, goal := range goals {
		for _, o := range a.outcomes {
			if !goal.metBy(o.figures[goal.Path]) {
				return o
			}
		}
	}
	return a.outcomes[0]
}

// usualFindings returns the findings that at least half of the runs have, each in the words of the first.
func usualFindings(outcomes []outcome) []watch.Finding {
	type key struct {
		id      watch.FindingID
		subject watch.Subject
	}
	runs := map[key]int{}
	all := []watch.Finding{}
	for _, o := range outcomes {
		for _, f := range o.findings {
			k := key{f.ID, f.Subject}
			if runs[k] == 0 {
				all = append(all, f)
			}
			runs[k]++
		}
	}
	return slices.DeleteFunc(all, func(f watch.Finding) bool { return 2*runs[key{f.ID, f.Subject}] < len(outcomes) })
}

func pathsAtEnd(set []watch.Change, axes []Axis) []watch.Path {
	paths := []watch.Path{}
	for i, axis := range axes {
		if set[i].Value == axis.Values[len(axis.Values)-1] {
			paths = append(paths, axis.Path)
		}
	}
	return paths
}
