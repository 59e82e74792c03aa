package study

import (
	"context"
	"slices"
	"strconv"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios"
)

// A variant is one combination of the axes' values.
type variant struct {
	set []watch.Change
	// err is why it cannot run, as when its core is above max.
	err error
}

// A grid has every variant, ordered by the first axis, then by the second, and so on.
type grid struct {
	scenario *scenarios.Scenario
	variants []variant
	pilots   []pilot
}

// Complete adds to some changes those that they need to take effect.
type Complete func([]watch.Change) []watch.Change

// newGrid fails if no variant can run, or none that has some listed value.
func (s *Study) newGrid(ctx context.Context, scenario *scenarios.Scenario, axes []Axis, complete Complete) (*grid, error) {
	count, err := checkAxes(axes)
	if err == nil {
		err = s.check(pathsOf(axes)...)
	}
	if err != nil {
		return nil, err
	}
	g := &grid{scenario: scenario, variants: make([]variant, count)}
	for i := range g.variants {
		v := &g.variants[i]
		if v.set = combination(axes, i); complete != nil {
			v.set = complete(v.set)
		}
		_, v.err = scenario.With(v.set...)
	}
	if err := g.check(axes); err != nil {
		return nil, err
	}
	valid := g.valid()
	for _, v := range []variant{valid[0], valid[len(valid)-1]} {
		p, err := trial{scenario, v.set, scenario.Seed()}.pilot(ctx)
		if err != nil {
			return nil, err
		}
		g.pilots = append(g.pilots, p)
	}
	return g, nil
}

func combination(axes []Axis, number int) []watch.Change {
	set := make([]watch.Change, len(axes))
	for i, axis := range slices.Backward(axes) {
		set[i], number = watch.Change{Path: axis.Path, Value: axis.Values[number%len(axis.Values)]}, number/len(axis.Values)
	}
	return set
}

func (g *grid) valid() []variant {
	return slices.DeleteFunc(slices.Clone(g.variants), func(v variant) bool { return v.err != nil })
}

func (g *grid) check(axes []Axis) error {
	runs := map[watch.Change]bool{}
	for _, v := range g.valid() {
		for _, c := range v.set {
			runs[c] = true
		}
	}
	for _, v := range g.variants {
		for i, axis := range axes {
			if c := v.set[i]; len(runs) == 0 || !runs[c] && slices.Contains(axis.listed, c.Value) {
				return v.err
			}
		}
	}
	return nil
}

// Settings are values by path, as JSON has them: a count is a number, and the rest text.
type Settings map[watch.Path]any

func settingsOf(set []watch.Change) Settings {
	settings := Settings{}
	for _, c := range set {
		if n, err := strconv.Atoi(c.Value); err == nil {
			settings[c.Path] = n
		} else {
			settings[c.Path] = c.Value
		}
	}
	return settings
}
