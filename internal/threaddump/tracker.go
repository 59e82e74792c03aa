package threaddump

import (
	"cmp"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// A Tracker follows one process from dump to dump, and so learns how long each thread has been in
// one place. The zero value is ready to use. A Tracker is not safe for concurrent use.
type Tracker struct {
	// Timeout is how long a Hystrix worker may stay in one read before it is suspected of being an orphan.
	Timeout time.Duration

	// firstAt and lastAt are the instants of the first dump and of the latest.
	firstAt watch.Maybe[time.Duration]
	lastAt  time.Duration
	// previous has the threads of the latest dump that have an ID.
	previous map[watch.ThreadRef]trackedThread
	// counts has how many threads had each stack of the latest dump, by the stack's key.
	counts map[string]stackCount
	// poolRanks has the position of each group's key in the latest snapshot, from 1.
	poolRanks map[string]int
}

// A trackedThread is a thread, and the instant since when it has been in its state.
type trackedThread struct {
	*Thread
	since time.Duration
	spell runningSpell
}

// firstAnonymousID numbers the threads that have no ID. It is above any ID that a runtime gives.
const firstAnonymousID = 1 << 50

// idInSnapshot returns the ID of the dump's thread at an index, or makes one up for a thread that has none.
func idInSnapshot(dump *Dump, index int) int64 {
	return cmp.Or(dump.Threads[index].ID, firstAnonymousID+int64(index))
}

// Reset forgets the earlier dumps, but keeps the order of the pools. Call it before adding a dump
// that is of another process, or whose distance from the previous dump is unknown.
func (t *Tracker) Reset() { *t = Tracker{Timeout: t.Timeout, poolRanks: t.poolRanks} }

// Add returns the snapshot of a dump that was taken at an instant. It sorts the dump's threads by ID
// and keeps them, so the caller must not change them afterwards.
func (t *Tracker) Add(dump *Dump, at time.Duration) watch.Snapshot {
	if !t.firstAt.Known {
		t.firstAt = watch.Known(at)
	}
	slices.SortStableFunc(dump.Threads, func(a, b Thread) int { return cmp.Compare(a.ID, b.ID) })
	stacks, stackNumbers := rankStacks(dump)
	t.addGrowth(stacks, dump, stackNumbers, at)

	tracked := make(map[watch.ThreadRef]trackedThread, len(dump.Threads))
	members := map[Group][]watch.Thread{}
	for i := range dump.Threads {
		thread := &dump.Threads[i]
		view := t.viewOf(thread, at)
		view.Stack = stackNumbers[thread.Stack]
		spell := t.previous[view.ThreadRef].spell.extend(thread, at)
		view.Burn = spell.burn(thread, at, dump.Uptime)
		view.ID = idInSnapshot(dump, i)
		if thread.ID != 0 {
			tracked[view.ThreadRef] = trackedThread{thread, view.Since, spell}
		}
		members[thread.Group] = append(members[thread.Group], view)
	}
	t.previous = tracked
	t.lastAt = at

	callers := members[Group{}]
	delete(members, Group{})
	locks := contendedLocks(dump)
	return watch.Snapshot{
		At:           at,
		Tracked:      at - t.firstAt.Value,
		Capabilities: &watch.Capabilities{Stacks: true},
		Pools:        t.pools(members, at),
		Callers:      callers,
		Resources:    locks,
		Locks:        locks,
		Stacks:       stacks,
		Notice:       dump.Caveat,
	}
}

// viewOf describes a thread, with what its state in the previous dump adds.
func (t *Tracker) viewOf(thread *Thread, at time.Duration) watch.Thread {
	view := watch.Thread{
		ThreadRef: watch.ThreadRef{ID: thread.ID, Name: thread.Name},
		State:     thread.State,
		Reason:    thread.Reason,
		Detail:    thread.Detail,
		Deaf:      thread.Deaf,
		Since:     at - thread.InStateFor,
		Traits:    thread.Traits,
	}
	if before, seen := t.previous[view.ThreadRef]; seen {
		view.CPU = coresUsed(before.Thread, thread, at-t.lastAt)
		if stayedInPlace(before.Thread, thread) {
			view.Since = min(view.Since, before.since)
		}
	}
	view.Started = view.Since
	if thread.State == watch.Blocked && !thread.HasTimeout {
		view.WaitsFor = thread.Detail
	}
	if thread.Group.Kind == watch.HystrixKind && thread.State == watch.Reading && at-view.Since > t.Timeout {
		view.Orphaned = watch.Known(view.Since + t.Timeout)
	}
	return view
}

// coresUsed returns a thread's use of the processor between two dumps.
func coresUsed(before, now *Thread, elapsed time.Duration) watch.Maybe[float32] {
	used := now.CPU.Value - before.CPU.Value
	if !before.CPU.Known || !now.CPU.Known || used < 0 || elapsed <= 0 {
		return watch.Maybe[float32]{}
	}
	return watch.Known(float32(used) / float32(elapsed))
}

// stayedInPlace reports whether a thread has been in one place between two dumps. The same stack is not
// enough for a thread that has woken meanwhile, because it may be on its next request. A blocked
// thread wakes to try its lock, and a running thread is awake, so for those the stack decides.
func stayedInPlace(before, now *Thread) bool {
	if before.State != now.State || !slices.Equal(before.Stack.Frames, now.Stack.Frames) {
		return false
	}
	woke := now.CPU != before.CPU || now.WaitCount != before.WaitCount || now.Arguments != before.Arguments
	return !woke || now.State == watch.Running || now.State == watch.Blocked
}

// rankStacks returns each different stack in the order of watch.Snapshot.Stacks, and its number from 1.
func rankStacks(dump *Dump) (stacks []watch.Stack, numbers map[*watch.Stack]int) {
	var examples []*Thread // the first thread that has each stack
	counts := map[*watch.Stack]int{}
	for i := range dump.Threads {
		thread := &dump.Threads[i]
		if counts[thread.Stack] == 0 {
			examples = append(examples, thread)
		}
		counts[thread.Stack]++
	}
	slices.SortStableFunc(examples, func(a, b *Thread) int {
		return cmp.Or(
			trueFirst(a.State != watch.Idle, b.State != watch.Idle),
			cmp.Compare(counts[b.Stack], counts[a.Stack]),
		)
	})
	numbers = make(map[*watch.Stack]int, len(examples))
	for _, thread := range examples {
		stacks = append(stacks, *thread.Stack)
		numbers[thread.Stack] = len(stacks)
	}
	return stacks, numbers
}

// trueFirst is a comparison that sorts true before false.
func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	default:
		return 1
	}
}

// contendedLocks returns the locks that threads are blocked on, each with its holder if the dump names one.
func contendedLocks(dump *Dump) []watch.Resource {
	var locks []watch.Resource
	indexes := map[string]int{}
	for i := range dump.Threads {
		name := dump.Threads[i].BlockedOn
		if _, listed := indexes[name]; !listed && name != "" {
			indexes[name] = len(locks)
			locks = append(locks, watch.Resource{Name: name})
		}
	}
	for i := range dump.Threads {
		thread := &dump.Threads[i]
		for _, name := range thread.HeldLocks {
			if index, contended := indexes[name]; contended && locks[index].Holders == nil {
				locks[index].Holders = []int64{idInSnapshot(dump, i)}
			}
		}
	}
	return locks
}
