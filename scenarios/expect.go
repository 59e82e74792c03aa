package scenarios

import (
	"encoding/json"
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

// verdicts returns a verdict for each of the scenario's expectations, in order.
//
// Expectations say nothing of work that was never done. So a failed verdict on ended_by follows
// them if the run was stopped early, or if it left work unfinished and no expectation names
// ended_by, or some of that unfinished work.
func (s *Scenario) verdicts(report *Report) []Verdict {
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
		held := e.Holds(got) && (found || e.Want == nil)
		verdicts = append(verdicts, Verdict{Path: e.Path, Want: e.Text, Got: got, Held: held})
	}
	if !s.acceptsEnding(report.EndedBy, verdicts) {
		implied := Verdict{Path: "ended_by", Want: string(watch.EndedDone), Got: string(report.EndedBy), Implied: true}
		verdicts = append(verdicts, implied)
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

// coversUnfinishedWork reports whether a verdict is about the work that a run left unfinished. A count
// of unfinished work that is 0 is not: its writer did not have the work that was left in mind.
func coversUnfinishedWork(v Verdict) bool {
	const unfinished = string(watch.Unfinished)
	path := strings.ToLower(v.Path)
	return path == "ended_by" || v.Got == unfinished || strings.HasSuffix(path, "."+unfinished) && v.Got != 0.0
}

// asTree returns the report as decoded JSON, so that a path has exactly the names that the JSON has.
func asTree(report *Report) (tree any) {
	data, _ := json.Marshal(report) // it holds nothing that JSON cannot
	_ = json.Unmarshal(data, &tree)
	return tree
}

// child returns the member of a JSON object, or the item of a list, that key names.
func child(node any, key string) (value any, found bool) {
	switch node := node.(type) {
	case map[string]any:
		value, found = node[key]
		if !found {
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
