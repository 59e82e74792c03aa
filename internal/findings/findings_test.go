package findings_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/scenarios"
)

// found runs a built-in scenario or some YAML up to an instant, and returns its findings.
func found(t *testing.T, nameOrYAML string, at time.Duration) string {
	t.Helper()
	data, err := scenarios.Builtin(nameOrYAML)
	if err != nil {
		data = []byte(nameOrYAML)
	}
	scenario, err := scenarios.Parse("test", data)
	if err != nil {
		t.Fatal(err)
	}
	run, err := scenario.Start(scenarios.Options{Virtual: true})
	if err != nil {
		t.Fatal(err)
	}
	defer run.Stop()
	for more := true; more; {
		more = run.Step(t.Context(), at)
	}
	var lines []string
	snapshot := run.Snapshot()
	for _, f := range findings.Of(&snapshot) {
		lines = append(lines, string(f.ID)+": "+f.Why)
	}
	return strings.Join(lines, "\n")
}

func TestFindingsOfScenarios(t *testing.T) {
	const oneWorker = `duration: 10s
pools: {p: {%s}}
loads: {l: {rate: 10/s, arrivals: even, do: [{submit: p, do: [sleep: %s], %s}]}}`
	const locks = `loads:
  a: {at: 0s, do: [{lock: x, do: [sleep: 1s, {lock: y}]}]}
  b: {at: 0s, do: [{lock: y, do: [sleep: 1s, {lock: x}]}]}`
	for _, test := range []struct {
		scenario string
		at       time.Duration
		want     string
	}{
		{"orphan-pileup", time.Second, ""},
		{"hystrix-no-timeout", time.Minute, ""},
		{
			"hystrix-read-timeout",
			4 * time.Second,
			"requests-degraded: No pool is in trouble, but the request of main got a fallback.",
		},
		{
			"loads: {l: {rate: 9/s, do: [fail: oops]}}",
			time.Minute,
			"requests-failing: No pool is in trouble, but 8 of the last 8 requests of l failed.",
		},
		{
			"backends: {b: {hangs: 100%}}\npools: {p: {}}\n" +
				"loads: {l: {at: 0s, do: [{submit: p, wait: forever, do: [http: b]}]}}",
			time.Minute,
			"stuck: p-thread-1 is reading from b with no time limit.",
		},
		{
			"pools: {p: {queue: 0, when_full: discard}}\n" +
				"loads: {l: {at: 0s, count: 2, do: [{submit: p, wait: forever, do: [sleep: 1s]}]}}",
			time.Minute,
			"stuck: l-2 is waiting for p with no time limit.\nsaturated: p had no room for 1 of 2 calls.",
		},
		{
			"hystrix-timeout",
			4 * time.Second,
			"orphans: hystrix-queryData-1 is still reading for a caller that left 1s ago.",
		},
		{
			"orphan-pileup",
			8 * time.Second,
			"orphans: 8 of 8 queryData workers are busy for callers that already left.\n" +
				"saturated: queryData is full: 8 workers are busy (8 reading from data), and it has no queue.",
		},
		{
			"max-never-reached",
			2 * time.Second,
			"max-unreachable: 6 tasks wait, but async never grows past 2: its queue is unbounded.",
		},
		{
			"circuit-breaker",
			7 * time.Second,
			"breaker-open: The breaker of query is open, so its calls are refused without being tried.",
		},
		{
			"nested-deadlock",
			4 * time.Second,
			"deadlock: Deadlock: " +
				"orders-thread-1 and 2 others each hold a worker of orders and wait for another.",
		},
		{
			"max-never-reached",
			time.Minute,
			"max-unreachable: 18 tasks waited at once, but async never grows past 2: its queue is unbounded.",
		},
		{
			"tenant-context",
			time.Minute,
			"tenant-stale: 6 tasks on stale ran as the wrong tenant.\n" +
				"tenant-lost: 9 tasks on lost failed with no tenant active.",
		},
		{"queue-loader", 5 * time.Second, ""},
		{
			"queue-loader-stall",
			6 * time.Second,
			"loader-blocked: The queue of products is not draining: a put is on try 15 of 25.",
		},
		{
			"queue-loader-stall",
			time.Minute,
			"loader-failed: Loader products failed: out of tries: the queue of 5 stayed full for 25 tries of 200ms.",
		},
		{
			"process-remote",
			4500 * time.Millisecond,
			"process-failed: Process #3, broken of u3, failed: panic: disk full.",
		},
		{"hystrix-timeout", time.Minute, "orphans: 1 task of queryData outlived the caller, 1 at once, and wasted 2s."},
		{"slow-http", 7 * time.Second, "root-cause: payments takes 3s (usually 150ms), " +
			"so connections and tomcat are full.\n" +
			"bottleneck: connections filled first, at 3.8s, then tomcat at 5s.\n" +
			"saturated: tomcat has none to spare: 10 workers are busy (6 waiting for connections), and 10 calls wait."},
		{"slow-http", time.Minute, "root-cause: payments took 3s (usually 150ms), so connections and tomcat filled.\n" +
			"bottleneck: connections filled first, at 3.8s, then tomcat at 5s."},
		// A limit for each user is the cure, and never the trouble.
		{"process-pool", 2 * time.Second, "pool-hogged: u1 runs 3 of the 3 processes of open, while u2 waits.\n" +
			"saturated: open is full: 3 workers are busy, and its queue holds all 4 that it may."},
		{"process-pool", time.Minute, "pool-hogged: u1 ran 3 of the 3 processes of open, while u3 waited."},
		{
			"retry-storm",
			time.Minute,
			"retry-storm: Retries multiply the load on data by 3.4: 306 requests for 90 first attempts.\n" +
				"backend-overloaded: data has 167 requests to serve, 167 of them for clients that already left.",
		},
		{"queue-exhaustion", time.Minute, "saturated: jobs had no room for 3 of 12 calls."},
		{
			fmt.Sprintf(oneWorker, "", "200ms", ""),
			time.Hour,
			"queue-growing: The queue of p grew to 50 in 9.8s, and has no limit.",
		},
		{
			fmt.Sprintf(oneWorker, "queue: 15", "200ms", "wait: 2s, on_timeout: cancel,"), time.Hour,
			"orphans: 24 tasks of p outlived the caller, 1 at once, and wasted 2.4s.\n" +
				"queue-wait-exceeds-timeout: 24 callers timed out in the queue of p, before any worker was free.\n" +
				"saturated: p had no room for 17 of 100 calls.",
		},
		// Healthy: a busy worker, and a queue that takes a burst.
		{fmt.Sprintf(oneWorker, "queue: 0", "90ms", ""), 5050 * time.Millisecond, ""},
		{"pools: {p: {}}\nloads: {l: {at: 0s, count: 50, do: [{submit: p, do: [sleep: 100ms]}]}}", time.Hour, ""},
		{locks, time.Second / 2, ""},
		{
			locks,
			time.Minute,
			"deadlock: Deadlock: b holds lock y and waits for lock x; a holds lock x and waits for lock y.",
		},
		{
			"pools: {db: {kind: borrow, max: 1}}\nloads: {l: {at: [0s, 1s], do: [{borrow: db, leak: true}]}}",
			time.Minute,
			"leak: db has lost 1 slot.",
		},
		{
			"pools: {p: {}}\nloads: {l: {at: 0s, do: [{submit: p, do: [{submit: p, wait: 1h}]}]}}",
			time.Minute,
			"saturated: p has none to spare: 1 worker is busy (1 waiting for p), and 1 call waits.",
		},
		{
			"loads: {l: {at: 0s, do: [submit: mail]}}",
			time.Minute,
			"unknown-pool: Work was sent to mail, and never ran.",
		},
	} {
		if got := found(t, test.scenario, test.at); got != test.want {
			t.Errorf("%s, at %v:\n got %s\nwant %s", test.scenario, test.at, got, test.want)
		}
	}
}
