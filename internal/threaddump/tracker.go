package threaddump

import (
	"cmp"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// A Tracker follows one process from dump to dump.
type Tracker struct {
	// Timeout is how long a Hystrix worker may stay in one read before it is suspected.
	Timeout time.Duration

	first, last watch.Maybe[time.Duration]
	known       map[watch.ThreadRef]sighting
	order       map[string]int // of the groups, by key
}

type sighting struct {
	*Thread
	since time.Duration
}

// Reset is for a dump whose distance from the one before is unknown.
func (t *Tracker) Reset() { *t = Tracker{Timeout: t.Timeout, order: t.order} }

// Add returns the snapshot of a dump that was taken at an instant.
func (t *Tracker) Add(d *Dump, at time.Duration) watch.Snapshot {
	s := watch.Snapshot{At: at, Capabilities: &watch.Capabilities{Stacks: true}, Notice: d.Caveat}
	t.first = cmp.Or(t.first, watch.Known(at))
	slices.SortStableFunc(d.Threads, func(a, b Thread) int { return cmp.Compare(a.ID, b.ID) })
	stacks := numberStacks(d, &s)
	known, members := make(map[watch.ThreadRef]sighting, len(d.Threads)), map[Group][]watch.Thread{}
	for i := range d.Threads {
		each := &d.Threads[i]
		view := t.follow(each, at)
		if view.Stack = stacks[each.Stack]; each.ID == 0 {
			view.ID = anonymous + int64(i)
		} else {
			known[view.ThreadRef] = sighting{each, view.Since}
		}
		members[each.Group] = append(members[each.Group], view)
	}
	s.Callers = members[Group{}]
	delete(members, Group{})
	s.Pools = t.pools(members, at)
	s.Locks = contendedLocks(d)
	s.Resources = s.Locks
	t.known, t.last = known, watch.Known(at)
	return s
}

// anonymous is above the IDs that a runtime gives.
const anonymous = 1 << 50

func (t *Tracker) follow(now *Thread, at time.Duration) watch.Thread {
	view := watch.Thread{
		ThreadRef: watch.ThreadRef{ID: now.ID, Name: now.Name}, State: now.State, Detail: now.Detail, Deaf: now.Deaf,
		Reason: now.Reason, Since: at - now.For,
	}
	if before, seen := t.known[view.ThreadRef]; seen {
		if stayed(before.Thread, now) {
			view.Since = min(view.Since, before.since)
		}
		if used := now.CPU.Value - before.CPU.Value; now.CPU.Known && before.CPU.Known && used >= 0 && at > t.last.Value {
			view.CPU = watch.Known(float32(used) / float32(at-t.last.Value))
		}
	}
	if view.Started = view.Since; now.State == watch.Blocked && !now.Timed {
		view.WaitsFor = now.Detail
	}
	if now.Group.Kind == watch.HystrixKind && now.State == watch.Reading && at-view.Since > t.Timeout {
		view.Orphaned = watch.Known(view.Since + t.Timeout)
	}
	return view
}

// stayed reports whether a thread is in the same place as before. The same stack is not
// enough for one that has woken since: it may be on its next request. A blocked thread
// wakes to try its lock, so that says nothing.
func stayed(before, now *Thread) bool {
	woke := now.CPU != before.CPU || now.Wakes != before.Wakes
	return before.State == now.State && slices.Equal(before.Stack.Frames, now.Stack.Frames) &&
		(!woke || now.State == watch.Running || now.State == watch.Blocked)
}

// numberStacks fills the snapshot's, with those of busy threads first.
func numberStacks(d *Dump, s *watch.Snapshot) map[*watch.Stack]int {
	var order []*Thread
	numbers := map[*watch.Stack]int{}
	for i := range d.Threads {
		if each := &d.Threads[i]; numbers[each.Stack] == 0 {
			order = append(order, each)
		}
		numbers[d.Threads[i].Stack]++
	}
	slices.SortStableFunc(order, func(a, b *Thread) int {
		return cmp.Or(trueFirst(a.State != watch.Idle, b.State != watch.Idle), numbers[b.Stack]-numbers[a.Stack])
	})
	for i, each := range order {
		s.Stacks, numbers[each.Stack] = append(s.Stacks, *each.Stack), i+1
	}
	return numbers
}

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

func contendedLocks(d *Dump) (locks []watch.Resource) {
	places := map[string]int{}
	for i := range d.Threads {
		if each := &d.Threads[i]; each.State == watch.Blocked && places[each.Detail] == 0 && each.Detail != UnknownLock {
			locks = append(locks, watch.Resource{Name: each.Detail})
			places[each.Detail] = len(locks)
		}
	}
	for i := range d.Threads {
		for _, held := range d.Threads[i].Holds {
			if place := places[held]; place > 0 && locks[place-1].Holders == nil {
				locks[place-1].Holders = []int64{d.Threads[i].ID}
			}
		}
	}
	return locks
}

// UnknownLock is the Detail of a blocked thread whose dump does not say which lock.
const UnknownLock = "a lock"
