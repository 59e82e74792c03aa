package scenarios_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A generator writes a random scenario that uses every kind of pool, step and change.
type generator struct{ *rand.Rand }

func generate(seed uint64) string {
	g := generator{rand.New(rand.NewPCG(seed, 0))}
	return fmt.Sprintf(`seed: %d
duration: 2s
drain: 3s
timers: %d
cores: %s
backends:
  b: {latency: %s, errors: 10%%, hangs: %s, capacity: %s, read_timeout: %s, cancellable: %s, %s}
pools:
  p0: %s
  p1: %s
  slots: {kind: borrow, max: %d, max_wait: %s, max_waiters: %s}
  default: {kind: process, max: %d, queue: %d, per_user: 2, spawn: %s}
  far: {kind: process, host: %s}
commands:
  c0: {pool: %s, timeout: %s, interrupt: %s, fallback_permits: %d, breaker: {volume: 3, sleep: 200ms}}
  c1: {permits: %d, timeout: %s}
  r0: %s
  r1: %s
loaders:
  ids: {items: %d, page: 7, chunk: 3, read: %s, queue: %d, wait: 50ms, tries: 3, consumers: 2, do: %s}
initializers:
  backend: [db: 50ms]
processes:
  job: {environment: %s, auto_cancel: %s, do: %s}
loads:
  l0: {rate: %s, arrivals: %s, tenant: [a, b], user: [u1, u2, u3], do: %s}
  l1: {clients: %d, think: 30ms, do: %s}
changes: [%s, %s, %s]
`,
		seed, 1+g.IntN(2), g.cores(),
		g.spread(), g.pick("0%", "5%"), g.pick("2", "unbounded"), g.limit(), g.flag(), g.connecting(),
		g.pool(), g.pool(), 1+g.IntN(3), g.limit(), g.pick("1", "3", "unbounded"),
		1+g.IntN(3), g.IntN(3), g.pick("0s", "50ms"), g.pick("none", "local"),
		g.poolName(), g.limit(), g.flag(), g.IntN(4), g.IntN(4), g.limit(), g.guards(), g.guards(),
		g.IntN(40), g.time(), g.IntN(3), g.steps(1), g.pick("standalone", "backend"), g.flag(), g.steps(2),
		g.rate(), g.pick("poisson", "even"), g.request(), 1+g.IntN(3), g.request(),
		g.change(), g.change(), g.change())
}

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }
func (g generator) flag() string                  { return g.pick("true", "false") }
func (g generator) poolName() string              { return g.pick("p0", "p1") }

// time is coarse, so that events often share an instant.
func (g generator) time() string   { return fmt.Sprint(50*g.IntN(6), "ms") }
func (g generator) limit() string  { return g.pick(g.time(), g.time(), "forever") }
func (g generator) spread() string { return g.pick(g.time(), "{mean: 80ms}", "{p50: 20ms, p99: 1s}") }

func (g generator) policy() string {
	return g.pick("abort", "caller-runs", "discard", "discard-oldest", "block")
}

func (g generator) pool() string {
	return fmt.Sprintf("{kind: %s, core: %d, max: %d, queue: %s, threshold: 2, when_full: %s, keep_alive: %s, "+
		"core_timeout: %s, spawn: %s, wait_for_tasks: %s, await_termination: %s, context: %s}",
		g.pick("jdk", "spring", "tomcat", "hystrix", "bulkhead", "per-task"),
		g.IntN(3), 2+g.IntN(3), g.pick("0", "1", "3", "unbounded"),
		g.policy(), g.limit(), g.flag(), g.pick("0s", "0s", "50ms"), g.flag(), g.time(),
		g.pick("caller", "none", "inherit"))
}

// request may begin with a step that a process on a host could not have.
func (g generator) request() string {
	first := g.pick("", "", "populate: ids, ", "start: job, ",
		"{start: job, pools: [far, default]}, ", "start: job, sleep: 50ms, leave: u1, ")
	steps := "[" + first + g.steps(3)[1:]
	if g.IntN(4) == 0 {
		return "[{deadline: " + g.limit() + ", do: " + steps + "}]"
	}
	return steps
}

func (g generator) steps(depth int) string {
	steps := make([]string, 1+g.IntN(2))
	for i := range steps {
		steps[i] = g.withChance(g.step(depth))
	}
	return "[" + strings.Join(steps, ", ") + "]"
}

func (g generator) step(depth int) string {
	if depth == 0 || g.IntN(4) == 0 {
		return g.pick("sleep: "+g.spread(), "block: "+g.spread(), "http: b", "http: b",
			"fail: oops, chance: 30%, bad_request: "+g.flag(), g.pick("panic: boom", "cpu: 1ms", "db: 50ms"),
			"cpu: "+g.pick("10ms", "{mean: 5ms}"))
	}
	if g.IntN(6) == 0 {
		return g.parallel(depth)
	}
	return g.pick(
		"command: "+g.pick("c0", "c0", "c1", "r0", "r0", "r1"),
		"command: "+g.pick("c0", "c0", "c1", "r0", "r0", "r1")+", fallback: "+g.steps(depth/2),
		"submit: "+g.poolName(),
		"submit: "+g.poolName()+", wait: "+g.limit()+", on_timeout: "+g.pick("leave", "cancel", "interrupt"),
		"borrow: slots, leak: "+g.pick("false", "false", "false", "true"),
		g.pick("lock: "+g.pick("x", "y"), g.retry()),
		"deadline: "+g.limit(),
	) + ", do: " + g.steps(depth-1)
}

func (g generator) change() string {
	pool := "pools." + g.poolName()
	return fmt.Sprintf("{at: %dms, %s}", 50*g.IntN(40), g.pick(
		fmt.Sprintf("set: {%s.core: %d, %s.max: %d}", pool, g.IntN(3), pool, 2+g.IntN(4)),
		fmt.Sprintf("set: {%s.queue: %d, %s.when_full: %s}", pool, g.IntN(3), pool, g.policy()),
		fmt.Sprintf("set: {pools.slots.max: %d, commands.c0.timeout: %s}", 1+g.IntN(3), g.limit()),
		g.pick("shutdown: ", "shutdown_now: ")+g.pick("p0", "p1", "slots", "default"),
		fmt.Sprintf("set: {pools.default.max: %d, loaders.ids.consumers: %d, loaders.ids.queue: %d}",
			1+g.IntN(3), 1+g.IntN(3), g.IntN(3)),
		g.guardsChange(),
		g.guardsChange(),
		g.pick("interrupt: pool-1-thread-1", "interrupt: pool-2-thread-1"),
		"set: {"+g.pick("cores: "+g.cores(), "loads.l0.rate: "+g.rate(), "pools.slots.max_waiters: 1")+"}",
		"purge: "+g.poolName(),
		"fire: l0, count: 5",
		fmt.Sprint("cancel: ", 1+g.IntN(30)),
		fmt.Sprint("interrupt: l0-", 1+g.IntN(20)),
	))
}
