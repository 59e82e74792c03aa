package scenarios_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios"
)

func stepTo(t testing.TB, run *scenarios.Run, instant time.Duration) {
	t.Helper()
	for more := true; more; {
		more = run.Step(t.Context(), instant)
	}
}

func TestHowARunEnds(t *testing.T) {
	for _, test := range []struct{ name, yaml string }{
		{
			"when its work is done",
			"loads: {l: {at: 1s, do: [sleep: 2s]}}\nexpect: {ended_by: done, elapsed_ms: 3000}",
		},
		{
			"not before its duration",
			"duration: 5s\nloads: {l: {at: 1s, do: []}}\nexpect: {ended_by: done, elapsed_ms: 5000}",
		},
		{
			"when the drain runs out",
			"drain: 2s\nloads: {l: {at: 1s, do: [sleep: 1h]}}\n" +
				"expect: {ended_by: drain, elapsed_ms: 3000, loads.l.unfinished: 1}",
		},
		{
			"as soon as it is stuck",
			"loads: {l: {at: 1s, do: [sleep: forever]}}\nexpect: {ended_by: stuck, elapsed_ms: 1000}",
		},
		{
			"unless a change is ahead",
			"loads: {l: {at: 1s, do: [sleep: forever]}}\nchanges: [{at: 9s, interrupt: l}]\n" +
				"expect: {ended_by: done, loads.l.failed: 1}",
		},
	} {
		t.Run(test.name, func(t *testing.T) { check(t, parse(t, test.yaml), virtual) })
	}
}

func TestARunThatHitsALimitStopsWithItsReport(t *testing.T) {
	for want, load := range map[string]string{
		"requests of one load at one instant": "{clients: 1, do: []}",
		"retries at one instant":              "{at: 0s, do: [{retry: 999999999, do: [fail: again]}]}",
	} {
		run := start(t, parse(t, "loads: {l: "+load+"}"), virtual)
		report := finish(t, run)
		err := run.Err()
		hitLimit := err != nil && strings.Contains(err.Error(), want) && report.EndedBy == watch.EndedByLimit
		if !hitLimit || report.Loads["l"].Requests == 0 {
			t.Errorf("it ended by %s with %v, want the limit of %s", report.EndedBy, err, want)
		}
	}
}

func TestSetMakesAllItsChangesOrNone(t *testing.T) {
	run := start(t, parse(t, source(t, "nested-deadlock")), virtual)
	stepTo(t, run, 4*time.Second)
	grow := watch.Change{Path: "pools.orders.core", Value: "4"}

	err := run.Set(grow, watch.Change{Path: "pools.orders.queue", Value: "-1"})
	if err == nil || run.Snapshot().Pools[0].Core.Value != 3 {
		t.Errorf("a bad change gave %v, and left core at %v", err, run.Snapshot().Pools[0].Core)
	}
	if err := run.Set(grow); err != nil {
		t.Fatal(err)
	}

	if valueAt(run.Settings(), "pools.orders.max") != "4" {
		t.Errorf("max did not follow core: %v", run.Settings())
	}
	if report := finish(t, run); report.Loads["main"].OK != 6 {
		t.Errorf("one more worker did not untie the deadlock: %+v", report.Loads)
	}
	if run.Set(grow) == nil {
		t.Error("a run that has ended took a change")
	}
}

func TestEverySettingTakesItsOwnValueBack(t *testing.T) {
	for seed := range uint64(10) {
		run := start(t, parse(t, generate(seed)), virtual)
		for _, setting := range run.Settings() {
			if err := run.Set(watch.Change{Path: setting.Path, Value: setting.Value}); err != nil {
				t.Error(err)
			}
		}
	}
}

func TestResizingAPoolLeavesTheArrivalsAsTheyWere(t *testing.T) {
	arrivals := func(core string) (at []float64) {
		s := parse(t, "duration: 5s\npools: {p: {}}\n"+
			"loads: {l: {rate: 20/s, do: [{submit: p, do: [sleep: {mean: 100ms}]}]}}",
			watch.Change{Path: "pools.p.core", Value: core})
		for _, call := range finish(t, start(t, s, scenarios.Options{Virtual: true, Calls: true})).Calls {
			at = append(at, call.At)
		}
		return at
	}
	if small, large := arrivals("1"), arrivals("9"); len(small) == 0 || !slices.Equal(small, large) {
		t.Errorf("the arrivals are %v and %v", small, large)
	}
}

func TestAChangeToALoadLosesNoArrivalThatIsDue(t *testing.T) {
	for _, options := range []scenarios.Options{{}, virtual} {
		run := start(t, parse(t, "duration: 300ms\nloads: {l: {at: 0s, count: 3, do: []}}"), options)
		for range 2 {
			if err := run.Set(watch.Change{Path: "loads.l.tenant", Value: "acme"}); err != nil {
				t.Fatal(err)
			}
			run.Step(t.Context(), time.Hour)
		}
		if got := finish(t, run).Loads["l"].Requests; got != 3 {
			t.Errorf("%d requests arrived, with %+v", got, options)
		}
	}
}
