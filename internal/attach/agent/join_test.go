package agent

import (
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/probe"
)

var firstWorker = watch.ThreadRef{ID: 1, Name: "orders-1"}

func executor(identity string, workers ...sampledWorker) sampledPool {
	return sampledPool{
		Pool:      watch.Pool{Name: "orders", Kind: watch.JDKKind},
		Identity:  identity,
		KeepAlive: watch.Known(time.Minute),
		Threads:   workers,
	}
}

// dumpOf returns a dump, taken at 0, of one pool.
func dumpOf(workers ...watch.Thread) watch.Snapshot {
	return watch.Snapshot{Pools: []watch.Pool{{Name: "orders", Workers: workers}}}
}

// joined returns the last snapshot of a watch that has one dump, and samples of one worker that are a gap apart.
func joined(dumped watch.Snapshot, gap time.Duration, states ...sampledWorker) watch.Snapshot {
	j := newJoiner(probe.NewSchedule(time.Second))
	for i, worker := range states {
		worker.ThreadRef = firstWorker
		j.addSample([]sampledPool{executor("a", worker)}, time.Duration(i)*gap)
		if i == 0 {
			j.addDump(dumped)
		}
	}
	return j.snapshot()
}

var (
	idle        = sampledWorker{}
	busy        = sampledWorker{Busy: true}
	flagged     = sampledWorker{Busy: true, Interrupted: true}
	nextBusy    = sampledWorker{Busy: true, Completed: 1}
	nextFlagged = sampledWorker{Busy: true, Interrupted: true, Completed: 1}
	reading     = watch.Thread{ThreadRef: firstWorker, State: watch.Reading, Stack: 1}
)

func TestAnOrphanHasItsFlagInTwoSamplesOfOneTask(t *testing.T) {
	for name, c := range map[string]struct {
		gap     time.Duration
		samples []sampledWorker
		orphans int
	}{
		"twice":                  {time.Second, []sampledWorker{flagged, flagged}, 1},
		"once":                   {time.Second, []sampledWorker{busy, flagged}, 0},
		"in two tasks":           {time.Second, []sampledWorker{flagged, nextFlagged}, 0},
		"cleared in between":     {time.Second, []sampledWorker{flagged, busy, flagged}, 0},
		"cleared afterwards":     {time.Second, []sampledWorker{flagged, flagged, busy}, 0},
		"in samples too close":   {5 * time.Millisecond, []sampledWorker{flagged, flagged}, 0},
		"in a task that is over": {time.Second, []sampledWorker{flagged, flagged, idle}, 0},
	} {
		pool := joined(dumpOf(reading), c.gap, c.samples...).Pools[0]
		if pool.Orphans != watch.Known(c.orphans) || pool.Workers[0].Interrupted != (c.orphans == 1) || pool.Suspected {
			t.Errorf("flagged %s: got %v orphans, want %d, in %+v", name, pool.Orphans, c.orphans, pool.Workers)
		}
	}
}

func TestAWorkerKeepsOnlyWhatIsStillTrueOfItsDump(t *testing.T) {
	for name, c := range map[string]struct {
		samples []sampledWorker
		state   watch.State
		stack   int
	}{
		"in the dumped task":        {[]sampledWorker{flagged, flagged}, watch.Reading, 1},
		"idle since":                {[]sampledWorker{busy, idle}, watch.Idle, 0},
		"an orphan of a later task": {[]sampledWorker{busy, nextFlagged, nextFlagged}, watch.Running, 0},
	} {
		worker := joined(dumpOf(reading), time.Second, c.samples...).Pools[0].Workers[0]
		if worker.State != c.state || worker.Stack != c.stack {
			t.Errorf("%s: got %+v, want %s with stack %d", name, worker, c.state, c.stack)
		}
	}
}

func TestASuspicionStaysUntilItsTaskEndsOrIsProved(t *testing.T) {
	suspect := reading
	suspect.Orphaned = watch.Known(time.Duration(0))
	for name, c := range map[string]struct {
		samples   []sampledWorker
		orphans   int
		suspected bool
	}{
		"the same task": {[]sampledWorker{busy, busy}, 1, true},
		"the next task": {[]sampledWorker{busy, nextBusy}, 0, false},
		"a flag":        {[]sampledWorker{flagged, flagged}, 1, false},
	} {
		pool := joined(dumpOf(suspect), time.Second, c.samples...).Pools[0]
		if pool.Orphans.Value != c.orphans || pool.Suspected != c.suspected {
			t.Errorf("%s: got %v orphans, suspected %t", name, pool.Orphans, pool.Suspected)
		}
	}
}

func TestTheCountOfCompletedTasksNeverStepsBack(t *testing.T) {
	j := newJoiner(probe.NewSchedule(time.Second))
	for _, c := range []struct {
		read watch.Maybe[int64]
		want int64
	}{
		{watch.Known[int64](90), 90},
		{watch.Known[int64](40), 90},
		{watch.Maybe[int64]{}, 90},
		{watch.Known[int64](95), 95},
	} {
		pool := executor("a")
		pool.Completed = c.read
		j.addSample([]sampledPool{pool}, 0)
		if got := j.snapshot().Pools[0].Completed; got != watch.Known(c.want) {
			t.Errorf("after reading %v, completed is %v, want %d", c.read, got, c.want)
		}
	}
}

func TestADumpedPoolKeepsOnlyTheThreadsOfNoSampledPool(t *testing.T) {
	ended := watch.ThreadRef{ID: 2, Name: "orders-2"}
	stranger := watch.ThreadRef{ID: 3, Name: "orders-3"}
	j := newJoiner(probe.NewSchedule(time.Second))
	j.addSample([]sampledPool{executor("a", sampledWorker{ThreadRef: firstWorker}, sampledWorker{ThreadRef: ended})}, 0)
	j.addDump(dumpOf(reading, watch.Thread{ThreadRef: ended}, watch.Thread{ThreadRef: stranger}))
	j.addSample([]sampledPool{executor("a", sampledWorker{ThreadRef: firstWorker})}, time.Second)
	snapshot := j.snapshot()
	others := snapshot.Pool("orders (others)")
	if len(snapshot.Pools) != 2 || others == nil || len(others.Workers) != 1 || others.Workers[0].ID != stranger.ID {
		t.Errorf("got the pools %+v", snapshot.Pools)
	}
}
