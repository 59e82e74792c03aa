package findings_test

import (
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/scenarios"
)

// found runs a built-in scenario or some YAML up to an instant, and returns its findings.
func found(t *testing.T, nameOrYAML string, at time.Duration) string {
	t.Helper()
	data, err := scenarios.Source(nameOrYAML)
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
		lines = append(lines, f.ID+": "+f.Why)
	}
	return strings.Join(lines, "\n")
}

func TestFindings(t *testing.T) {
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
		{"hystrix-read-timeout", 4 * time.Second, "requests-degraded: The request of main got a fallback."},
		{"loads: {l: {rate: 9/s, do: [fail: oops]}}", time.Minute, "requests-failing: 8 of the last 8 requests of l failed."},
		{
			"backends: {b: {hangs: 100%}}\npools: {p: {}}\nloads: {l: {at: 0s, do: [{submit: p, wait: forever, do: [http: b]}]}}", time.Minute,
			"stuck: p-thread-1 is reading from b with no time limit, and nothing will end that.",
		},
		{
			"pools: {p: {queue: 0, when_full: discard}}\nloads: {l: {at: 0s, count: 2, do: [{submit: p, wait: forever, do: [sleep: 1s]}]}}", time.Minute,
			"stuck: l-2 is waiting for p with no time limit, and nothing will end that. The future of a task that the pool dropped never completes.",
		},
		{"hystrix-timeout", 4 * time.Second, "orphans: hystrix-queryData-1 is still reading for a caller that left 1s ago."},
		{"orphan-pileup", 8 * time.Second, "orphans: 8 of 8 queryData workers are busy for callers that already left.\n" +
			"saturated: queryData is full: 8 workers are busy (8 reading from data), and it has no queue."},
		{"max-never-reached", time.Second, "max-unreachable: 3 tasks wait, but async never grows past 2: its queue is unbounded."},
		{"circuit-breaker", 7 * time.Second, "breaker-open: The breaker of query is open, so its calls are refused without being tried."},
		{"nested-deadlock", 4 * time.Second, "deadlock: Deadlock: orders-thread-1 and 2 others each hold a worker of orders and wait for another."},
		{"max-never-reached", time.Minute, "max-unreachable: 18 tasks waited at once, but async never grows past 2: its queue is unbounded."},
		{"tenant-context", time.Minute, "tenant-stale: 6 tasks on stale ran as the wrong tenant.\ntenant-lost: 9 tasks on lost failed with no tenant active."},
		{"queue-loader", 5 * time.Second, ""},
		{"queue-loader-stall", 6 * time.Second, "loader-blocked: The queue of products is not draining: a put is on try 15 of 25."},
		{"queue-loader-stall", time.Minute, "loader-failed: Loader products failed: out of tries: the queue of 5 stayed full for 25 tries of 200ms."},
		{"process-remote", 4500 * time.Millisecond, "process-failed: Process #3, broken of u3, failed: panic: disk full."},
		{locks, time.Second / 2, ""},
		{locks, time.Minute, "deadlock: Deadlock: b holds lock y and waits for lock x; a holds lock x and waits for lock y."},
		{
			"pools: {db: {kind: borrow, max: 1}}\nloads: {l: {at: [0s, 1s], do: [{borrow: db, leak: true}]}}", time.Minute,
			"leak: db has lost 1 slot that was never given back.\nsaturated: db has none to spare: 1 slot is lent, and 1 call waits.",
		},
		{
			"pools: {p: {}}\nloads: {l: {at: 0s, do: [{submit: p, do: [{submit: p, wait: 1h}]}]}}", time.Minute,
			"saturated: p has none to spare: 1 worker is busy (1 waiting for p), and 1 call waits.",
		},
		{"loads: {l: {at: 0s, do: [submit: mail]}}", time.Minute, "unknown-pool: Work was sent to mail, but there is no such pool, so it never ran."},
	} {
		if got := found(t, test.scenario, test.at); got != test.want {
			t.Errorf("%s, at %v:\n got %s\nwant %s", test.scenario, test.at, got, test.want)
		}
	}
}
