package study

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios"
)

// A Comparison is two scenarios' figures over the same seeds.
type Comparison struct {
	Before string `json:"before"`
	After  string `json:"after"`
	// Seeds is how many seeds both scenarios were run with. That is fewer than were asked for, unless
	// Complete is true.
	Seeds    int          `json:"seeds"`
	Complete bool         `json:"complete"`
	Figures  []Difference `json:"figures"`
}

// A Difference is one figure, before and after.
type Difference struct {
	Path   string   `json:"path"`
	Before Estimate `json:"before"`
	After  Estimate `json:"after"`
	// Change is estimated seed by seed, which cancels the noise that the two share.
	Change Estimate `json:"change"`
	// Significant is true if the interval of the change leaves out 0.
	Significant bool `json:"significant"`
}

// Compare runs before as it is, and after with the changes, both on before's seeds.
func (s *Study) Compare(
	ctx context.Context, before, after *scenarios.Scenario, changes []watch.Change,
) (*Comparison, error) {
	var changed []watch.Path
	for _, c := range changes {
		changed = append(changed, c.Path)
	}
	first, firstErr := trial{before, nil, before.Seed()}.pilot(ctx)
	second, secondErr := trial{after, changes, before.Seed()}.pilot(ctx)
	if err := cmp.Or(s.check(changed...), firstErr, secondErr); err != nil {
		return nil, err
	}
	if err := s.size(2, 2*s.Seeds, first, second); err != nil {
		return nil, err
	}
	maps.Copy(first.figures, second.figures)
	paths := first.figures.paths()

	var trials []trial
	for _, t := range trialsOf(before, nil, before.Seed(), s.Seeds) {
		trials = append(trials, t, trial{after, changes, t.seed})
	}
	var earlier, later []outcome
	for pair := range slices.Chunk(s.run(ctx, trials, measurement{paths: paths}), 2) {
		done, err := allFinished(pair)
		if err != nil {
			return nil, err
		}
		if done {
			earlier = append(earlier, pair[0])
			later = append(later, pair[1])
		}
	}
	c := &Comparison{
		Before:   before.Name(),
		After:    after.Name(),
		Seeds:    len(earlier),
		Complete: len(earlier) == s.Seeds,
	}
	for _, path := range paths {
		c.Figures = append(c.Figures, differenceAt(path, earlier, later))
	}
	return c, nil
}

func differenceAt(path string, before, after []outcome) Difference {
	changes := valuesAt(path, after)
	for i, earlier := range valuesAt(path, before) {
		changes[i] -= earlier
	}
	d := Difference{
		Path:   path,
		Before: figureAt(path, before),
		After:  figureAt(path, after),
		Change: estimate(changes),
	}
	d.Significant = d.Change.Value.Low > 0 || d.Change.Value.High < 0
	return d
}
