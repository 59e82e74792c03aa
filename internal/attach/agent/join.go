package agent

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/threaddump"
)

// A joiner makes the snapshots of one watch. Each has the pools of the latest sample, whose workers have the states
// and stacks of the latest dump, and the rest of that dump as it is.
type joiner struct {
	schedule *probe.Schedule

	pools     []sampledPool
	sampledAt time.Duration
	tasks     tasksByWorker
	// completed has each pool's highest count, by identity. The agent's sum misses a worker that is leaving.
	completed map[string]watch.Maybe[int64]

	dumped watch.Snapshot
	// claimed has the ID of each thread that has been seen in a sampled pool since the dump, even if it has ended.
	claimed map[int64]bool
}

func newJoiner(schedule *probe.Schedule) *joiner {
	return &joiner{schedule: schedule, claimed: map[int64]bool{}}
}

func (j *joiner) addSample(pools []sampledPool, at time.Duration) {
	j.pools = pools
	j.sampledAt = at
	j.tasks = j.tasks.next(pools, at)
	completed := make(map[string]watch.Maybe[int64], len(pools))
	for i := range pools {
		highest := j.completed[pools[i].Identity]
		if count := pools[i].Completed; count.Known && count.Value >= highest.Value {
			highest = count
		}
		completed[pools[i].Identity] = highest
	}
	j.completed = completed
	j.claimWorkers()
}

func (j *joiner) addDump(dumped watch.Snapshot) {
	j.dumped = dumped
	clear(j.claimed)
	j.claimWorkers()
}

func (j *joiner) claimWorkers() {
	for i := range j.pools {
		for _, worker := range j.pools[i].Threads {
			j.claimed[worker.ID] = true
		}
	}
}

func (j *joiner) snapshot() watch.Snapshot {
	snapshot := threaddump.Aged(j.dumped, max(j.sampledAt, j.dumped.At))
	dumpedThreads := map[int64]watch.Thread{}
	for _, thread := range snapshot.Threads() {
		dumpedThreads[thread.ID] = *thread
	}
	var pools []watch.Pool
	for i := range j.pools {
		pools = append(pools, j.join(&j.pools[i], dumpedThreads, snapshot.At))
	}
	for _, dumpedPool := range snapshot.Pools {
		if rest, remains := j.unclaimedPart(dumpedPool); remains {
			pools = append(pools, rest)
		}
	}
	sortAsDumped(pools, snapshot.Pools)
	snapshot.Pools = pools
	snapshot.Callers = slices.DeleteFunc(snapshot.Callers, j.isClaimed)
	snapshot.Capabilities = &watch.Capabilities{Stacks: true, Settings: true}
	if notice := j.schedule.Notice(); notice != "" {
		age := watch.Brief(snapshot.DumpAge.Truncate(time.Second))
		probe.AddNotice(&snapshot, fmt.Sprintf("The stacks are as they were %s ago. %s", age, notice))
	}
	return snapshot
}

func (j *joiner) isClaimed(thread watch.Thread) bool { return j.claimed[thread.ID] }

// join returns a sampled pool with its workers, and the counts that follow from them.
func (j *joiner) join(sampled *sampledPool, dumpedThreads map[int64]watch.Thread, now time.Duration) watch.Pool {
	pool := sampled.Pool
	pool.Completed = j.completed[sampled.Identity]
	for _, worker := range sampled.Threads {
		thread, wasDumped := dumpedThreads[worker.ID]
		switch {
		case sampled.isExecutor():
			pool.Workers = append(pool.Workers, j.executorWorker(worker, thread, now))
		case wasDumped:
			pool.Workers = append(pool.Workers, thread)
		}
	}
	slices.SortFunc(pool.Workers, func(a, b watch.Thread) int { return cmp.Compare(a.ID, b.ID) })
	active, orphans := countWorkers(pool.Workers)
	pool.Active = cmp.Or(pool.Active, watch.Known(active))
	if sampled.isExecutor() {
		pool.Size = watch.Known(max(pool.Size.Value, active)) // the workers are read after the size
		pool.Orphans = watch.Known(orphans)
		pool.Suspected = slices.ContainsFunc(pool.Workers, isOnlySuspected)
	}
	return pool
}

// executorWorker brings a dumped thread up to date. dumped is zero if the worker is younger than the dump.
func (j *joiner) executorWorker(worker sampledWorker, dumped watch.Thread, now time.Duration) watch.Thread {
	task, isBusy := j.tasks[worker.ID]
	wasBusy := dumped.State != "" && dumped.State != watch.Idle
	isDumpedTask := task.firstSeen <= j.dumped.At
	thread := dumped
	switch {
	case !isBusy && dumped.State == watch.Idle:
	case !isBusy:
		thread = watch.Thread{State: watch.Idle, Since: now}
	case !wasBusy, task.isOrphan && !isDumpedTask: // an orphan is never shown with another task's stack
		thread = watch.Thread{State: watch.Running, Since: now, Started: task.firstSeen}
	case isDumpedTask:
		thread.Started = min(thread.Started, task.firstSeen)
	default: // the dump still shows what such tasks do, but not that this one is stuck
		thread.Since = now
		thread.Started = task.firstSeen
		thread.Orphaned = watch.Maybe[time.Duration]{}
		thread.WaitsFor = ""
	}
	thread.ThreadRef = worker.ThreadRef
	if task.isOrphan {
		thread.Interrupted = true
		thread.Orphaned = task.interruptedSince
	}
	return thread
}

// unclaimedPart returns a dumped pool without the threads of the sampled pools, and whether any thread remains.
func (j *joiner) unclaimedPart(pool watch.Pool) (_ watch.Pool, remains bool) {
	pool.Workers = slices.DeleteFunc(slices.Clone(pool.Workers), j.isClaimed)
	active, orphans := countWorkers(pool.Workers)
	pool.Size.Value = len(pool.Workers)
	pool.Active.Value = active
	pool.Orphans.Value = orphans
	if _, err := findPool(j.pools, pool.Name); err == nil {
		pool.Name += " (others)"
	}
	return pool, len(pool.Workers) > 0
}

func countWorkers(workers []watch.Thread) (active, orphans int) {
	for i := range workers {
		if workers[i].State != watch.Idle {
			active++
		}
		if workers[i].Orphaned.Known {
			orphans++
		}
	}
	return active, orphans
}

func isOnlySuspected(worker watch.Thread) bool { return worker.Orphaned.Known && !worker.Interrupted }

// sortAsDumped puts each pool where the dump has its workers, so that rows hold still. The other pools come last.
func sortAsDumped(pools, dumped []watch.Pool) {
	ranks := map[int64]int{}
	for rank := range dumped {
		for _, worker := range dumped[rank].Workers {
			ranks[worker.ID] = rank
		}
	}
	rankOf := func(pool watch.Pool) int {
		for i := range pool.Workers {
			if rank, found := ranks[pool.Workers[i].ID]; found {
				return rank
			}
		}
		return len(dumped)
	}
	slices.SortStableFunc(pools, func(a, b watch.Pool) int { return rankOf(a) - rankOf(b) })
}
