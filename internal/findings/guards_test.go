package findings_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/internal/dev/runtest"
	"github.com/pooltop/pooltop/internal/findings"
)

func TestTheAdviceOnResilience4jIsItsOwn(t *testing.T) {
	const file = `
duration: 10s
timers: 1
backends: {b: {latency: 3s, cancellable: true}}
pools: {p: {kind: bulkhead, core: 50, max: 50}, small: {kind: bulkhead, core: 1, max: 1, queue: 5}}
commands: {c: {kind: resilience4j, %s}}
loads: {l: {rate: 4/s, arrivals: even, do: [{command: c, %s}]}}`
	for _, test := range []struct {
		command, steps string
		id             findings.ID
		want           string
	}{
		{"pool: p, timeout: 1s", "do: [sleep: 3s]", findings.Orphans,
			"never interrupts a worker. Give the work a time limit of its own, below 1s. =$"},
		{"pool: p, timeout: 1s, retry: {}", "do: [http: b]", findings.Orphans,
			"another orphan. Set a read timeout below 1s. backends.b.read_timeout=900ms"},
		{"pool: small, timeout: 1s", "do: [http: b]", findings.QueueWaitExceedsTimeout, "runs later for nobody"},
		{"breaker: {window: 2, slow_after: 1s}", "do: [http: b]", findings.BreakerOpen,
			"commands.c.breaker.slow_after=2s"},
		{"breaker: {window: 2}", "do: [fail: down]", findings.BreakerOpen, "failed. After its sleep it lets a few"},
		{"breaker: {window: 2}, permits: 1", "do: [http: b]", findings.BreakerOpen, "by its own bulkhead"},
		{"rate_limit: {limit: 1, period: 1s, timeout: 0s}", "do: [sleep: 0s]", findings.RateLimited,
			"of c, 1 in 1s, has refused 15 attempts"},
		{"rate_limit: {limit: 1, period: 1s, timeout: forever}", "do: [sleep: 0s]", findings.RateLimited,
			"holds 15 threads"},
		{"permits: 2", "do: [http: b]", findings.Saturated, "commands.c.permits=4"},
		{"permits: 2, max_wait: forever", "do: [http: b]", findings.Saturated, "threads waiting"},
		{"pool: p, timeout: 1s", "do: [http: b], fallback: [sleep: 2s]", findings.Saturated,
			"Every thread of the time limiter"},
		{"timeout: 1s, retry: {}", "do: [sleep: 1s, fail: down]", findings.Saturated, "timers=2"},
	} {
		_, s := runtest.Start(t, fmt.Sprintf(file, test.command, test.steps)).Until(5 * time.Second)
		var got string
		for _, f := range findings.Of(s) {
			if f.ID == test.id {
				got += fmt.Sprintf("%s %s %s %s=%s$", f.Why, f.Cause, f.Fix, f.Setting, f.Try)
			}
		}
		if !strings.Contains(got, test.want) {
			t.Errorf("%s: %s is %q, want %q", test.command, test.id, got, test.want)
		}
	}
}

func TestGuardsThatDoTheirJobGetNoFinding(t *testing.T) {
	_, s := runtest.Start(t, `
duration: 10s
commands:
  c: {kind: resilience4j, retry: {}, breaker: {}, rate_limit: {limit: 3, period: 1s}, permits: 2, max_wait: 1s}
loads: {l: {at: [0s, 5s], count: 5, do: [{command: c, do: [sleep: 100ms]}]}}`).Until(time.Minute)
	if found := findings.Of(s); len(found) > 0 {
		t.Errorf("got %+v", found)
	}
}

func TestABreakerThatTimeoutsOpenedIsNotBlamedOnItsBulkhead(t *testing.T) {
	_, s := runtest.Start(t, `
pools: {p: {kind: bulkhead, core: 5, max: 5, queue: 0}}
commands: {c: {kind: resilience4j, pool: p, timeout: 1s, breaker: {window: 6}}}
loads: {l: {at: 0s, count: 6, do: [{command: c, do: [sleep: 2s]}]}}`).Until(time.Minute)
	var got string
	for _, f := range findings.Of(s) {
		if f.ID == findings.BreakerOpen {
			got = f.Cause + " " + f.Fix
		}
	}
	if want := "Too many of them failed. After its sleep it lets a few trials in"; !strings.HasPrefix(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUndecidedTrialsLeaveABreakerBlamedOnSlowCalls(t *testing.T) {
	_, s := runtest.Start(t, `
commands:
  c:
    kind: resilience4j
    breaker: {window: 4, slow_after: 100ms, sleep: 1s, trial_wait: 1s, auto_half_open: true}
loads: {l: {at: [0s, 10s], count: 4, do: [{command: c, do: [sleep: 200ms]}]}}`).Until(9 * time.Second)
	var got string
	for _, f := range findings.Of(s) {
		if f.ID == findings.BreakerOpen {
			got = f.Cause
		}
	}
	if want := "Too many of them took longer than 100ms"; !strings.HasPrefix(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
