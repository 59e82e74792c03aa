package study

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/base/spelling"
	"github.com/pooltop/pooltop/scenarios"
)

// figures are a report's numbers, by their paths in its JSON. A null in the JSON is NaN here.
type figures map[string]float64

func figuresOf(report *scenarios.Report) figures {
	var tree map[string]any
	totals := *report
	// Lists have no figures, and can be long.
	totals.Calls = nil
	totals.Samples = nil
	data, _ := json.Marshal(&totals) // it holds nothing that JSON cannot
	_ = json.Unmarshal(data, &tree)
	delete(tree, "version")
	delete(tree, "seed")
	all := figures{}
	all.add("", tree)
	return all
}

func (f figures) add(path string, node any) {
	switch node := node.(type) {
	case float64:
		f[path] = node
	case nil:
		f[path] = math.NaN()
	case map[string]any:
		for key, child := range node {
			f.add(strings.TrimPrefix(path+"."+key, "."), child)
		}
	}
}

// only returns the figures at some paths, with NaN for a path that has none.
func (f figures) only(paths []string) figures {
	kept := make(figures, len(paths))
	for _, path := range paths {
		value, found := f[path]
		if !found {
			value = math.NaN()
		}
		kept[path] = value
	}
	return kept
}

// paths returns the paths of the figures, with the loads' first.
func (f figures) paths() []string {
	rank := func(path string) int {
		section, _, _ := strings.Cut(path, ".")
		return -slices.Index([]string{"backends", "commands", "pools", "loads"}, section)
	}
	all := slices.Sorted(maps.Keys(f))
	slices.SortStableFunc(all, func(a, b string) int { return rank(a) - rank(b) })
	return all
}

// require returns an error for the first path at which the report has no number.
func (f figures) require(paths []string) error {
	known := f.paths()
	for _, path := range paths {
		if !slices.Contains(known, path) {
			return fmt.Errorf("the report has no number at %.80q; %s", path, spelling.Hint(path, known))
		}
	}
	return nil
}

func valuesAt(path string, outcomes []outcome) []float64 {
	values := make([]float64, len(outcomes))
	for i, o := range outcomes {
		values[i] = o.figures[path]
	}
	return values
}

// figureAt estimates one of a report's figures. No figure is negative, so the interval stops at 0.
func figureAt(path string, outcomes []outcome) Estimate {
	e := estimate(valuesAt(path, outcomes))
	e.Value.Low = max(e.Value.Low, 0)
	return e
}
