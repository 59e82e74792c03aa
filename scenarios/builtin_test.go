package scenarios_test

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/dev/slowtest"
	"github.com/pooltop/pooltop/scenarios"
)

func TestBuiltInsHoldOnTheVirtualClock(t *testing.T) {
	for _, name := range scenarios.Names() {
		t.Run(name, func(t *testing.T) {
			s := parse(t, source(t, name))
			mayWarn := name == "spring-async" // whose missing pool is the point
			if s.Name() != name || s.About() == "" || s.Story() == "" || len(s.Warnings()) > 0 && !mayWarn {
				t.Errorf("it needs its own name, an about, a story and no warnings, but has %q", s.Warnings())
			}
			check(t, s, scenarios.Options{Virtual: true, Headless: true})
		})
	}
}

func TestEveryBuiltInHasOnePlaceInTheTeachingOrder(t *testing.T) {
	files, _ := filepath.Glob("builtin/*.yaml")
	var names []string
	for _, file := range files {
		names = append(names, strings.TrimSuffix(filepath.Base(file), ".yaml"))
	}
	slices.Sort(names)
	if listed := slices.Sorted(slices.Values(scenarios.Names())); !slices.Equal(listed, names) {
		t.Errorf("the order has %v, and the files are %v", listed, names)
	}
}

func TestBuiltInsHoldOnTheRealClockAndAgreeWithTheVirtualOne(t *testing.T) {
	slowtest.Skip(t)
	// They mostly wait, so all can run at once, which t.Parallel would not allow.
	var running sync.WaitGroup
	for _, name := range scenarios.Names() {
		running.Go(func() {
			t.Run(name, func(t *testing.T) {
				var shorter []watch.Change
				if name == "orphan-pileup" { // the endless one
					shorter = []watch.Change{{Path: "duration", Value: "10s"}}
				}
				s := parse(t, source(t, name), shorter...)
				if name == "shop" { // a millisecond can decide whether its breaker closes, and so many of its counts
					check(t, s, scenarios.Options{})
					return
				}
				agree(t, check(t, s, virtual), check(t, s, scenarios.Options{}))
			})
		})
	}
	running.Wait()
}

// agree allows a count to differ by 2 or by 5% of its whole, and the length of the run by 5% and 300 ms.
func agree(t *testing.T, simulated, measured *scenarios.Report) {
	t.Helper()
	near := func(what string, whole, a, b int64) {
		t.Helper()
		if max(a-b, b-a) > max(2, whole/20) {
			t.Errorf("%s: %d on the virtual clock, and %d on the real one", what, a, b)
		}
	}
	for name, a := range simulated.Loads {
		b := measured.Loads[name]
		near(name+" requests", a.Requests, a.Requests, b.Requests)
		near(name+" ok", a.Requests, a.OK, b.OK)
		near(name+" degraded", a.Requests, a.Degraded, b.Degraded)
	}
	for name, a := range simulated.Pools {
		b := measured.Pools[name]
		near(name+" completed", a.Submitted, a.Completed, b.Completed)
		near(name+" rejected", a.Submitted, a.Rejected, b.Rejected)
		near(name+" orphaned", a.Submitted, a.Orphaned, b.Orphaned)
		near(name+" peak workers", 0, int64(a.PeakWorkers), int64(b.PeakWorkers))
	}
	if a, b := simulated, measured; a.EndedBy != b.EndedBy || math.Abs(a.Elapsed-b.Elapsed) > a.Elapsed/20+300 {
		t.Errorf("it ended by %s at %v ms on the virtual clock, and by %s at %v ms on the real one",
			a.EndedBy, a.Elapsed, b.EndedBy, b.Elapsed)
	}
}

func TestWhatTheStoriesSayToTryWorks(t *testing.T) {
	for _, test := range []struct{ name, set, expect string }{
		{"hystrix-timeout", "backends.data.read_timeout=2900ms", "pools.queryData.orphaned: 0"},
		{
			"orphan-pileup",
			"backends.data.read_timeout=900ms",
			"pools.queryData.orphaned: 0, pools.queryData.rejected: 0",
		},
		{"orphan-pileup", "pools.queryData.core=10", `pools.queryData.rejected: "> 0"`},
		{"orphan-pileup", "pools.queryData.core=11", "pools.queryData.rejected: 0"},
		{"interrupt-kinds", "commands.query.interrupt=false", "pools.query.peak_orphans: 3"},
		{"max-never-reached", "pools.async.queue=2", `pools.async.peak_workers: ">= 5"`},
		{"queue-exhaustion", "pools.jobs.when_full=caller-runs", "pools.jobs.rejected: 0"},
		{"circuit-breaker", "commands.query.breaker.mode=disabled", "backends.data.requests: 75"},
		{"time-limiter", "backends.prices.read_timeout=900ms", "pools.prices.orphaned: 0, calls.14.outcome: success"},
		{"slow-call-breaker", "commands.search.breaker.slow_after=1s", "commands.search.breaker_opened: 0"},
		{"retry-storm", "steps.attempts.retry=1", "calls.89.outcome: success"},
		{"slow-http", "pools.connections.max_wait=100ms", `loads.home.max_ms: "< 100"`},
		{"shop", "pools.hikari.max=30", `loads.users.failed: "< 900", findings.0.subject: db`},
		{"tenant-context", "pools.stale.context=caller", "calls.4.tenant: globex"},
		{"borrow-vs-queue", "pools.borrowed.max_wait=forever", "loads.borrow.failed: 0, loads.borrow.max_ms: 2000"},
		{"spring-async", "pools.gigya.wait_for_tasks=false", `pools.gigya.dropped: "> 0"`},
		{"queue-loader", "loaders.products.consumers=6", `elapsed_ms: "< 7000"`},
		{
			"queue-loader-stall",
			"backends.index.read_timeout=1s",
			`loaders.products.status: failed, elapsed_ms: "< 4500"`,
		},
		{"process-pool", "pools.open.per_user=2", "pools.open.rejected: 3, pools.open.peak_queue: 1"},
		{"cpu-limit", "pools.render.core=4", `loads.users.failed_share: "< 0.2", pools.render.orphaned: 0`},
		{"fan-out", "pools.shared.core=16", "loads.profile.failed: 0"},
		{"deadline", "steps.budget.deadline=1s", `pools.rest.orphaned: 0, loads.rest.failed: "< 25"`},
		{"scheduled-jobs", "pools.scheduling.core=2", "pools.scheduling.queue_wait_p99_ms: 0"},
		{"nested-deadlock", "pools.orders.core=4", "loads.main.ok: 6"},
	} {
		t.Run(test.name+" "+test.set, func(t *testing.T) {
			body, _, _ := strings.Cut(source(t, test.name), "\nexpect:")
			path, value, _ := strings.Cut(test.set, "=")
			s := parse(t, body+"\nexpect: {"+test.expect+"}", watch.Change{Path: watch.Path(path), Value: value})
			check(t, s, scenarios.Options{Virtual: true, Headless: true})
		})
	}
}

func TestTheSchemaTakesGoodFilesAndRefusesBadOnes(t *testing.T) {
	document := func(value any) any {
		parsed, err := jsonschema.UnmarshalJSON(strings.NewReader(asJSON(t, value)))
		if err != nil {
			t.Fatal(err)
		}
		return parsed
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("pooltop.json", document(scenarios.Schema())); err != nil {
		t.Fatal(err)
	}
	schema := compiler.MustCompile("pooltop.json")
	validate := func(text string) error {
		var value any
		if err := yaml.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		return schema.Validate(document(value))
	}
	for _, name := range scenarios.Names() {
		if err := validate(source(t, name)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	const unconfigured = "commands: {c: {kind: resilience4j, retry: {}, breaker: true, timeout: {}, permits: {}}}"
	if err := validate(unconfigured); err != nil {
		t.Error(err)
	}
	for _, bad := range []string{
		"pools: {p: {cor: 1}}",
		"duration: 5",
		"loads: {l: {at: 0s, do: [slep: 1s]}}",
		"commands: {c: {timeout: 1s}}",
		"commands: {c: {pool: p, retry: {}}}",
		"commands: {c: {kind: resilience4j, interrupt: true}}",
		"commands: {c: {kind: resilience4j, pool: p, permits: 1}}",
	} {
		if validate(bad) == nil {
			t.Errorf("it takes %s", bad)
		}
	}
}
