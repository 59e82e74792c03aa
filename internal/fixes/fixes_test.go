package fixes_test

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/dev/slowtest"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/fixes"
	"github.com/pooltop/pooltop/scenarios"
)

// runTo runs a built-in scenario or some YAML up to an instant.
func runTo(t *testing.T, nameOrYAML string, at time.Duration, overrides ...watch.Change) *scenarios.Run {
	t.Helper()
	data, err := scenarios.Builtin(nameOrYAML)
	if err != nil {
		data = []byte(nameOrYAML)
	}
	scenario, err := scenarios.Parse("test", data, overrides...)
	if err != nil {
		t.Fatal(err)
	}
	run, err := scenario.Start(scenarios.Options{Virtual: true, Headless: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(run.Stop)
	for more := true; more; {
		more = run.Step(t.Context(), at)
	}
	return run
}

func caseOf(run *scenarios.Run) *fixes.Case {
	snapshot := run.Snapshot()
	return fixes.NewCase(run, &snapshot, findings.Of(&snapshot))
}

const end = 24 * time.Hour

func TestTheBestFixOfAReport(t *testing.T) {
	const noCommand = `
backends: {b: {latency: 5s}}
pools: {p: {}}
loads: {l: {at: 0s, do: [{submit: p, wait: 1s, do: [http: b]}]}}`
	const fourASecond = `
duration: 5s
loads: {l: {rate: 4/s, arrivals: even, do: [{command: c, do: [sleep: 400ms]}]}}
`
	const rateLimited = fourASecond +
		"commands: {c: {kind: resilience4j, rate_limit: {limit: 2, period: 1s, timeout: 0s}}}"
	const fewPermits = fourASecond + "commands: {c: {kind: resilience4j, permits: 1}}"
	for scenario, want := range map[string]string{
		"hystrix-timeout":   "backends.data.read_timeout=2.7s: wasted 2s → 0s, orphans 1 → 0",
		"orphan-pileup":     "backends.data.read_timeout=900ms: fallbacks 64 → 40, wasted 3m44s → 0s",
		"queue-exhaustion":  "pools.jobs.max=10: failed 3 → 0, rejected 3 → 0",
		"nested-deadlock":   "pools.orders.core=6: failed 5 → 0, p99 10s → 1.2s",
		"tenant-context":    "pools.stale.context=caller: wrong tenant 6 → 0",
		"spring-async":      "pools.gigya.core=50: queue wait 2.25s → 0s",
		"time-limiter":      "backends.prices.read_timeout=900ms: fallbacks 16 → 4, wasted 56s → 0s, p99 2.34s → 3.04s",
		"slow-call-breaker": "commands.search.breaker.slow_after=1s: fallbacks 35 → 0",
		rateLimited:         "commands.c.rate_limit.limit=4: failed 10 → 0",
		fewPermits:          "commands.c.permits=2: failed 10 → 0",
		noCommand:           "backends.b.read_timeout=900ms: wasted 4s → 0s, orphans 1 → 0",
	} {
		report := fixes.Report(t.Context(), runTo(t, scenario, end))
		f := report.Findings[0]
		if len(f.Fixes) == 0 {
			t.Errorf("%s has no fix", scenario)
		} else if got := fmt.Sprintf("%s=%s: %s", f.Setting, f.Try, f.Fixes[0].Effect); got != want {
			t.Errorf("%s:\n got %s\nwant %s", scenario, got, want)
		}
		if again := fixes.Report(t.Context(), runTo(t, scenario, end)); !reflect.DeepEqual(again, report) {
			t.Errorf("%s has another report the second time", scenario)
		}
	}
}

func TestAnEffectIsWhatTheSettingThenDoes(t *testing.T) {
	offered := fixes.Report(t.Context(), runTo(t, "retry-storm", end)).Findings[0].Fixes
	if len(offered) == 0 {
		t.Fatal("there is no fix")
	}
	for _, fix := range offered {
		failed := runTo(t, "retry-storm", end, fix.Changes...).Report().Loads["main"].Failed
		if want := fmt.Sprintf("failed 72 → %d", failed); !strings.HasPrefix(fix.Effect+",", want+",") {
			t.Errorf("%s promises %s, and has %s", fix.Summary, fix.Effect, want)
		}
	}
}

func TestWhatDoesNotHelpIsNotOffered(t *testing.T) {
	const hung = `
duration: 10s
backends: {db: {hangs: 100%}}
pools: {web: {kind: tomcat, core: 2, max: 4, queue: 0}, conns: {kind: borrow, max: 2}}
loads: {l: {rate: 20/s, do: [{submit: web, wait: forever, do: [{borrow: conns, do: [http: db]}]}]}}`
	result := caseOf(runTo(t, "circuit-breaker", end)).TryFromStart(t.Context(), nil)
	if len(result.Fixes) > 0 || result.Verdict != "No setting helps: the cause is data." {
		t.Errorf("a backend that only fails has %+v", result)
	}
	result = caseOf(runTo(t, hung, 5*time.Second)).TryFromNow(t.Context(), nil)
	for _, fix := range result.Fixes {
		if strings.Contains(fix.Summary, ".max ") {
			t.Errorf("more room before a hung backend is offered: %+v", fix)
		}
	}
	if !strings.Contains(result.Verdict, "the cause is db") {
		t.Errorf("the verdict is %q", result.Verdict)
	}
}

func TestCancelledTrialsOfferNothingAndClaimNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	f := fixes.Report(ctx, runTo(t, "orphan-pileup", end)).Findings[0]
	if f.Setting != "" || f.Try != "" || f.Fixes != nil || strings.Contains(f.Fix, "No setting") {
		t.Errorf("got %+v", f)
	}
}

func TestALongRunIsTriedOnItsFirstPart(t *testing.T) {
	slowtest.Skip(t)
	run := runTo(t, "orphan-pileup", time.Minute, watch.Change{Path: "duration", Value: "1000h"})
	result := caseOf(run).TryFromStart(t.Context(), nil)
	if len(result.Fixes) == 0 || !strings.Contains(result.Fixes[0].Effect, " in the first ") {
		t.Errorf("got %+v", result)
	}
}

func TestCompareSaysWhatAChangeDid(t *testing.T) {
	script := runTo(t, "orphan-pileup", 0).Script()
	for _, test := range []struct {
		at          time.Duration
		path, value string
		want        string
		better      bool
	}{
		{0, "backends.data.read_timeout", "900ms", "Fixed: 0 orphans, 0 rejected (were 32 and 32).", true},
		{
			7 * time.Second, "backends.data.read_timeout", "900ms",
			"Fixed from 17s on: 0 orphans, 0 rejected (were 24 and 24).", true,
		},
		{0, "pools.queryData.core", "16", "Better: fallbacks 64 → 40", true},
		{0, "backends.data.read_timeout", "100ms", "Worse: fallbacks 64 → 120", false},
		{0, "pools.queryData.keep_alive", "1h", "No real difference.", false},
	} {
		changed := script.With(test.at, watch.Change{Path: watch.Path(test.path), Value: test.value})
		got, better := fixes.Compare(t.Context(), script, changed, test.at)
		if !strings.HasPrefix(got, test.want) || better != test.better {
			t.Errorf("%s=%s: got %q and %v, want %q", test.path, test.value, got, better, test.want)
		}
	}
}
