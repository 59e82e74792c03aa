package scenarios

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
)

// A Verdict says whether a report bears out one of a scenario's expectations.
type Verdict struct {
	Path string `json:"path"`
	Want string `json:"want"`
	// Got is the value at Path as encoding/json decodes it, or nil if there is none.
	Got  any  `json:"got"`
	Held bool `json:"held"`
	// Implied is true for the verdict that a run did not finish, which the scenario does not spell out.
	Implied bool `json:"implied,omitzero"`
}

// Check returns a verdict for each of the scenario's expectations, in order.
//
// Expectations say nothing of work that was never done. So a failed verdict on ended_by follows
// them if the run was stopped early, or if it left work unfinished and no expectation names
// ended_by, or some of that unfinished work.
func (s *Scenario) Check(report *Report) []Verdict {
	verdicts := []Verdict{}
	if len(s.spec.Expect) == 0 {
		return verdicts
	}
	tree := asTree(report)
	for _, e := range s.spec.Expect {
		got, found := tree, true
		for key := range strings.SplitSeq(e.Path, ".") {
			got, found = child(got, key)
		}
		verdicts = append(verdicts, Verdict{Path: e.Path, Want: e.Text, Got: got, Held: e.Holds(got) && (found || e.Want == nil)})
	}
	if !s.acceptsEnding(report.EndedBy, verdicts) {
		verdicts = append(verdicts, Verdict{Path: "ended_by", Want: string(watch.EndedDone), Got: string(report.EndedBy), Implied: true})
	}
	return verdicts
}

// acceptsEnding reports whether the expectations alone may judge a run that ended in this way.
func (s *Scenario) acceptsEnding(by watch.EndReason, verdicts []Verdict) bool {
	switch by {
	case watch.EndedDone:
		return true
	case watch.EndedByDrain, watch.EndedStuck:
		return slices.ContainsFunc(verdicts, coversUnfinishedWork)
	default:
		return slices.ContainsFunc(s.spec.Expect, func(e spec.Expectation) bool {
			return e.About("ended_by") && e.Operator == "=" && e.Want == string(by)
		})
	}
}

// coversUnfinishedWork is false for a count of unfinished work that is 0, which shows that
// its writer did not have the work that was left in mind.
func coversUnfinishedWork(v Verdict) bool {
	const unfinished = string(watch.Unfinished)
	path := strings.ToLower(v.Path)
	return path == "ended_by" || v.Got == unfinished || strings.HasSuffix(path, "."+unfinished) && v.Got != 0.0
}

// asTree gives paths exactly the names that the JSON has.
func asTree(report *Report) (tree any) {
	data, _ := json.Marshal(report) // it holds nothing that JSON cannot
	_ = json.Unmarshal(data, &tree)
	return tree
}

func child(node any, key string) (value any, found bool) {
	switch node := node.(type) {
	case map[string]any:
		if value, found = node[key]; !found {
			value, found = node[strings.ToLower(key)]
		}
	case []any:
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(node) {
			return node[i], true
		}
	}
	return value, found
}

func expectsCalls(s *spec.Scenario) bool {
	return slices.ContainsFunc(s.Expect, func(e spec.Expectation) bool { return e.About("calls") })
}

// checkExpectations finds the paths that no report of this scenario can have.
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

// checkWanted compares a claim with a blank value of the type that it is about.
func checkWanted(e spec.Expectation, blank any, problems *spec.Problems) {
	if strings.HasSuffix(e.Path, "_ms") {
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
		fits, has = !e.Orders(), "text"
	}
	switch by, _ := e.Want.(string); {
	case len(keysOf(blank)) > 0:
		problems.Add(e.Pos, "expect %s: this is not one value; go on with one of %s", e.Path, strings.Join(keysOf(blank), ", "))
	case !fits && e.Want != nil:
		problems.Add(e.Pos, "expect %s: the report has %s there, found %q", e.Path, has, e.Text)
	case e.About("ended_by") && !slices.Contains(endReasons, by):
		problems.Unknown(e.Pos, "expect ended_by: no run ends by", by, func() []string { return endReasons })
	}
}

func followPath(node any, e spec.Expectation, problems *spec.Problems) (leaf any, found bool) {
	for key := range strings.SplitSeq(e.Path, ".") {
		parent := node
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && isList(parent) {
			key = "0" // one item stands for them all
		}
		if node, found = child(parent, key); !found {
			problems.Unknown(e.Pos, "expect "+e.Path+": the report has no", key, func() []string { return keysOf(parent) })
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

// blankReport has every name that a report of the scenario can have.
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
	report := new(tally).report(&names)
	report.Findings, report.Calls, report.Samples = []watch.Finding{{}}, []CallReport{{}}, []Sample{{}}
	report.Expectations = nil
	return report
}
