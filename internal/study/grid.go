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
	// err is why the variant cannot run, as when its core is above its max.
	err error
}

// A grid has every variant, ordered by the first axis, then by the second, and so on.
type grid struct {
	scenario *scenarios.Scenario
	variants []variant
	pilots   []pilot
}

// A Complete returns some changes, followed by any others that they need to take effect.
type Complete func([]watch.Change) []watch.Change

// newGrid returns the variants of the axes, with pilot runs of the first and the last that are valid.
// complete may be nil.
func (s *Study) newGrid(
	ctx context.Context, scenario *scenarios.Scenario, axes []Axis, complete Complete,
) (*grid, error) {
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
		v.set = combination(axes, i)
		if complete != nil {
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

// combination returns the changes of the variant with that number. The last axis changes fastest.
func combination(axes []Axis, number int) []watch.Change {
	set := make([]watch.Change, len(axes))
	for i, axis := range slices.Backward(axes) {
		set[i] = watch.Change{Path: axis.Path, Value: axis.Values[number%len(axis.Values)]}
		number /= len(axis.Values)
	}
	return set
}

func (g *grid) valid() []variant {
	return slices.DeleteFunc(slices.Clone(g.variants), func(v variant) bool { return v.err != nil })
}

// check returns an error if no variant can run, or if a value that the user listed is in no variant
// that can.
func (g *grid) check(axes []Axis) error {
	runs := map[watch.Change]bool{}
	for _, v := range g.valid() {
		for _, c := range v.set {
			runs[c] = true
		}
	}
	for _, v := range g.variants {
		for i, axis := range axes {
			change := v.set[i]
			listedInVain := !runs[change] && slices.Contains(axis.listed, change.Value)
			if len(runs) == 0 || listedInVain {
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
