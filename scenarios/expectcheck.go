package scenarios

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
)

// checkExpectations records each expectation whose path or type no report of this scenario can have.
func checkExpectations(s *spec.Scenario, problems *spec.Problems) {
	if len(s.Expect) == 0 {
		return
	}
	tree := asTree(blankReport(s))
	for _, e := range s.Expect {
		if leaf, found := followPath(tree, e, problems); found {
			checkWanted(e, leaf, problems)
		}
	}
}

// checkWanted checks an expectation's value against the type of blank, the zero value at its path.
func checkWanted(e spec.Expectation, blank any, problems *spec.Problems) {
	if strings.HasSuffix(e.Path, "_ms") || e.About("cpu") && blank == nil {
		blank = 0.0
	}
	var fits bool
	var has string
	switch blank.(type) {
	case float64:
		_, fits = e.Want.(float64)
		has = "a plain number"
	case bool:
		_, fits = e.Want.(bool)
		has = "true or false"
	default:
		fits = !e.IsInequality()
		has = "text"
	}
	by, _ := e.Want.(string)
	switch {
	case len(keysOf(blank)) > 0:
		problems.Add(e.Pos, "expect %s: this is not one value; go on with one of %s",
			e.Path, strings.Join(keysOf(blank), ", "))
	case !fits && e.Want != nil:
		problems.Add(e.Pos, "expect %s: the report has %s there, found %q", e.Path, has, e.Text)
	case e.About("ended_by") && !slices.Contains(endReasons, by):
		problems.AddUnknown(e.Pos, "expect ended_by: no run ends by", by, func() []string { return endReasons })
	}
}

// followPath returns the value at an expectation's path, or records the key at which the path goes
// wrong.
func followPath(node any, e spec.Expectation, problems *spec.Problems) (leaf any, found bool) {
	for key := range strings.SplitSeq(e.Path, ".") {
		parent := node
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && isList(parent) {
			key = "0" // one item stands for them all
		}
		node, found = child(parent, key)
		if !found {
			validKeys := func() []string { return keysOf(parent) }
			problems.AddUnknown(e.Pos, "expect "+e.Path+": the report has no", key, validKeys)
			return nil, false
		}
	}
	return node, true
}

func isList(node any) bool {
	_, is := node.([]any)
	return is
}

func keysOf(node any) []string {
	if isList(node) {
		return []string{"0", "1", "2"}
	}
	object, _ := node.(map[string]any)
	return slices.Sorted(maps.Keys(object))
}

// blankReport returns a report of zeros that has every name that a report of the scenario can have.
func blankReport(s *spec.Scenario) *Report {
	var names watch.Snapshot
	for _, p := range s.EveryPool() {
		names.Pools = append(names.Pools, watch.Pool{Name: p.Name})
	}
	for _, l := range spec.All[*spec.Load](s) {
		names.Loads = append(names.Loads, watch.Load{Name: l.Name})
	}
	for _, c := range spec.All[*spec.Command](s) {
		names.Commands = append(names.Commands, watch.Command{Name: c.Name})
	}
	for _, b := range spec.All[*spec.Backend](s) {
		names.Backends = append(names.Backends, watch.Backend{Name: b.Name})
	}
	for _, l := range spec.All[*spec.Loader](s) {
		names.Loaders = append(names.Loaders, watch.Loader{Name: l.Name})
	}
	report := new(collector).report(&names)
	report.Findings = []watch.Finding{{}}
	report.Calls = []CallReport{{Attempts: 1}} // the key is left out at 0
	report.Samples = []Sample{{}}
	report.Expectations = nil
	return report
}
