package findings_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/scenarios"
)

// worstAt returns the first finding of a scenario at each instant, as "ID: link link ...", or "" if there is none.
func worstAt(t *testing.T, yaml string, instants ...time.Duration) []string {
	t.Helper()
	scenario, err := scenarios.Parse("test", []byte(yaml))
	if err != nil {
		t.Fatal(err)
	}
	run, err := scenario.Start(scenarios.Options{Virtual: true})
	if err != nil {
		t.Fatal(err)
	}
	defer run.Stop()
	worst := make([]string, len(instants))
	for i, instant := range instants {
		for more := true; more; {
			more = run.Step(t.Context(), instant)
		}
		snapshot := run.Snapshot()
		if found := findings.Of(&snapshot); len(found) > 0 {
			chain := found[0].Chain
			if chain == nil {
				chain = []watch.Subject{found[0].Subject}
			}
			worst[i] = fmt.Sprintf("%s: %s", found[0].ID, strings.Trim(fmt.Sprint(chain), "[]"))
		}
	}
	return worst
}

func TestShopHasOneCauseThroughoutItsOutage(t *testing.T) {
	yaml, _ := scenarios.Builtin("shop")
	var instants []time.Duration
	for at := 22 * time.Second; at <= 45*time.Second; at += time.Second / 2 {
		instants = append(instants, at)
	}
	instants = append(instants, time.Hour)
	for i, got := range worstAt(t, string(yaml), instants...) {
		if !strings.HasPrefix(got, "root-cause: ") || !strings.HasSuffix(got, "svc hikari db") {
			t.Errorf("at %v: %q", instants[i], got)
		}
	}
}

func TestTheScreenAndTheReportNameTheSameCause(t *testing.T) {
	const outage = `
duration: 20s
backends: {api: {latency: 50ms}, other: {latency: 50ms}}
pools:
  web: {kind: tomcat, core: 1, max: %d}
  calls: {core: 8}
  narrow: {core: 2, queue: 1, when_full: block}
  conns: {kind: borrow, max: 4}
  spare: {core: 1, queue: 0}
loads:
  main: {rate: 20/s, arrivals: even, do: [{submit: web, wait: forever, do: [%s]}]}
  rare: {at: [9s, 9s], do: [{submit: spare, wait: 10ms, do: [sleep: 3s]}]}
changes: [{at: 5s, set: {%s}}]`
	const (
		direct = "{borrow: conns, do: [http: api]}"
		nested = "{submit: calls, wait: forever, do: [" + direct + "]}"
		slow   = "backends.api.latency: 1s"
	)
	for _, test := range []struct {
		name         string
		webWorkers   int
		work, change string
		want         string
	}{
		{"a slow backend", 20, nested, slow, "root-cause: web calls conns api"},
		{"most workers hold a slot", 5, direct, slow, "root-cause: web conns api"},
		{
			"a queue that blocks", 20, "{submit: narrow, wait: forever, do: [http: api]}", slow,
			"root-cause: web narrow api",
		},
		{"a healthy backend beside it", 20, "http: other, " + direct, slow, "root-cause: web conns api"},
		{
			"a backend at capacity", 20, direct,
			"backends.api.capacity: 1, loads.main.rate: 40/s", "root-cause: web conns api",
		},
		{"too few slots for a healthy backend", 20, direct, "loads.main.rate: 120/s", "bottleneck: conns"},
		{
			"a slow backend that nobody calls", 20, direct,
			"loads.main.rate: 120/s, backends.other.latency: 9s", "bottleneck: conns",
		},
		{
			"a lock", 20, "{submit: calls, wait: forever, do: [{lock: cache, do: [sleep: 40ms]}]}",
			"loads.main.rate: 50/s", "root-cause: web calls lock cache",
		},
	} {
		yaml := fmt.Sprintf(outage, test.webWorkers, test.work, test.change)
		for _, got := range worstAt(t, yaml, 11*time.Second, time.Hour) {
			if got != test.want {
				t.Errorf("%s: got %q, want %q", test.name, got, test.want)
			}
		}
	}
}

func TestAnOpenBreakerIsBlamedOnTheBackendThatFailedItsCalls(t *testing.T) {
	const outage = `
duration: 8s
backends: {well: {latency: 10ms}, sick: {latency: 10ms, read_timeout: 100ms}}
pools: {p: {kind: hystrix, core: 20}}
commands: {c: {%s}}
loads: {main: {rate: 20/s, arrivals: even, do: [{command: c, do: [http: well, http: sick%s], fallback: []}]}}
changes: [{at: 1s, set: {backends.sick.%s}}]`
	const guarded = "kind: resilience4j, breaker: {volume: 20, window: 20}"
	for _, test := range []struct{ command, more, change, want string }{
		{"pool: p", "", "errors: 100%", "breaker-open: c sick"},
		{"pool: p", "", "hangs: 100%", "breaker-open: c sick"},
		{"permits: 20", "", "errors: 100%", "breaker-open: c sick"},
		{guarded, "", "errors: 100%", "breaker-open: c sick"},
		{"pool: p", ", fail: a bug", "errors: 5%", "breaker-open: c"},
	} {
		yaml := fmt.Sprintf(outage, test.command, test.more, test.change)
		for _, got := range worstAt(t, yaml, 4*time.Second, time.Hour) {
			if got != test.want {
				t.Errorf("%+v gives %q", test, got)
			}
		}
	}
}
