package agent

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
)

func wantFigures(t testing.TB, snapshot *watch.Snapshot, want map[string]string) {
	t.Helper()
	for name, line := range want {
		if got := figures(snapshot.Pool(name)); got != line {
			t.Errorf("%s:\n got %s\nwant %s", name, got, line)
		}
	}
}

func TestEveryKindOfTheJDKsPoolsIsRead(t *testing.T) {
	on(t, everyJDK, func(t jdkTest) {
		h := t.jdk.start(t)
		h.call("Kinds.start")
		snapshot := firstSnapshot(t, h.load())
		wantFigures(t, snapshot, map[string]string{
			"linked":    "jdk core 2 max 4 ceiling 4 active 2/2 queue 3/10 cancelled 1 abort",
			"deque":     "jdk core 2 max 4 ceiling 4 active 2/2 queue 3/10 cancelled 1 caller-runs",
			"array":     "jdk core 2 max 4 ceiling 4 active 2/2 queue 3/10 cancelled 1 Kinds$OwnPolicy",
			"priority":  "jdk core 2 max 4 ceiling 2 active 2/2 queue 3/∞ cancelled 1 abort",
			"transfer":  "jdk core 2 max 4 ceiling 2 active 2/2 queue ?/∞ cancelled ? abort",
			"cached":    "jdk core 0 max ∞ ceiling ∞ active 2/2 queue 0/0 cancelled 0 abort",
			"stock":     "hystrix core 2 max 2 ceiling 2 active 2/2 queue 0/0 cancelled 0 abort",
			"timer":     "jdk core 2 max ∞ ceiling 2 active 2/2 queue 1/∞ cancelled 0 abort",
			"wrapped":   "jdk core 2 max 2 ceiling 2 active 2/2 queue 0/0 cancelled 0 abort",
			"stealing":  "fork-join core 2 max ? ceiling ? active 2/2 queue 1/∞ cancelled ?",
			"hidden":    "jdk core ? max ? ceiling ? active 1/1 queue ?/? cancelled ?", // only the dump sees it
			"unstarted": "absent",
		})
		if got := snapshot.Pool("timer").Scheduled; got != watch.Known(3) {
			t.Errorf("scheduled = %v, want 3", got)
		}
		if got := snapshot.Pool("finished").Completed; got != watch.Known[int64](7) {
			t.Errorf("completed = %v, want 7", got)
		}
		if got := snapshot.Pool("closed").Status; got != watch.Draining {
			t.Errorf("status = %v, want draining", got)
		}
		var twinCores []int
		for _, pool := range snapshot.Pools {
			if strings.HasPrefix(pool.Name, "twin@") && len(pool.Workers) == 1 {
				twinCores = append(twinCores, pool.Core.Value)
			}
		}
		if slices.Sort(twinCores); !slices.Equal(twinCores, []int{2, 3}) {
			t.Errorf("the pools whose threads are named alike have the cores %v, want 2 and 3", twinCores)
		}
	})
}

func TestTheFirstSnapshotHasTheOrphansWithTheirStacks(t *testing.T) {
	on(t, everyJDK, func(t jdkTest) {
		h := t.jdk.start(t)
		h.call("Orphans.start")
		snapshot := firstSnapshot(t, h.load())
		for name, want := range map[string]int{
			"read": 1, "timed-read": 1, "monitor": 1, "awaited": 0, "uninterrupted": 0, "stopped": 0,
		} {
			pool := snapshot.Pool(name)
			worker := &pool.Workers[0]
			if pool.Orphans != watch.Known(want) || pool.Suspected || worker.Interrupted != (want == 1) {
				t.Errorf("%s has %v orphans, want %d; its worker is %+v", name, pool.Orphans, want, worker)
			}
			if place := snapshot.StackOf(worker).Brief(); !strings.HasPrefix(place, "Orphans") {
				t.Errorf("the worker of %s is in %q, want its task", name, place)
			}
		}
	})
}

func TestWatchingRunsNoneOfTheApplicationsCode(t *testing.T) {
	on(t, everyJDK, func(t jdkTest) {
		h := t.jdk.start(t)
		h.call("Traps.overrideEverything")
		snapshot := firstSnapshot(t, h.load())
		wantFigures(t, snapshot, map[string]string{
			"trap": "jdk core 2 max 2 ceiling 2 active 2/2 queue 1/∞ cancelled 0 abort",
		})
		h.want("Traps.sprung", "[]")
	})
}

func TestWatchingTakesNoLockOfAPools(t *testing.T) {
	on(t, everyJDK, func(t jdkTest) {
		h := t.jdk.start(t)
		h.call("Traps.holdLocks")
		wantFigures(t, firstSnapshot(t, h.load()), map[string]string{
			"locked": "jdk core 2 max 2 ceiling 2 active 2/2 queue 1/10 cancelled 0 abort",
		})
	})
}

func TestAQueueOfAMillionIsNeitherWalkedNorPurgedNorGivenAWorkerEach(t *testing.T) {
	on(t, everyJDK, func(t jdkTest) {
		h := t.jdk.start(t)
		h.call("Kinds.million")
		p := h.load()
		wantError(t, p.Do(watch.Action{Verb: watch.Purge, Target: "million"}), "a purge of over 10000")
		wantError(t, p.Set(changes("million.core=5000 million.max=5000")...), "over 1000 workers at once")
		pool := sampled(t, p, "million")
		if pool.Queued.Value != 1_000_000 || pool.CancelledInQueue.Value != watch.MostInspected {
			t.Errorf("got %s", figures(&pool.Pool))
		}
	})
}

func TestAWorkerThatLeavesIsNotCountedTwice(t *testing.T) {
	on(t, everyJDK, func(t jdkTest) {
		h := t.jdk.start(t)
		h.call("Churn.start")
		p := h.load()
		for range 20 {
			h.call("Churn.burst")
			completed := sampled(t, p, "churn").Completed.Value
			if begun, _ := strconv.ParseInt(h.call("Churn.begun"), 10, 64); completed > begun {
				t.Fatalf("%d tasks are completed, of %d", completed, begun)
			}
		}
	})
}

func TestWatchingKeepsNoPoolAlive(t *testing.T) {
	on(t, everyJDK, func(t jdkTest) {
		h := t.jdk.start(t)
		h.call("Orders.start")
		p := h.load()
		set(t, p, "orders.core=3 orders.max=3")
		h.call("Orders.drop")
		h.await("Orders.isCollected", "true")
		h.want("Residue.threads", "1")
	})
}
