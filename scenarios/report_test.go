package scenarios_test

import (
	"slices"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios"
)

// hanging answers its first request after 100 ms, and never the three that arrive at 1 s, 2 s and 3 s.
const hanging = `
duration: 10s
backends: {b: {latency: 100ms}}
loads: {main: {at: [0s, 1s, 2s, 3s], do: [http: b]}}
changes: [{at: 500ms, set: {backends.b.hangs: 100%}}]
`

func TestUnfinishedRequestsCountAsFailedAndAtTheirAge(t *testing.T) {
	run := start(t, parse(t, hanging), virtual)
	feed := run.Subscribe(1000)
	own := finish(t, run)
	last := run.Snapshot()
	events, _ := feed.Read()
	replayed := scenarios.ReportOf(&last, func(yield func(*watch.Event) bool) {
		for i := range events {
			if !yield(&events[i]) {
				return
			}
		}
	})
	want := scenarios.LoadReport{
		Requests: 4, OK: 1, Unfinished: 3, FailedShare: 0.75, Mean: watch.Known(6025.0),
		P50: watch.Known(7000.0), P99: watch.Known(9000.0), Max: watch.Known(9000.0), OKP99: watch.Known(9000.0),
	}
	for _, report := range []*scenarios.Report{own, run.Report(), replayed} {
		if got := report.Loads["main"]; got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestALoadCountsItsDroppedWork(t *testing.T) {
	const twoLoads = `
pools: {p: {core: 1, queue: 1}}
loads:
  early: {at: 0s, count: 2, do: [{submit: p, do: [sleep: 1s]}]}
  late: {at: 10ms, count: 5, do: [{submit: p, do: [sleep: 1s]}]}`
	for policy, want := range map[string][2]int64{"discard": {0, 5}, "discard-oldest": {1, 4}, "abort": {0, 0}} {
		run := start(t, parse(t, twoLoads, watch.Change{Path: "pools.p.when_full", Value: policy}), virtual)
		loads := finish(t, run).Loads
		if got := [2]int64{loads["early"].Dropped, loads["late"].Dropped}; got != want {
			t.Errorf("%s: dropped %v, want %v", policy, got, want)
		}
	}
}

func TestExpectationsHoldOnlyForARunThatFinished(t *testing.T) {
	const neverStopped = time.Hour
	const slow = "drain: 1s\npools: {p: {}}\nloads: {main: {at: 0s, do: [{submit: p, do: [sleep: 5s]}]}}\n"
	for _, test := range []struct {
		name, scenario, expect string
		stopAt                 time.Duration
		passes                 bool
	}{
		{"stuck", hanging, "loads.main.failed: 0", neverStopped, false},
		{"stuck as expected", hanging, "loads.main.failed: 0, ended_by: stuck", neverStopped, true},
		{"unfinished as expected", hanging, "loads.main.unfinished: 3", neverStopped, true},
		{"a task is left", slow, "loads.main.failed: 0", neverStopped, false},
		{"a task is left, though no request is", slow, "loads.main.unfinished: 0", neverStopped, false},
		{"a task is left as expected", slow, "calls.0.work: unfinished", neverStopped, true},
		{"stopped", hanging, "loads.main.failed: 0", 400 * time.Millisecond, false},
		{"stopped with nothing unfinished", hanging, "loads.main.unfinished: 0", 400 * time.Millisecond, false},
		{"stopped before it is stuck", hanging, `ended_by: "!= stuck"`, 400 * time.Millisecond, false},
		{"stopped as expected", hanging, "ended_by: signal", 400 * time.Millisecond, true},
		{"no expectations", hanging, "", 400 * time.Millisecond, true},
	} {
		t.Run(test.name, func(t *testing.T) {
			run := start(t, parse(t, test.scenario+"expect: {"+test.expect+"}"), virtual)
			for more := true; more; {
				more = run.Step(t.Context(), test.stopAt)
			}
			verdicts := run.Report().Expectations
			failed := slices.ContainsFunc(verdicts, func(v scenarios.Verdict) bool { return !v.Held })
			if failed == test.passes {
				t.Errorf("the verdicts are %+v", verdicts)
			}
		})
	}
}
