package scenarios_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios"
)

// A guardRule is one rule of Resilience4j's, shown by calls of a command named A.
type guardRule struct {
	name string
	// command has A's keys, and more has any other top-level keys. The pool P has one worker and a queue of one.
	command, more string
	// Each call is "TIME STEPS", and may go on with " | FALLBACK STEPS". Its load is named c and its index.
	calls  []string
	expect string
}

func (r guardRule) yaml() string {
	text := fmt.Sprintf("pools: {P: {kind: bulkhead, core: 1, max: 1, queue: 1}, "+
		"wide: {kind: bulkhead, core: 9, max: 9}}\n"+
		"commands: {A: {%s, kind: resilience4j}}\n%s\nexpect: {%s}\nloads:\n", r.command, r.more, r.expect)
	for i, call := range r.calls {
		at, steps, _ := strings.Cut(call, " ")
		steps, fallback, hasFallback := strings.Cut(steps, " | ")
		if hasFallback {
			fallback = ", fallback: [" + fallback + "]"
		}
		text += fmt.Sprintf("  c%d: {at: %s, do: [{command: A, do: [%s]%s}]}\n", i, at, steps, fallback)
	}
	return text
}

const (
	succeed = "sleep: 0s"
	fail    = "fail: boom"
	badCall = "{fail: no, bad_request: true}"
)

var guardRules = []guardRule{
	{
		name: "a layer exists only if its key is given", command: "cancel_running_future: true",
		calls:  []string{"0s sleep: 50s, " + fail},
		expect: "calls.0.outcome: failure, calls.0.attempts: 1, calls.0.returned_ms: 50000, calls.0.worker: c0",
	},
	{
		name: "a retry has the library's defaults", command: "retry: {}",
		calls: []string{"0s " + fail}, expect: "calls.0.attempts: 3, calls.0.returned_ms: 1000",
	},
	{
		name: "a time limiter has the library's default", command: "timeout: {}, pool: P",
		calls: []string{"0s sleep: 2s"}, expect: "calls.0.returned_ms: 1000",
	},
	{
		name: "a semaphore has the library's default", command: "permits: {}",
		more:  "changes: [{at: 0s, fire: c0, count: 26}]",
		calls: []string{"0s sleep: 1s"}, expect: "commands.A.outcomes.success: 25, commands.A.outcomes.rejected: 2",
	},
	{
		name: "a breaker has the library's defaults", command: "breaker: {}",
		more:  "changes: [{at: 0s, fire: c0, count: 100}]",
		calls: []string{"0s " + fail, "59s " + succeed, "60s " + succeed},
		expect: "commands.A.outcomes.failure: 100, commands.A.outcomes.short_circuited: 2, " +
			"commands.A.outcomes.success: 1",
	},
	{
		name: "a rate limiter has the library's defaults", command: "rate_limit: {period: 6s}",
		more:  "changes: [{at: 0s, fire: c0, count: 50}]",
		calls: []string{"0s " + succeed}, expect: "commands.A.outcomes.success: 50, calls.50.returned_ms: 5000",
	},
	{
		name: "commands count calls, and pools and backends count attempts", command: "retry: {}, pool: P",
		more:  "backends: {b: {latency: 10ms, errors: 100%}}",
		calls: []string{"0s http: b"},
		expect: "commands.A.calls: 1, commands.A.outcomes.failure: 1, pools.P.submitted: 3, backends.b.requests: 3, " +
			"calls.0.started_ms: 1020",
	},
	{
		name:    "the report describes the last attempt, whatever an orphan does later",
		command: "retry: {attempts: 2, backoff: 100ms}, timeout: 1s, pool: P, breaker: {window: 1}",
		calls:   []string{"0s sleep: 3s"},
		expect:  "calls.0.outcome: short_circuited, calls.0.attempts: 2, calls.0.work: null, calls.0.ended_ms: null",
	},
	{
		name:    "a timeout counts the queue, but not the rate limit",
		command: "timeout: 1s, pool: P, rate_limit: {limit: 2, period: 5s}",
		calls:   []string{"0s sleep: 800ms", "1ms sleep: 800ms", "2s sleep: 800ms"},
		expect: "calls.1.outcome: timeout, calls.1.returned_ms: 1001, calls.2.outcome: success, " +
			"calls.2.returned_ms: 5800",
	},
	{
		name:    "an orphan's late failure does not reach the breaker",
		command: "timeout: 1s, pool: P, breaker: {window: 2, errors: 100%}",
		calls:   []string{"0s sleep: 2s, " + fail, "3s " + succeed},
		expect:  "calls.0.work: failed, calls.0.ended_ms: 2000, calls.1.outcome: success, commands.A.breaker_opened: 0",
	},
	{
		name: "waiters for a permit are served in order", command: "permits: 1, max_wait: 1500ms",
		calls: []string{"0s sleep: 1s", "100ms sleep: 1s", "200ms sleep: 1s"},
		expect: "calls.1.started_ms: 1000, calls.1.worker: c1, calls.2.outcome: rejected, " +
			"calls.2.returned_ms: 1700",
	},
	{
		name: "the permit goes back before a backoff and a fallback", command: "permits: 1, retry: {attempts: 2}",
		calls:  []string{"0s " + fail + " | sleep: 1s", "200ms " + succeed, "800ms " + succeed},
		expect: "calls.1.attempts: 1, calls.2.attempts: 1, calls.0.fallback_worker: c0, calls.0.returned_ms: 1500",
	},
	{
		name: "a period's unused permits are lost", command: "rate_limit: {limit: 1, period: 1s}",
		calls:  []string{"5500ms " + succeed, "5600ms " + succeed, "5700ms " + succeed},
		expect: "calls.0.started_ms: 5500, calls.1.started_ms: 6000, calls.2.started_ms: 7000",
	},
	{
		name: "a rejected attempt books nothing", command: "rate_limit: {limit: 1, period: 1s, timeout: 500ms}",
		calls: []string{"0s " + succeed, "100ms " + succeed, "500ms " + succeed},
		expect: "calls.1.outcome: rejected, calls.1.returned_ms: 600, calls.2.outcome: success, " +
			"calls.2.started_ms: 1000",
	},
	{
		name:    "an attempt that the bulkhead refuses has spent its permit",
		command: "permits: 1, rate_limit: {limit: 2, period: 1s}",
		calls:   []string{"0s sleep: 200ms", "100ms " + succeed, "300ms " + succeed},
		expect:  "calls.1.outcome: rejected, calls.2.started_ms: 1000",
	},
	{
		name:    "a short circuit spends no permit",
		command: "breaker: {window: 1, sleep: 500ms}, rate_limit: {limit: 2, period: 9s, timeout: 0s}",
		calls:   []string{"0s " + fail, "100ms " + succeed, "600ms " + succeed},
		expect:  "calls.1.outcome: short_circuited, calls.2.outcome: success",
	},
	{
		name: "the breaker has an attempt's result before the fallback runs", command: "breaker: {window: 1}",
		calls:  []string{"0s " + fail + " | sleep: 1s", "100ms " + succeed},
		expect: "calls.1.outcome: short_circuited",
	},
	{
		name:    "a wait for the rate limit makes an attempt slow",
		command: "breaker: {window: 1, slow_after: 500ms}, rate_limit: {limit: 1, period: 1s}",
		calls:   []string{"0s " + succeed, "100ms " + succeed, "3s " + succeed},
		expect:  "calls.1.outcome: success, calls.2.outcome: short_circuited",
	},
	{
		name:    "a failure can be slow too, and an attempt that takes just slow_after is not",
		command: "breaker: {window: 2, errors: 100%, slow_after: 500ms, slow_calls: 50%}",
		calls:   []string{"0s sleep: 500ms", "1s sleep: 500ms", "2s sleep: 501ms, " + fail, "3s " + succeed},
		expect:  "calls.2.outcome: failure, calls.3.outcome: short_circuited",
	},
	{
		name: "a success can open the breaker", command: "breaker: {window: 2}",
		calls:  []string{"0s " + fail, "1s " + succeed, "2s " + succeed},
		expect: "calls.1.outcome: success, calls.2.outcome: short_circuited",
	},
	{
		name: "a time window holds whole seconds", command: "breaker: {window: 2s, volume: 2}",
		calls:  []string{"900ms " + fail, "2s " + fail, "3900ms " + fail, "4s " + succeed},
		expect: "calls.2.outcome: failure, calls.3.outcome: short_circuited",
	},
	{
		name: "a time window does not cap the volume", command: "breaker: {window: 1s, volume: 3}",
		calls: []string{"0s " + fail, "1ms " + fail}, expect: "commands.A.breaker_opened: 0",
	},
	{
		name:    "sleep counts from the opening, whatever is refused meanwhile",
		command: "breaker: {window: 1, sleep: 1s}",
		calls:   []string{"0s sleep: 500ms, " + fail, "1499ms " + succeed, "1500ms " + succeed},
		expect:  "calls.1.outcome: short_circuited, calls.2.outcome: success",
	},
	{
		name:    "trials that end do not make room for more",
		command: "breaker: {window: 1, sleep: 1s, trials: 2}",
		calls:   []string{"0s " + fail, "1s sleep: 2s", "1100ms " + succeed, "1200ms " + succeed, "4s " + succeed},
		expect:  "calls.2.outcome: success, calls.3.outcome: short_circuited, calls.4.outcome: success",
	},
	{
		name:    "a volume below the trials decides sooner, and each reopening counts",
		command: "breaker: {window: 5, volume: 1, sleep: 1s, trials: 3}",
		calls:   []string{"0s " + fail, "1s " + fail, "1100ms " + succeed},
		expect:  "calls.2.outcome: short_circuited, commands.A.breaker_opened: 2",
	},
	{
		name: "a breaker closes with an empty window", command: "breaker: {window: 2, sleep: 1s, trials: 1}",
		calls:  []string{"0s " + fail, "1ms " + fail, "2s " + succeed, "3s " + fail, "3100ms " + succeed},
		expect: "calls.4.outcome: success",
	},
	{
		name:    "the breaker's timers keep no run going",
		command: "breaker: {window: 1, sleep: 1s, trial_wait: 1s, auto_half_open: true}",
		calls:   []string{"0s " + fail}, expect: "elapsed_ms: 0, ended_by: done",
	},
	{
		name: "mode open refuses for good", command: "breaker: {mode: open, sleep: 1s, auto_half_open: true}",
		calls: []string{"5s " + succeed}, expect: "calls.0.outcome: short_circuited, commands.A.breaker_opened: 0",
	},
	{
		name: "mode closed refuses nothing", command: "breaker: {mode: closed, window: 1}",
		calls: []string{"0s " + fail, "1s " + fail}, expect: "calls.1.outcome: failure, commands.A.breaker_opened: 0",
	},
	{
		name: "mode disabled refuses nothing", command: "breaker: {mode: disabled, window: 1}",
		calls: []string{"0s " + fail, "1s " + fail}, expect: "calls.1.outcome: failure, commands.A.breaker_opened: 0",
	},
	{
		name: "a bad request ends the retries", command: "retry: {}, pool: P",
		calls:  []string{"0s " + badCall + " | " + succeed},
		expect: "calls.0.outcome: bad_request, calls.0.attempts: 1, commands.A.fallbacks: 0",
	},
	{
		name: "a rejection is tried again", command: "retry: {}, permits: 1",
		calls:  []string{"0s sleep: 700ms", "1ms " + succeed},
		expect: "calls.1.outcome: success, calls.1.attempts: 3, calls.1.worker: c1",
	},
	{
		name:    "backoffs grow to their limit, from each answer",
		command: "retry: {attempts: 5, backoff: 100ms, multiplier: 3, max_backoff: 1s}",
		calls:   []string{"0s sleep: 10ms, " + fail}, expect: "calls.0.returned_ms: 2350",
	},
	{
		name: "a backoff holds no shared thread", command: "retry: {attempts: 2, backoff: 1s}, pool: wide",
		more:  "timers: 1",
		calls: []string{"0s " + fail, "100ms " + fail}, expect: "calls.1.returned_ms: 1100",
	},
	{
		name: "without a pool, a retry's work holds a shared thread", command: "retry: {attempts: 2}, timeout: 1ms",
		more:  "timers: 1",
		calls: []string{"0s sleep: 1s, " + fail, "100ms sleep: 1s, " + fail},
		expect: "calls.0.worker: pool-2-thread-1, calls.1.started_ms: 2500, calls.1.outcome: failure, " +
			"calls.1.worker: pool-2-thread-1",
	},
	{
		name:    "a wait for the rate limit holds a shared thread",
		command: "retry: {attempts: 2}, pool: wide, rate_limit: {limit: 2, period: 9s, timeout: 1s}",
		more:    "timers: 1",
		calls:   []string{"0s " + fail, "100ms " + fail},
		expect:  "calls.0.returned_ms: 1500, calls.1.returned_ms: 2500",
	},
	{
		name: "slow fallbacks make timeouts late, and the work can then win", command: "timeout: 1s, pool: wide",
		more:  "timers: 1",
		calls: []string{"0s sleep: 9s | sleep: 2s", "100ms sleep: 2s", "200ms sleep: 9s"},
		expect: "calls.0.fallback_worker: pool-1-thread-1, calls.1.outcome: success, calls.2.outcome: timeout, " +
			"calls.2.returned_ms: 3000",
	},
	{
		name: "the fallback runs once, with no limit on its time", command: "retry: {}, timeout: 1s, pool: P",
		calls:  []string{"0s " + fail + " | sleep: 30s"},
		expect: "commands.A.fallbacks: 1, calls.0.fallback: success, calls.0.fallback_worker: bulkhead-P-1",
	},
	{
		name: "a change adds a layer, and takes it away", command: "pool: P",
		more:   "changes: [{at: 1s, set: {commands.A.retry.attempts: 2}}, {at: 3s, set: {commands.A.retry: false}}]",
		calls:  []string{"0s " + fail, "2s " + fail, "4s " + fail},
		expect: "calls.0.attempts: 1, calls.1.attempts: 2, calls.2.attempts: 1",
	},
	{
		name: "more permits serve the waiters at once", command: "permits: 1, max_wait: forever",
		more:  "changes: [{at: 1s, set: {commands.A.permits: 2}}]",
		calls: []string{"0s sleep: 5s", "1ms " + succeed}, expect: "calls.1.started_ms: 1000",
	},
	{
		name: "a cancelled call makes no more attempts", command: "retry: {}, pool: P",
		more:   "changes: [{at: 100ms, cancel: 1}]",
		calls:  []string{"0s " + fail + " | " + succeed},
		expect: "calls.0.returned_ms: 100, calls.0.attempts: 1, commands.A.fallbacks: 0",
	},
}

func TestResilience4jRules(t *testing.T) {
	for _, rule := range guardRules {
		t.Run(rule.name, func(t *testing.T) { check(t, parse(t, rule.yaml()), virtual) })
	}
}

func TestABulkheadsDefaultSizesFollowTheCoresAtTheStart(t *testing.T) {
	const pools = "pools: {P: {kind: bulkhead}}\nduration: 3s\n" +
		"changes: [{at: 1s, set: {cores: 16}}, {at: 2s, set: {pools.P.queue: 5}}, " +
		"{at: 2s, add_pool: {late: {kind: bulkhead}}}]\n"
	for top, want := range map[string][2]int{"": {1, 2}, "cores: 0.5": {1, 1}, "cores: 3.2": {3, 4}} {
		run := start(t, parse(t, pools+top), virtual)
		run.Finish(t.Context())
		last := run.Snapshot()
		for _, name := range []string{"P", "late"} {
			if p := last.Pool(name); [2]int{p.Core.Value, p.Max.Value} != want {
				t.Errorf("with %q, %s has core %v and max %v, want %v", top, name, p.Core, p.Max, want)
			}
		}
	}
}

func TestBadResilience4jKeysAreNamed(t *testing.T) {
	for keys, want := range map[string]string{
		"pool: P, retry: {}":                                  "retry needs kind: resilience4j",
		"kind: resilience4j, interrupt: true":                 `has no key "interrupt"`,
		"kind: resilience4j, breaker: {snapshot: 1s}":         `has no key "breaker.snapshot"`,
		"kind: resilience4j, rate_limit: {}":                  "rate_limit.period must be given",
		"kind: resilience4j, breaker: {window: 1500ms}":       "whole number of seconds",
		"kind: resilience4j, breaker: {errors: 0%}":           "must be above 0%",
		"kind: resilience4j, pool: P, permits: 2":             "cannot go with a pool",
		"kind: resilience4j, timeout: 0s":                     "must be above 0",
		"kind: resilience4j, retry: 3":                        "or true or false",
		"kind: resilience4j, retry: {attempts: 0}":            "must be at least 1",
		"kind: resilience4j, retry: {multiplier: 0.5}":        "at least 1",
		"kind: resilience, pool: P":                           "resilience4j",
		"kind: resilience4j, pool: Q":                         "there is no pool named",
		"kind: resilience4j, breaker: {window: a few}":        "a number of calls, or a time",
		"kind: resilience4j, breaker: [window, 5], pool: P":   "must be a mapping",
		"kind: resilience4j, breaker: {trial_wait: 1us}":      "at least 1ms",
		"kind: resilience4j, rate_limit: {period: 0s}":        "above 0",
		"kind: resilience4j, rate_limit: {period: sometimes}": "expected a time",
	} {
		_, err := scenarios.Parse("test.yaml", []byte("pools: {P: }\ncommands: {A: {"+keys+"}}"))
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "test.yaml:2") {
			t.Errorf("%s: got %v, want line 2 and %q", keys, err, want)
		}
	}
}

func TestAnOverrideCanChangeACommandsKind(t *testing.T) {
	const file = "pools: {P: }\ncommands: {A: {pool: P, timeout: 1s%s}}\n" +
		"loads: {l: {at: 0s, do: [{command: A, do: [sleep: 2s]}]}}\nexpect: {pools.P.orphaned: 1}"
	kind := watch.Change{Path: "commands.A.kind", Value: "resilience4j"}
	check(t, parse(t, fmt.Sprintf(file, ""), kind), virtual)
	_, err := scenarios.Parse("test.yaml", fmt.Appendf(nil, file, ", interrupt: true"), kind)
	if err == nil || !strings.Contains(err.Error(), "kind resilience4j has no key interrupt") {
		t.Errorf("a key of the other kind gave %v", err)
	}
}

func TestASaveAddsALayerEvenAtItsDefaults(t *testing.T) {
	const file = "commands: {A: {kind: resilience4j%s}}\nloads: {l: {at: 1s, do: [{command: A, do: [fail: boom]}]}}"
	run := start(t, parse(t, fmt.Sprintf(file, "")), scenarios.Options{Virtual: true, Calls: true})
	if _, err := run.Reload(parse(t, fmt.Sprintf(file, ", retry: {attempts: 3}"))); err != nil {
		t.Fatal(err)
	}
	if attempts := finish(t, run).Calls[0].Attempts; attempts != 3 {
		t.Errorf("the call took %d attempts", attempts)
	}
}
