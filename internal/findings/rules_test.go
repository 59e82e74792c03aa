package findings_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/findings"
)

// now is the instant of every snapshot in this file.
const now = 10 * time.Second

// summarise returns "ID SUBJECT" for each finding, with " SETTING=TRY" if the finding names a setting.
func summarise(s watch.Snapshot) string {
	s.At = now
	var summaries []string
	for _, f := range findings.Of(&s) {
		summary := fmt.Sprint(f.ID, " ", f.Subject)
		if f.Setting != "" {
			summary += fmt.Sprintf(" %s=%s", f.Setting, f.Try)
		}
		summaries = append(summaries, summary)
	}
	return strings.Join(summaries, "; ")
}

// dumpOf returns the snapshot of a thread dump with one pool, p, whose workers have the IDs 1, 2 and so on.
func dumpOf(kind watch.PoolKind, workers ...watch.Thread) watch.Snapshot {
	for i := range workers {
		workers[i].ThreadRef = watch.ThreadRef{ID: int64(i + 1), Name: fmt.Sprint("p-", i+1)}
	}
	return watch.Snapshot{
		Capabilities: &watch.Capabilities{Stacks: true},
		Pools:        []watch.Pool{{Name: "p", Kind: kind, Active: watch.Known(len(workers)), Workers: workers}},
	}
}

func TestRulesOnStacks(t *testing.T) {
	running := watch.Thread{State: watch.Running}
	future := watch.Thread{State: watch.Waiting, Reason: watch.AwaitsFuture}
	connection := watch.Thread{State: watch.Waiting, Reason: watch.AwaitsConnection}
	longRead := watch.Thread{State: watch.Reading, Since: now - 2*time.Second}
	shortRead := watch.Thread{State: watch.Reading, Since: now - time.Second}
	blocked := watch.Thread{State: watch.Blocked, Detail: "a", WaitsFor: "a"}
	blockedOnB := watch.Thread{State: watch.Blocked, Detail: "b", WaitsFor: "b"}
	jdk := func(workers ...watch.Thread) watch.Snapshot { return dumpOf(watch.JDKKind, workers...) }
	// The first worker holds the lock a, and the second holds b.
	withLocks := func(workers ...watch.Thread) watch.Snapshot {
		s := jdk(workers...)
		s.Locks = []watch.Resource{{Name: "a", Holders: []int64{1}}, {Name: "b", Holders: []int64{2}}}
		s.Resources = s.Locks
		return s
	}
	for _, test := range []struct {
		name     string
		snapshot watch.Snapshot
		want     string
	}{
		{"all wait for futures", jdk(future, future), "starvation p"},
		{"a lone worker waits for a future", jdk(future), ""},
		{"one worker still runs", jdk(future, future, running), ""},
		{"half wait for a connection", jdk(connection, connection, running, running), "connection-wait p"},
		{"under half wait for a connection", jdk(connection, connection, running, running, running), ""},
		{"all are in long reads", jdk(longRead, longRead), "stuck-reading p"},
		{"one read is short", jdk(longRead, shortRead), ""},
		{"listeners are in long reads", dumpOf(watch.GoroutinesKind, longRead, longRead), ""},
		{"three queue for a lock", withLocks(running, blocked, blocked, blocked), "lock-convoy a"},
		{"two queue for a lock", withLocks(running, blocked, blocked), ""},
		{"three queue behind a deadlock", withLocks(blockedOnB, blocked, blocked, blocked), "deadlock a"},
	} {
		if got := summarise(test.snapshot); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

// fullPool returns a pool whose one worker is busy, and whose queue has been full for two seconds.
func fullPool(name string, kind watch.PoolKind) watch.Pool {
	one := watch.Known(1)
	return watch.Pool{
		Name: name, Kind: kind, Core: one, Max: one, Ceiling: one, Active: one, Queued: one, QueueLimit: one,
		Saturation: watch.Saturation{Since: watch.Known(now - 2*time.Second)},
	}
}

func TestRulesOnAPool(t *testing.T) {
	growing := func(p *watch.Pool) {
		p.QueueLimit = watch.Known(watch.Unbounded)
		p.Queued = watch.Known(20)
		p.PeakQueued = watch.Known(20)
		p.Saturation = watch.Saturation{WorstSince: now - 3*time.Second, WorstAt: now, LastArrival: now}
	}
	for _, test := range []struct {
		name   string
		change func(*watch.Pool)
		want   string
	}{
		{"a fixed size", func(*watch.Pool) {}, "saturated p pools.p.core=2"},
		{"Tomcat", func(p *watch.Pool) { p.Kind = watch.TomcatKind }, "saturated p pools.p.max=2"},
		{"a burst", func(p *watch.Pool) { p.Saturation.Since = watch.Known(now - time.Second/2) }, ""},
		{"a max out of reach", func(p *watch.Pool) { p.Max = watch.Known(9) }, "max-unreachable p pools.p.core=9"},
		{"workers that wait for another pool", func(p *watch.Pool) {
			p.Workers = []watch.Thread{{State: watch.Waiting, Detail: "db"}}
		}, "saturated p"},
		{"timeouts in the queue", func(p *watch.Pool) {
			p.Saturation = watch.Saturation{}
			p.TimeoutsInQueue = watch.Known[int64](1)
			p.PeakQueued = watch.Known(8)
		}, "queue-wait-exceeds-timeout p pools.p.queue=4"},
		{"timeouts in a queue that has emptied", func(p *watch.Pool) {
			p.TimeoutsInQueue = watch.Known[int64](1)
			p.Queued = watch.Known(0)
		}, ""},
		{"a growing queue", growing, "queue-growing p pools.p.queue=20"},
		{"a queue that drains", func(p *watch.Pool) {
			growing(p)
			p.Queued = watch.Known(15)
		}, ""},
		{"a queue that has stopped growing", func(p *watch.Pool) {
			growing(p)
			p.Saturation.LastArrival += time.Second
		}, ""},
	} {
		pool := fullPool("p", watch.JDKKind)
		test.change(&pool)
		if got := summarise(watch.Snapshot{Pools: []watch.Pool{pool}}); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestRulesOnTheRestOfASnapshot(t *testing.T) {
	backend := func(b watch.Backend) watch.Snapshot {
		b.Name = "b"
		return watch.Snapshot{Backends: []watch.Backend{b}}
	}
	load := func(recent watch.Recent) watch.Snapshot {
		return watch.Snapshot{Loads: []watch.Load{{Name: "l", Recent: recent}}}
	}
	users := func(running ...int) watch.Snapshot {
		pool := watch.ProcessPool{Name: "p"}
		for _, n := range running {
			pool.Users = append(pool.Users, watch.Usage{Running: n})
		}
		return watch.Snapshot{ProcessPools: []watch.ProcessPool{pool}}
	}
	loaderOnTry := func(try int) watch.Snapshot {
		return watch.Snapshot{Loaders: []watch.Loader{{Name: "l", Try: try, Tries: 25}}}
	}
	forced := []watch.Command{{Name: "c", Breaker: watch.BreakerForcedOpen}}
	for _, test := range []struct {
		name     string
		snapshot watch.Snapshot
		want     string
	}{
		{"half as many again", backend(watch.Backend{Requests: 30, Retries: 10}), "retry-storm b"},
		{"a small share of retries", backend(watch.Backend{Requests: 31, Retries: 10}), ""},
		{"few retries", backend(watch.Backend{Requests: 10, Retries: 9}), ""},
		{"a queue and no client", backend(watch.Backend{Waiting: 1}), "backend-overloaded b"},
		{"half fail", load(watch.Recent{Requests: 8, Failed: 4}), "requests-failing l"},
		{"more fall back than fail", load(watch.Recent{Requests: 8, Failed: 1, Degraded: 3}), "requests-degraded l"},
		{"under half fail", load(watch.Recent{Requests: 8, Failed: 3}), ""},
		{"one user runs most", users(3, 1, 0), "pool-hogged p pools.p.per_user=2"},
		{"two users share", users(2, 2, 0), ""},
		{"no user waits", users(3, 1), ""},
		{"a put that waits a little", loaderOnTry(6), ""},
		{"a put that waits long", loaderOnTry(7), "loader-blocked l"},
		{"a forced breaker", watch.Snapshot{Commands: forced}, "breaker-open c commands.c.breaker.mode=auto"},
		{"no settings", watch.Snapshot{Commands: forced, Capabilities: &watch.Capabilities{}}, "breaker-open c"},
		{"an instance is down", watch.Snapshot{Down: []watch.DownInstance{{Name: "i"}}}, "instance-down i"},
	} {
		if got := summarise(test.snapshot); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestAnOrphansAdviceDependsOnItsWait(t *testing.T) {
	read := watch.Thread{State: watch.Reading, Detail: "b", Deaf: true}
	for _, test := range []struct {
		name        string
		orphan      watch.Thread
		readTimeout time.Duration
		want        string
	}{
		{"a long read", read, time.Minute, "orphans p backends.b.read_timeout=900ms"},
		{"a read that will end", read, time.Millisecond, "orphans p"},
		{"a sleep", watch.Thread{State: watch.Sleeping}, time.Minute, "orphans p commands.quick.interrupt=true"},
	} {
		test.orphan.Orphaned = watch.Known(time.Second)
		got := summarise(watch.Snapshot{
			Pools:    []watch.Pool{{Name: "p", Orphans: watch.Known(1), Workers: []watch.Thread{test.orphan}}},
			Backends: []watch.Backend{{Name: "b", ReadTimeout: test.readTimeout}},
			Commands: []watch.Command{
				{Name: "slow", Pool: "p", Timeout: watch.Known(5 * time.Second)},
				{Name: "quick", Pool: "p", Timeout: watch.Known(time.Second)},
			},
		})
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestADeadlockExplainsTheSaturationOfItsOwnPoolOnly(t *testing.T) {
	for _, test := range []struct {
		kind     watch.PoolKind
		resource string
		want     string
	}{
		{watch.JDKKind, "a worker of p", "deadlock a worker of p"},
		{watch.BorrowKind, "a slot of p", "deadlock a slot of p"},
		{watch.JDKKind, "lock copy of p", "deadlock lock copy of p; saturated p pools.p.core=2"},
	} {
		got := summarise(watch.Snapshot{
			Pools:     []watch.Pool{fullPool("p", test.kind)},
			Callers:   []watch.Thread{{ThreadRef: watch.ThreadRef{ID: 1}, WaitsFor: test.resource}},
			Resources: []watch.Resource{{Name: test.resource, Holders: []int64{1}}},
		})
		if got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestACycleWithAHolderThatCanMoveIsNoDeadlock(t *testing.T) {
	s := dumpOf(watch.JDKKind, watch.Thread{WaitsFor: "b"}, watch.Thread{WaitsFor: "a"}, watch.Thread{})
	s.Resources = []watch.Resource{{Name: "a", Holders: []int64{1}}, {Name: "b", Holders: []int64{2, 3}}}
	if got := summarise(s); got != "" {
		t.Errorf("got %q", got)
	}
}

func TestGoneNamesWhatTheLastSnapshotLacks(t *testing.T) {
	series := []watch.Snapshot{
		{MissingPools: []string{"first", "second", "still"}},
		{MissingPools: []string{"second"}},
		{MissingPools: []string{"still"}},
	}
	want := []string{"unknown-pool of second", "unknown-pool of first"}
	if got := findings.Gone(series); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAResourceThatWaitsForAReleasableOneIsInNoDeadlock(t *testing.T) {
	// Threads 1 and 2 wait for each other, but 3 also holds b, and 3 waits only for c, whose holder can move.
	s := dumpOf(watch.JDKKind,
		watch.Thread{WaitsFor: "b"}, watch.Thread{WaitsFor: "a"}, watch.Thread{WaitsFor: "c"}, watch.Thread{})
	s.Resources = []watch.Resource{
		{Name: "a", Holders: []int64{1}},
		{Name: "b", Holders: []int64{2, 3}},
		{Name: "c", Holders: []int64{4}},
	}
	if got := summarise(s); got != "" {
		t.Errorf("got %q", got)
	}
}

func TestOnlyThePoolThatFilledFirstIsTheBottleneck(t *testing.T) {
	// The workers of web call app, whose workers call db. Each pool is given the second at which it filled.
	chain := func(db, app, web int) watch.Snapshot {
		pool := func(name, callers string, second int) watch.Pool {
			p := fullPool(name, watch.JDKKind)
			p.Saturation = watch.Saturation{Since: watch.Known(time.Duration(second) * time.Second), Callers: callers}
			return p
		}
		return watch.Snapshot{Pools: []watch.Pool{pool("db", "app", db), pool("app", "web", app), pool("web", "", web)}}
	}
	for _, test := range []struct {
		snapshot watch.Snapshot
		want     []string
	}{
		{chain(1, 2, 3), []string{"db"}},
		{chain(3, 1, 2), []string{"app"}},
		{chain(3, 2, 1), nil},
	} {
		test.snapshot.At = now
		var got []string
		for _, f := range findings.Of(&test.snapshot) {
			if f.ID == findings.Bottleneck {
				got = append(got, f.Subject.Name)
			}
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestWithNoHistoryABusyPoolIsSaturatedUnlessItsQueueIsEmpty(t *testing.T) {
	for queued, want := range []string{0: "", 1: "saturated p"} {
		pool := fullPool("p", watch.JDKKind)
		pool.Queued = watch.Known(queued)
		got := summarise(watch.Snapshot{Capabilities: &watch.Capabilities{}, Pools: []watch.Pool{pool}})
		if got != want {
			t.Errorf("with %d queued: got %q, want %q", queued, got, want)
		}
	}
}
