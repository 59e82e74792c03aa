package spec_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
	"github.com/pooltop/pooltop/scenarios/internal/steps"
)

func read(t *testing.T, yaml string) *spec.Scenario {
	t.Helper()
	var problems spec.Problems
	s := spec.Read("f.yaml", []byte(yaml), steps.Kinds, nil, &problems)
	if err := problems.Err(); err != nil {
		t.Fatalf("%v\nin:\n%s", err, yaml)
	}
	return s
}

func apply(s *spec.Scenario, changes ...watch.Change) error {
	_, err := s.Apply(spec.Assignments(changes))
	return err
}

// valueAt returns "" for a setting that is not listed.
func valueAt(s *spec.Scenario, path watch.Path) string {
	for _, setting := range s.Settings(false) {
		if setting.Path == path {
			return setting.Value
		}
	}
	return ""
}

func TestADiagnosticHasItsLineAndPath(t *testing.T) {
	for _, test := range []struct{ yaml, want string }{
		{"seed: x", "1 seed cause"},
		{"pools:\n  p:\n    core: x", "3 pools.p.core cause"},
		{"pools:\n  p:\n    core: 3\n    max: 2", "4 pools.p.max"},
		{"commands:\n  c: {permits: 1, breaker: {errors: 5}}", "2 commands.c.breaker.errors cause"},
		{"loads: {l: {at: 0s, do: [{id: nap, sleep: x}]}}", "1 steps.nap.sleep cause"},
		{"loads: {l: {at: 0s, do: [sleep: x]}}", "1  cause"},
		{"duration: 2s\nloads: {l: {at: 2s, do: []}}", "2 loads.l warning"},
		{"loads: {l: {at: 0s, do: [submit: gone]}}", "1 pools.gone warning"},
		{"loads: {l: {at: 0s, do: []}}\npools: {p: {threshold: 1}}", "2 pools.p.threshold warning"},
	} {
		var problems spec.Problems
		s := spec.Read("f.yaml", []byte(test.yaml), steps.Kinds, nil, &problems)
		found := problems.Diagnostics()
		if len(found) == 0 {
			found = s.Warnings()
		}
		var got []string
		for _, d := range found {
			text := fmt.Sprintf("%d %s", d.Position.Line, d.Path)
			if d.Cause != nil {
				text += " cause"
			}
			if d.Warning {
				text += " warning"
			}
			got = append(got, text)
		}
		if !slices.Equal(got, []string{test.want}) {
			t.Errorf("%s\ngives %q, want %q", test.yaml, got, test.want)
		}
	}
}

func TestApply(t *testing.T) {
	const file = `
pools: {p: {core: 2, queue: 5}}
commands: {c: {pool: p}}
loads: {l: {at: 0s, do: [{id: s, submit: p}]}}`
	for _, test := range []struct {
		change watch.Change
		path   watch.Path
		want   string
		fails  bool
	}{
		{change: watch.Change{Path: "Pools.p.Core", Value: "7"}, path: "pools.p.max", want: "7"},
		{change: watch.Change{Path: "pools.p.queue", Reset: true}, path: "pools.p.queue", want: "unbounded"},
		{change: watch.Change{Path: "commands.c.permits", Value: "3"}, path: "commands.c.pool", want: ""},
		{change: watch.Change{Path: "loads.l.rate", Value: "2/s"}, path: "loads.l.at", want: ""},
		{change: watch.Change{Path: "loads.l.at", Value: "[2s, 1s]"}, path: "loads.l.at", want: "[1s, 2s]"},
		{change: watch.Change{Path: "steps.s.wait", Value: "1s"}, path: "steps.s.on_timeout", want: "leave"},
		{change: watch.Change{Path: "pools.p.max", Value: "1"}, path: "pools.p.max", want: "2", fails: true},
		{change: watch.Change{Path: "pools.p.kind", Value: "spring"}, path: "pools.p.kind", want: "jdk", fails: true},
		{change: watch.Change{Path: "steps.s.submit", Value: "q"}, path: "steps.s.submit", want: "p", fails: true},
	} {
		s := read(t, file)
		err := apply(s, test.change)
		if got := valueAt(s, test.path); got != test.want || (err != nil) != test.fails {
			t.Errorf("%v gives %v, and leaves %s at %q, want %q", test.change, err, test.path, got, test.want)
		}
	}
}

func TestReviseKeepsALiveChangeUnlessTheFileChangesThatKey(t *testing.T) {
	for saved, want := range map[string]string{
		"pools: {p: {core: 1, queue: 9}}": "core 4, queue 9",
		"pools: {p: {core: 2, queue: 5}}": "core 2, queue 5",
		"pools: {p: {core: 1}}":           "core 4, queue unbounded",
	} {
		before := read(t, "pools: {p: {core: 1, queue: 5}}")
		running := before.Clone()
		if err := apply(running, watch.Change{Path: "pools.p.core", Value: "4"}); err != nil {
			t.Fatal(err)
		}
		_, err := running.Revise(before, read(t, saved))
		got := "core " + valueAt(running, "pools.p.core") + ", queue " + valueAt(running, "pools.p.queue")
		if err != nil || got != want {
			t.Errorf("%s gives %s and %v, want %s", saved, got, err, want)
		}
	}
}

func TestLineFallsBackOnTheEntry(t *testing.T) {
	s := read(t, "pools:\n  p:\n    core: 2")
	for path, want := range map[string]int{"pools.p.core": 3, "pools.p.queue": 2, "pools.q.core": 0} {
		if got := s.Line(path); got != want {
			t.Errorf("%s is on line %d, want %d", path, got, want)
		}
	}
}

func TestAnExpectationHolds(t *testing.T) {
	for condition, want := range map[string]string{
		"5": "5", "!= 5": "4 6", "< 5": "4", "<= 5": "4 5", "> 5": "6", ">= 5": "5 6",
	} {
		expectation := read(t, fmt.Sprintf("expect: {elapsed_ms: %q}", condition)).Expect[0]
		var held []string
		for _, value := range []float64{4, 5, 6} {
			if expectation.Holds(value) {
				held = append(held, fmt.Sprint(value))
			}
		}
		if got := strings.Join(held, " "); got != want {
			t.Errorf("%s holds for %s, want %s", condition, got, want)
		}
	}
}

func TestAnInterruptMustNameAThreadThatCanExist(t *testing.T) {
	for thread, possible := range map[string]bool{
		"p2-thread-12": true, "w913": true, "l": true, "HystrixTimer-1": true, "p2-thread": false, "slots-1": false,
	} {
		var problems spec.Problems
		spec.Read("f.yaml", []byte(`
pools: {p2: {}, q: {thread_name: "w9{n}"}, slots: {kind: borrow}}
loads: {l: {at: 0s, do: []}}
changes: [{at: 1s, interrupt: `+thread+`}]`), steps.Kinds, nil, &problems)
		if err := problems.Err(); (err == nil) != possible {
			t.Errorf("%s gives %v", thread, err)
		}
	}
}

func TestReviseSeesAWaitThatIsAddedAtItsDefault(t *testing.T) {
	const file = "pools: {p: {}}\nloads: {l: {at: 0s, do: [{id: s, submit: p%s}]}}"
	before := read(t, fmt.Sprintf(file, ""))
	revision, err := before.Clone().Revise(before, read(t, fmt.Sprintf(file, ", wait: 0s")))
	if err != nil || len(revision.Edits) != 1 || !slices.Equal(revision.Edits[0].Summary, []string{"steps.s.wait=0s"}) {
		t.Errorf("the revision is %+v, and the error %v", revision, err)
	}
}

func TestAProcessOnAHostMayNotStartAnother(t *testing.T) {
	var problems spec.Problems
	spec.ReadDefinition(`
pools: {default: {kind: process}}
processes: {other: {do: []}}
loads: {process: {at: 0s, do: [start: other]}}`, steps.Kinds, &problems)
	if err := problems.Err(); err == nil || !strings.Contains(err.Error(), "start cannot be used") {
		t.Errorf("the error is %v", err)
	}
}
