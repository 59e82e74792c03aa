package scenarios_test

import (
	"fmt"
	"math"
	"strings"
	"sync"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/dev/slowtest"
	"github.com/pooltop/pooltop/scenarios"
)

// A rule is a sentence of docs/scenarios.md, with a scenario that shows it. The load m takes the steps do, once at 0s
// unless it has arrivals.
type rule struct{ name, top, arrivals, do, expect string }

func (r rule) scenario(t *testing.T, withExpectations bool) *scenarios.Scenario {
	t.Helper()
	if r.arrivals == "" {
		r.arrivals = "at: 0s"
	}
	text := fmt.Sprintf("{loads: {m: {%s, do: [%s]}}", r.arrivals, r.do)
	if r.top != "" {
		text += ", " + r.top
	}
	if withExpectations {
		text += ", expect: {" + strings.ReplaceAll(r.expect, "m.", "loads.m.") + "}"
	}
	return parse(t, text+"}")
}

const (
	oneWorker    = "pools: {p: {core: 1}}"
	threeWorkers = "pools: {p: {core: 3}}"
	slowBackend  = "backends: {b: {latency: 3s}}"
	hystrixOnP   = "commands: {c: {pool: p, timeout: 2s}}"
	bulkheadP    = "pools: {p: {kind: bulkhead, core: 2, max: 2}}"
)

func with(parts ...string) string { return strings.Join(parts, ", ") }

var coreRules = []rule{
	{name: "one core at most", top: "cores: 4", do: "cpu: 1s", expect: "m.max_ms: 1000, cpu.busy_share: 0.25"},
	{name: "a fraction", top: "cores: 0.5", do: "cpu: 1s", expect: "m.max_ms: 2000, cpu.busy_share: 1"},
	{name: "millicores", top: "cores: 1500m", arrivals: "at: 0s, count: 3", do: "cpu: 1s", expect: "m.mean_ms: 2000"},
	{name: "no limit", arrivals: "at: 0s, count: 2", do: "cpu: 300ms", expect: "m.max_ms: 300, cpu.busy_share: null"},
	{
		name: "no other step needs a core", top: "cores: 1", arrivals: "at: 0s, count: 5, tenant: a",
		do: "block: 1s, db: 1s, sleep: 1s", expect: "m.max_ms: 3000, cpu.busy_share: 0",
	},
	{
		name: "raised", top: "cores: 1, changes: [{at: 1s, set: {cores: 4}}]", arrivals: "at: 0s, count: 2",
		do: "cpu: 1500ms", expect: "m.max_ms: 2000, cpu.busy_share: 0.6",
	},
	{
		name: "set while running", top: "changes: [{at: 500ms, set: {cores: 1}}]", arrivals: "at: 0s, count: 2",
		do: "cpu: 1s", expect: "m.max_ms: 1500, cpu.busy_share: 1",
	},
	{
		name: "lifted", top: "cores: 1, changes: [{at: 1s, set: {cores: ~}}]", arrivals: "at: 0s, count: 2",
		do: "cpu: 1s", expect: "m.max_ms: 1500",
	},
	{
		name: "deaf", top: "cores: 1, changes: [{at: 500ms, interrupt: m}]",
		do: "cpu: 1s", expect: "m.max_ms: 1000, m.ok: 1",
	},
	{
		name: "a host has its own cores",
		top:  "cores: 0.1, pools: {default: {kind: process, host: local}}, processes: {j: {do: [cpu: 300ms]}}",
		do:   "start: j", expect: "calls.0.ended_ms: 310, cpu.busy_share: 0",
	},
}

const sleepers = "{submit: p, do: [sleep: 1s]}, {submit: p, do: [sleep: 2s]}, {submit: p, do: [sleep: 3s]}"

var parallelRules = []rule{
	{
		name: "each call returns when it ends", top: threeWorkers,
		do:     "parallel: [{submit: p, do: [sleep: 2s]}, {submit: p, do: [sleep: 1s]}]",
		expect: "m.max_ms: 2000, calls.1.returned_ms: 1000",
	},
	{
		name: "waits for all, and fails with the first error", top: threeWorkers,
		do: "{submit: p, wait: forever, do: [parallel: " +
			"[{submit: p, do: [sleep: 2s, fail: late]}, {submit: p, do: [sleep: 1s, fail: early]}]]}",
		expect: "m.failed: 1, m.max_ms: 2000, calls.0.why: early, pools.p.orphaned: 0",
	},
	{
		name: "a rejection", top: "pools: {p: {core: 1, queue: 1}}", do: "parallel: [" + sleepers + ", submit: p]",
		expect: "m.failed: 1, m.max_ms: 0, pools.p.submitted: 3, pools.p.orphaned: 2, pools.p.orphan_ms: 3000",
	},
	{
		name: "leave", top: oneWorker, do: "{parallel: [" + sleepers + "], wait: 500ms}",
		expect: "m.max_ms: 500, pools.p.orphaned: 3, calls.2.outcome: timeout",
	},
	{
		name: "cancel", top: oneWorker, do: "{parallel: [" + sleepers + "], wait: 500ms, on_timeout: cancel}",
		expect: "pools.p.cancelled: 2, pools.p.orphan_ms: 500",
	},
	{
		name: "interrupt", top: oneWorker, do: "{parallel: [" + sleepers + "], wait: 500ms, on_timeout: interrupt}",
		expect: "pools.p.cancelled: 2, pools.p.orphaned: 0, calls.0.work: interrupted",
	},
	{
		name: "a task's own wait", top: threeWorkers,
		do: "parallel: [{submit: p, do: [sleep: 2s]}, " +
			"{submit: p, wait: 1s, on_timeout: interrupt, do: [sleep: 3s]}]",
		expect: "m.failed: 1, m.max_ms: 2000, calls.1.outcome: timeout, calls.1.ended_ms: 1000",
	},
	{
		name: "an interrupt of the caller", top: with(threeWorkers, "changes: [{at: 1500ms, interrupt: m}]"),
		do:     "{retry: 2, do: [{parallel: [" + sleepers + "], wait: 9s, on_timeout: interrupt}]}",
		expect: "m.failed: 1, m.max_ms: 1500, pools.p.submitted: 3, pools.p.orphan_ms: 2000",
	},
	{
		name: "a cancellation of one call", top: with(threeWorkers, "changes: [{at: 500ms, cancel: 3}]"),
		do: "parallel: [" + sleepers + "]", expect: "m.failed: 1, m.max_ms: 2000",
	},
	{
		name: "chance", top: oneWorker, do: "parallel: [{submit: p, chance: 0%, do: [sleep: 1s]}], sleep: 0s",
		expect: "m.ok: 1, pools.p.submitted: 0",
	},
	{
		name: "a dropped task", top: "pools: {p: {queue: 0, when_full: discard}}",
		do:     "{parallel: [{submit: p, do: [sleep: 1s]}, submit: p], wait: 2s}",
		expect: "m.failed: 1, m.max_ms: 2000",
	},
	{
		name: "commands", top: with(threeWorkers, hystrixOnP),
		do:     "parallel: [{command: c, do: [block: 3s], fallback: []}, {command: c, do: [sleep: 1s]}]",
		expect: "m.degraded: 1, m.max_ms: 2000, commands.c.outcomes.timeout: 1, commands.c.outcomes.success: 1",
	},
	{
		name: "a rejected command", top: with("pools: {p: {queue: 0}}", hystrixOnP),
		do:     "parallel: [{command: c, do: [sleep: 1s]}, command: c, command: c]",
		expect: "m.failed: 1, m.max_ms: 0, commands.c.calls: 2, pools.p.orphan_ms: 1000",
	},
	{
		name: "a rejection that a fallback answers", top: with("pools: {p: {queue: 0}}", hystrixOnP),
		do:     "parallel: [{command: c, do: [sleep: 1s]}, {command: c, fallback: []}]",
		expect: "m.degraded: 1, m.max_ms: 1000, pools.p.orphaned: 0",
	},
	{
		name: "interrupting commands", top: with(oneWorker, hystrixOnP),
		do: "{parallel: [{command: c, do: [sleep: 3s], fallback: []}, command: c], wait: 1s, on_timeout: interrupt}",
		expect: "m.failed: 1, pools.p.cancelled: 1, pools.p.orphaned: 0, commands.c.fallbacks: 0, " +
			"commands.c.outcomes.timeout: 2",
	},
	{
		name: "Resilience4j",
		top: with(bulkheadP,
			"commands: {r: {kind: resilience4j, pool: p, timeout: 1s, retry: {attempts: 2, backoff: 600ms}}}"),
		do:     "parallel: [{command: r, do: [sleep: 1300ms], fallback: []}, {command: r, do: [sleep: 500ms]}]",
		expect: "m.degraded: 1, m.max_ms: 2600, calls.0.attempts: 2, calls.1.returned_ms: 500",
	},
	{
		name: "Resilience4j is left", top: with(bulkheadP, "commands: {r: {kind: resilience4j, pool: p, retry: {}}}"),
		do:     "{parallel: [{command: r, do: [sleep: 2s, fail: x]}], wait: 1s}",
		expect: "m.max_ms: 1000, pools.p.submitted: 1, pools.p.orphan_ms: 1000, commands.r.outcomes.timeout: 1",
	},
	{
		name: "a command with no pool", top: with(oneWorker, "commands: {r: {kind: resilience4j, permits: 1}}"),
		do: "parallel: [{submit: p, do: [sleep: 1500ms]}, {command: r, do: [sleep: 1s]}, " +
			"{command: r, do: [sleep: 1s]}]",
		expect: "m.ok: 1, m.max_ms: 2000",
	},
	{
		name: "a deadlock behind a slow call", top: with("pools: {p: {}, q: {}}", slowBackend, "drain: 1s"),
		do:     "{submit: p, wait: forever, do: [parallel: [{submit: q, do: [http: b]}, submit: p]]}",
		expect: "findings.0.id: deadlock, findings.0.subject: a worker of p, ended_by: drain",
	},
	{
		name: "a deadlock through another pool, behind a slow call",
		top:  with("pools: {p: {}, q: {}, r: {}}", slowBackend, "drain: 1s"),
		do: "{submit: p, wait: forever, do: [parallel: " +
			"[{submit: q, do: [http: b]}, {submit: r, do: [{submit: p, wait: forever}]}]]}",
		expect: "findings.0.id: deadlock, ended_by: drain",
	},
	{
		name: "no deadlock while a worker can move",
		top:  with("pools: {p: {core: 2}, q: {}}", slowBackend, "drain: 1s"),
		do: "{submit: p, do: [http: b]}, " +
			"{submit: p, wait: forever, do: [parallel: [{submit: q, do: [http: b]}, submit: p]]}",
		expect: `findings.0.id: "!= deadlock", ended_by: drain`,
	},
	{
		name: "no deadlock under a limit", top: with(oneWorker, "drain: 1s"),
		do:     "{submit: p, wait: forever, do: [{parallel: [submit: p], wait: 5s}]}",
		expect: `findings.0.id: "!= deadlock", ended_by: drain`,
	},
}

// within returns a deadline step of one second.
func within(steps string) string { return "{deadline: 1s, do: [" + steps + "]}" }

var deadlineRules = []rule{
	{name: "in time", do: within("sleep: 900ms") + ", sleep: 1s", expect: "m.ok: 1, m.max_ms: 1900"},
	{name: "a sleep", do: within("sleep: 2s"), expect: "m.failed: 1, m.max_ms: 1000"},
	{name: "a tie is late", do: within("sleep: 1s"), expect: "m.failed: 1"},
	{name: "the outer is earlier", do: within("{deadline: 2s, do: [sleep: 3s]}"), expect: "m.max_ms: 1000"},
	{name: "the inner is earlier", do: within("{deadline: 400ms, do: [sleep: 3s]}"), expect: "m.max_ms: 400"},
	{
		name: "no further step", top: slowBackend, do: within("block: 1500ms, http: b"),
		expect: "m.failed: 1, m.max_ms: 1500, backends.b.requests: 0",
	},
	{name: "a deaf step ends late", top: "cores: 0.5", do: within("cpu: 1s"), expect: "m.failed: 1, m.max_ms: 2000"},
	{
		name: "a connect", top: "backends: {b: {connect: forever}}", do: within("http: b"),
		expect: "m.max_ms: 1000, backends.b.requests: 0",
	},
	{
		name: "a shorter wait is its own", top: oneWorker, do: within("{submit: p, wait: 400ms, do: [sleep: 3s]}"),
		expect: "m.max_ms: 400, pools.p.orphan_ms: 600",
	},
	{
		name: "one deadline for the worker and the queue", top: with(oneWorker, slowBackend),
		arrivals: "at: 0s, count: 3", do: within("{submit: p, wait: forever, do: [http: b]}"),
		expect: "pools.p.cancelled: 2, pools.p.orphaned: 0, calls.0.outcome: timeout, calls.2.outcome: timeout, " +
			"calls.2.work: cancelled, findings.0.id: queue-wait-exceeds-timeout",
	},
	{
		name: "withdrawn work frees its place", top: "pools: {p: {queue: 1}}", arrivals: "at: [0s, 200ms, 1500ms]",
		do: within("{submit: p, do: [block: 2s]}"), expect: "pools.p.rejected: 0, pools.p.cancelled: 1",
	},
	{
		name: "work that nobody waits for", top: oneWorker,
		do:     within("{submit: p, do: [block: 2s, sleep: 1s]}, submit: p"),
		expect: "m.ok: 1, pools.p.cancelled: 1, pools.p.orphan_ms: 1000, elapsed_ms: 2000",
	},
	{
		name: "a wait for room", top: "pools: {p: {queue: 0, when_full: block}}", arrivals: "at: 0s, count: 3",
		do:     within("{submit: p, wait: forever, do: [sleep: 3s]}"),
		expect: "m.failed: 3, m.max_ms: 1000, pools.p.cancelled: 2",
	},
	{
		name: "a worker that is starting", top: "pools: {p: {spawn: 2s}}", do: within("{submit: p, wait: forever}"),
		expect: "m.max_ms: 1000, pools.p.cancelled: 1, pools.p.completed: 0",
	},
	{
		name: "a borrow", top: with("pools: {s: {kind: borrow, max: 1}}", slowBackend),
		arrivals: "at: 0s, count: 3", do: within("{borrow: s, do: [http: b]}"),
		expect: "m.max_ms: 1000, pools.s.cancelled: 2, pools.s.rejected: 0, pools.s.completed: 1",
	},
	{
		name: "a lock", top: threeWorkers, arrivals: "at: [0s, 200ms]",
		do:     within("{submit: p, wait: forever, do: [{lock: l, do: [block: 2s]}]}"),
		expect: "m.max_ms: 1000, calls.1.ended_ms: 2000, pools.p.orphan_ms: 1800",
	},
	{
		name: "a backoff", top: "backends: {b: {errors: 100%}}",
		do: within("{retry: 9, backoff: 400ms, do: [http: b]}"), expect: "m.max_ms: 1000, backends.b.requests: 3",
	},
	{
		name: "no further attempt", top: slowBackend, do: within("{retry: 9, do: [http: b]}"),
		expect: "m.max_ms: 1000, backends.b.requests: 1",
	},
	{
		name: "one for each attempt", top: slowBackend, do: "{retry: 2, do: [" + within("http: b") + "]}",
		expect: "m.max_ms: 2000, backends.b.requests: 2",
	},
	{
		name: "a Hystrix command", top: with(oneWorker, hystrixOnP, slowBackend), arrivals: "at: 0s, count: 2",
		do: within("{command: c, do: [http: b], fallback: []}"),
		expect: "m.failed: 2, m.max_ms: 1000, commands.c.fallbacks: 0, commands.c.outcomes.failure: 2, " +
			"pools.p.cancelled: 1, pools.p.orphaned: 0",
	},
	{
		name: "a fallback under way", top: with(oneWorker, "commands: {c: {pool: p, timeout: 500ms}}"),
		do:     within("{command: c, do: [sleep: 3s], fallback: [sleep: 3s]}"),
		expect: "m.failed: 1, m.max_ms: 1000, elapsed_ms: 1000",
	},
	{
		name: "inside a command", top: with(oneWorker, hystrixOnP, slowBackend),
		do:     "{command: c, do: [" + within("http: b") + "], fallback: [sleep: 200ms]}",
		expect: "m.degraded: 1, m.max_ms: 1200",
	},
	{
		name: "the breaker counts it", arrivals: "at: [0s, 0s, 2s]",
		top: with(threeWorkers, "commands: {c: {pool: p, timeout: 2s, breaker: {volume: 2}}}"),
		do:  within("{command: c, do: [sleep: 3s]}"), expect: "calls.2.outcome: short_circuited",
	},
	{
		name: "a semaphore", top: with("commands: {c: {permits: 1, timeout: 2s}}", slowBackend),
		arrivals: "at: [0s, 1200ms]", do: within("{command: c, do: [http: b], fallback: []}"),
		expect: "m.max_ms: 1000, commands.c.outcomes.failure: 2",
	},
	{
		name: "Resilience4j", arrivals: "at: 0s, count: 3",
		top: with(bulkheadP, slowBackend, "commands: {r: {kind: resilience4j, pool: p, timeout: 2s, retry: {}}}"),
		do:  within("{command: r, do: [http: b], fallback: []}"),
		expect: "m.failed: 3, elapsed_ms: 1000, commands.r.fallbacks: 0, commands.r.outcomes.failure: 3, " +
			"pools.p.cancelled: 1, pools.p.orphaned: 0, backends.b.requests: 2",
	},
	{
		name: "Resilience4j's backoff",
		top:  with(bulkheadP, "duration: 2s, commands: {r: {kind: resilience4j, pool: p, retry: {backoff: 700ms}}}"),
		do:   within("{command: r, do: [fail: x]}"), expect: "m.max_ms: 1000, pools.p.submitted: 2",
	},
	{
		name: "Resilience4j on its caller", top: "commands: {r: {kind: resilience4j, retry: {backoff: 0s}}}",
		do:     within("{command: r, do: [sleep: 3s], fallback: []}"),
		expect: "m.failed: 1, calls.0.attempts: 1, commands.r.fallbacks: 0",
	},
	{
		name: "a fan-out", top: oneWorker, do: within("parallel: [{submit: p, do: [block: 2s]}, submit: p]"),
		expect: "m.max_ms: 1000, pools.p.cancelled: 1, pools.p.orphan_ms: 1000, calls.0.outcome: timeout, " +
			"calls.1.outcome: timeout",
	},
	{
		name: "processes", top: "pools: {default: {kind: process, queue: 1}}, processes: {j: {do: [sleep: 3s]}}",
		do:     within("start: j, start: j"),
		expect: "m.ok: 1, elapsed_ms: 1000, calls.0.work: failed, calls.1.work: cancelled",
	},
	{
		name: "a loader", top: "loaders: {l: {items: 9, chunk: 1, do: [sleep: 3s]}}", do: within("populate: l"),
		expect: "m.failed: 1, elapsed_ms: 1000, loaders.l.status: failed",
	},
	{
		name: "no deadlock under a deadline", top: oneWorker,
		do:     within("{submit: p, wait: forever, do: [{submit: p, wait: forever}]}"),
		expect: "m.max_ms: 1000, pools.p.cancelled: 1, pools.p.orphaned: 0",
	},
}

var otherRules = []rule{
	{
		name: "a skipped step", top: with(oneWorker, hystrixOnP),
		do:     "{command: c, chance: 0%, fallback: []}, {panic: x, chance: 0%}, {deadline: 0s, chance: 0%}",
		expect: "m.ok: 1, m.degraded: 0, commands.c.calls: 0",
	},
	{
		name: "a growing backoff", do: "{retry: 4, backoff: 200ms, multiplier: 1.5, do: [fail: x]}",
		expect: "m.max_ms: 950",
	},
	{
		name: "a backoff that would overflow", expect: "m.max_ms: 399",
		do: "{retry: 400, backoff: 1h, multiplier: 1000, max_backoff: 1ms, do: [fail: x]}",
	},
	{
		name: "a ramp from the load's start", do: "sleep: 0s", expect: "m.requests: 41",
		arrivals: "rate: {from: 10/s, to: 30/s, over: 1s}, arrivals: even, from: 1s, until: 2680ms",
	},
	{
		name: "a ramp down to nothing", top: "duration: 3s", do: "sleep: 0s", expect: "m.requests: 21",
		arrivals: "rate: {from: 1230/m, to: 0, over: 2s}, arrivals: even",
	},
	{
		name: "another change leaves a ramp alone", do: "sleep: 0s", expect: "m.requests: 41",
		top:      "duration: 2s, changes: [{at: 1s, set: {loads.m.tenant: a}}]",
		arrivals: "rate: {from: 0/s, to: 41/s, over: 2s}, arrivals: even, until: 1990ms",
	},
	{
		name: "a ramp that is set later", do: "sleep: 0s", expect: "m.requests: 31",
		top:      "duration: 2s, changes: [{at: 1s, set: {loads.m.rate: {from: 10/s, to: 31/s, over: 1s}}}]",
		arrivals: "rate: 10/s, arrivals: even",
	},
	{
		name: "connecting is no part of the read", do: "http: b", expect: "m.ok: 1, m.max_ms: 1100",
		top: "backends: {b: {connect: 600ms, connect_timeout: 1s, latency: 500ms, read_timeout: 700ms}}",
	},
	{
		name: "a connect timeout", top: with(oneWorker, "backends: {b: {connect: forever, connect_timeout: 1s}}"),
		do:     "{submit: p, wait: 500ms, on_timeout: interrupt, do: [http: b]}",
		expect: "calls.0.work: failed, pools.p.orphan_ms: 500, backends.b.requests: 0",
	},
	{
		name: "a bound on the waiters", top: "pools: {s: {kind: borrow, max: 1, max_waiters: 2}}",
		arrivals: "at: 0s, count: 5", do: "{borrow: s, do: [sleep: 500ms]}",
		expect: "m.ok: 3, pools.s.rejected: 2, pools.s.peak_queue: 2, calls.4.returned_ms: 0",
	},
}

func eachRule(visit func(name string, r rule)) {
	groups := map[string][]rule{
		"cores": coreRules, "parallel": parallelRules, "deadline": deadlineRules, "other": otherRules,
	}
	for group, rules := range groups {
		for _, r := range rules {
			visit(group+": "+r.name, r)
		}
	}
}

func TestTheRulesOfServices(t *testing.T) {
	eachRule(func(name string, r rule) {
		t.Run(name, func(t *testing.T) {
			run := start(t, r.scenario(t, true), virtual)
			saved, err := run.Export()
			if err != nil {
				t.Fatal(err)
			}
			first := check(t, r.scenario(t, true), virtual)
			again := finish(t, start(t, parse(t, string(saved)), virtual))
			if asJSON(t, first) != asJSON(t, again) {
				t.Errorf("the saved file gives another report:\n%s", saved)
			}
		})
	})
}

func TestTheRulesOfServicesOnTheRealClock(t *testing.T) {
	slowtest.Skip(t)
	var running sync.WaitGroup
	eachRule(func(name string, r rule) {
		running.Go(func() {
			t.Run(name, func(t *testing.T) {
				simulated := finish(t, start(t, r.scenario(t, false), virtual))
				var measured *scenarios.Report
				for range realClockTries {
					measured = finish(t, start(t, r.scenario(t, false), scenarios.Options{}))
					if areAlike(simulated, measured) {
						return
					}
				}
				t.Errorf("virtual: %s\nreal: %s", asJSON(t, simulated), asJSON(t, measured))
			})
		})
	})
	running.Wait()
}

// realClockTries allows for a busy machine. Several rules give two requests the same deadline, but a thread that is
// 2 ms late sets its deadline later, and its queued work then rightly begins. A wrong rule fails every try.
const realClockTries = 5

// areAlike reports whether two runs of a rule have the same counts, and times within 250 ms.
func areAlike(a, b *scenarios.Report) bool {
	counts := func(r *scenarios.Report) string {
		m, p := r.Loads["m"], r.Pools["p"]
		return fmt.Sprint(r.EndedBy, m.OK, m.Degraded, m.Failed, p.Completed, p.Cancelled, p.Rejected, p.Orphaned)
	}
	return counts(a) == counts(b) && math.Abs(a.Loads["m"].Max.Value-b.Loads["m"].Max.Value) <= 250
}

func TestAPoissonRampBringsTheAreaUnderIt(t *testing.T) {
	loads := finish(t, start(t, parse(t, `
loads:
  early: {rate: &ramp {from: 0/s, to: 200/s, over: 100s}, until: 50s, do: []}
  whole: {rate: *ramp, until: 110s, do: []}`), virtual)).Loads
	for name, want := range map[string]float64{"early": 2500, "whole": 12000} {
		if got := float64(loads[name].Requests); math.Abs(got-want) > 3*math.Sqrt(want) {
			t.Errorf("%s has %v requests, want about %v", name, got, want)
		}
	}
}

func TestASavedFileChangesCores(t *testing.T) {
	const load = "loads: {m: {at: 0s, count: 2, do: [cpu: 1s]}}\n"
	run := start(t, parse(t, load+"cores: 1"), virtual)
	if postponed, err := run.Reload(parse(t, load+"cores: 0.5")); err != nil || len(postponed) > 0 {
		t.Fatal(postponed, err)
	}
	if got := finish(t, run).Loads["m"].Max; got != watch.Known(4000.0) {
		t.Errorf("the requests took %v ms, want 4000", got)
	}
}

func TestMistakesInTheKeysOfServicesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"cores: 0":    "cores: must be from 0.001 to 1000000, or unbounded",
		"cores: lots": "expected a number of cores such as 2, 0.5 or 500m",
		"pools: {s: {kind: borrow, max_waiters: 0}}":                 "max_waiters: must be at least 1",
		"loads: {m: {rate: {from: 1/s, to: 2/s}, do: []}}":           `found the keys "from, to"`,
		"loads: {m: {rate: {from: 1/s, to: 2, over: 1s}, do: []}}":   "rate: to: 2 needs a unit",
		"loads: {m: {at: 0s, do: [parallel: [sleep: 1s]]}}":          "parallel cannot start sleep",
		"loads: {m: {at: 0s, do: [parallel: 3]}}":                    "parallel must be a list",
		"loads: {m: {at: 0s, do: [parallel: ~]}}":                    "parallel needs a list of submit or command",
		"loads: {m: {at: 0s, do: [parallel: [command: c]]}}":         "there is no command named",
		"loads: {m: {at: 0s, do: [{retry: 2, multiplier: 0.5}]}}":    "multiplier: must be at least 1",
		"loads: {m: {at: 0s, do: [{deadline: 5, do: [sleep: 1s]}]}}": "deadline: 5 needs a unit",
	} {
		if _, err := scenarios.Parse("f.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", text, err, want)
		}
	}
}
