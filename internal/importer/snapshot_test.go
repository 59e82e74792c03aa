package importer_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/importer"
	"github.com/pooltop/pooltop/scenarios"
)

var comment = regexp.MustCompile(`#.*`)

// onOneLine returns a scenario's words, without its comments and its layout.
func onOneLine(scenario string) string {
	return strings.Join(strings.Fields(comment.ReplaceAllString(scenario, "")), " ")
}

func TestAWatchedPoolBecomesAPoolAndALoad(t *testing.T) {
	two := watch.Known(2)
	slowWorkers := []watch.Thread{{State: watch.Reading}, {State: watch.Reading}}
	orphans := []watch.Thread{{State: watch.Reading, Interrupted: true, Orphaned: watch.Known(time.Second)}}
	flow := watch.Flow{Over: 10 * time.Second, Arrivals: 12.5, Completions: 10, Useful: 3}
	for _, test := range []struct {
		name string
		pool watch.Pool
		want string
	}{
		{"limits that were seen", watch.Pool{Kind: watch.JDKKind, Core: two, Max: watch.Known(5), QueueLimit: two},
			"p: kind: jdk core: 2 max: 5 queue: 2 loads"},
		{"limits that were not", watch.Pool{Kind: watch.GoroutinesKind, Size: two},
			"p: kind: jdk core: 2 max: 2 queue: unbounded loads"},
		{"a scheduled pool",
			watch.Pool{Kind: watch.JDKKind, Core: two, Max: watch.Known(watch.Unbounded), Scheduled: two},
			"core: 2 max: 2 queue: unbounded"},
		{"Hystrix's queue", watch.Pool{Kind: watch.HystrixKind, QueueLimit: two},
			"queue: 2 threshold: 2 commands: p: pool: p timeout: 1s"},
		{"virtual threads", watch.Pool{Kind: watch.VirtualThreadsKind}, "p: kind: per-task loads"},
		{"connections", watch.Pool{Kind: watch.BorrowKind, Max: two}, "do: - borrow: p do: - http: p"},
		{"a limit on waiters", watch.Pool{Kind: watch.BorrowKind, Max: two, QueueLimit: two},
			"max: 2 max_waiters: 2 loads"},
		{"no limit on waiters", watch.Pool{Kind: watch.BorrowKind, Max: two, QueueLimit: watch.Known(watch.Unbounded)},
			"max: 2 loads"},
		{"quick work", watch.Pool{Kind: watch.JDKKind, Size: watch.Known(10), Active: two}, "rate: 20/s"},
		{"full of slow work", watch.Pool{Kind: watch.JDKKind, Size: two, Active: two, Workers: slowWorkers},
			"rate: 0.6/s"},
		{"a policy", watch.Pool{Kind: watch.JDKKind, WhenFull: "caller-runs"}, "when_full: caller-runs"},
		{"the application's policy", watch.Pool{Kind: watch.JDKKind, WhenFull: "a.B\nc: d"}, "when_full: abort loads"},
		{"a measured rate", watch.Pool{Kind: watch.JDKKind, Flow: flow}, "rate: 12.5/s"},
		{"a measured latency", watch.Pool{Kind: watch.JDKKind, Flow: flow}, "latency: 300ms"},
		{"tasks too quick to be seen", watch.Pool{Kind: watch.JDKKind, Flow: watch.Flow{Completions: 50}},
			"latency: 2ms"},
		{"interrupted orphans", watch.Pool{Kind: watch.JDKKind, Workers: orphans}, "wait: 1s on_timeout: interrupt"},
		{"cancelled tasks", watch.Pool{Kind: watch.JDKKind, CancelledInQueue: two}, "wait: 1s on_timeout: cancel"},
		{"orphans", watch.Pool{Kind: watch.JDKKind, Orphans: two}, "hangs: 2% read_timeout: 30s"},
	} {
		test.pool.Name = "p"
		text, err := importer.FromSnapshot(&watch.Snapshot{At: 4 * time.Second, Pools: []watch.Pool{test.pool}})
		if err == nil {
			_, err = scenarios.Parse("drafted.yaml", []byte(text))
		}
		if err != nil || !strings.Contains(onOneLine(text), test.want) {
			t.Errorf("%s: got %v and\n%s\nwant %s", test.name, err, text, test.want)
		}
	}
}

func TestIdlePoolsAndHystrixsTimersAreLeftOut(t *testing.T) {
	timers := watch.Pool{Name: watch.TimerPool, Active: watch.Known(1)}
	pools := []watch.Pool{
		timers,
		{Name: "idle"},
		{Name: "a.b", Active: watch.Known(1)},
		{Name: "a b", Max: watch.Known(1)},
	}
	text, err := importer.FromSnapshot(&watch.Snapshot{Pools: pools})
	const want = "backends: a-b: latency: 100ms a-b-2: latency: 100ms pools:"
	if err != nil || !strings.Contains(onOneLine(text), want) {
		t.Errorf("got %v and\n%s\nwant %s", err, text, want)
	}
	if _, err := importer.FromSnapshot(&watch.Snapshot{Pools: []watch.Pool{timers}}); err == nil {
		t.Error("a snapshot with only the timers makes a scenario")
	}
}

func TestThreadsNamedAsABulkheadsBecomeOne(t *testing.T) {
	pool := watch.Pool{Name: "bulkhead-pay", Kind: watch.JDKKind, Size: watch.Known(4), Active: watch.Known(4)}
	text, err := importer.FromSnapshot(&watch.Snapshot{Pools: []watch.Pool{pool}})
	if err == nil {
		_, err = scenarios.Parse("drafted.yaml", []byte(text))
	}
	const want = "pay: kind: bulkhead core: 4 max: 4 queue: 100 commands: pay: kind: resilience4j pool: pay loads"
	if err != nil || !strings.Contains(onOneLine(text), want) {
		t.Errorf("got %v and\n%s\nwant %s", err, text, want)
	}
}
