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

// figures are a report's numbers by path. One that is null there is NaN here.
type figures map[string]float64

// Two figures of every run say whether it coped.
const (
	unservedPath = "unserved_share"
	medianPath   = "worst_p50_ms"
)

func figuresOf(report *scenarios.Report) figures {
	var tree map[string]any
	totals := *report
	totals.Calls, totals.Samples = nil, nil // lists have no figures, and can be long
	data, _ := json.Marshal(&totals)        // it holds nothing that JSON cannot
	_ = json.Unmarshal(data, &tree)
	delete(tree, "version")
	delete(tree, "seed")
	all := figures{}
	all.add("", tree)

	var unserved, median float64
	for _, l := range report.Loads {
		unserved = max(unserved, float64(l.Requests-l.OK+l.Degraded)/float64(max(l.Requests, 1)))
		median = max(median, l.P50.Value)
	}
	for _, p := range report.Pools {
		unserved = max(unserved, float64(p.Rejected+p.Dropped)/float64(max(p.Submitted, 1)))
		median = max(median, p.QueueWaitMean) // of work that nobody waits for
	}
	all[unservedPath], all[medianPath] = unserved, median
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

func (f figures) only(paths []string) figures {
	kept := make(figures, len(paths))
	for _, path := range paths {
		value, found := f[path]
		if kept[path] = value; !found {
			kept[path] = math.NaN()
		}
	}
	return kept
}

// paths returns those that the report has, with the loads' first.
func (f figures) paths() []string {
	rank := func(path string) int {
		section, _, _ := strings.Cut(path, ".")
		return -slices.Index([]string{"backends", "commands", "pools", "loads"}, section)
	}
	all := slices.DeleteFunc(slices.Sorted(maps.Keys(f)), func(path string) bool { return path == unservedPath || path == medianPath })
	slices.SortStableFunc(all, func(a, b string) int { return rank(a) - rank(b) })
	return all
}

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

// figureAt estimates one of a report's figures, none of which is below 0.
func figureAt(path string, outcomes []outcome) Estimate {
	e := estimate(valuesAt(path, outcomes))
	e.Value.Low = max(e.Value.Low, 0)
	return e
}
