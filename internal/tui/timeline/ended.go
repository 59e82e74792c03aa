package timeline

import (
	"cmp"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// Ended is the state of a thread that has ended but still has a row.
const Ended watch.State = "ended"

// maxEnded is how many of a pool's ended threads keep their lanes: those that began last.
const maxEnded = 100

// join makes a thread a member of a pool, so that its lane can stay when it has ended.
func (h *History) join(pool string, thread watch.ThreadRef, now time.Duration) *threadHistory {
	t := h.thread(thread.ID, now)
	if !t.member {
		t.member = true
		t.ref = thread
		members := &h.pool(pool).members
		*members = append(*members, t)
	}
	return t
}

// noteLiving records that a pool's workers are alive at the snapshot's instant.
func (h *History) noteLiving(pool *watch.Pool, now time.Duration) {
	for i := range pool.Workers {
		worker := &pool.Workers[i]
		t := h.join(pool.Name, worker.ThreadRef, now)
		t.listedIn = h.snapshots
		if worker.State == watch.Blocked {
			t.noteBlocked(worker.Since, now)
		}
		if worker.State == watch.Idle {
			t.endGap(worker.Since)
		}
	}
}

// hasEnded reports whether a member is missing from the latest snapshot, and not merely newer than that snapshot.
func (h *History) hasEnded(t *threadHistory, now time.Duration) bool {
	last := t.lastWork()
	return t.listedIn != h.snapshots && t.lastSeen <= now && (last == nil || last.Ended.Known)
}

// endedThreads returns the latest threads of a pool that have ended since an instant, oldest first.
func (h *History) endedThreads(pool string, since, now time.Duration) (ended []watch.Thread) {
	for _, t := range slices.Backward(h.pool(pool).members) {
		if len(ended) < maxEnded && t.lastSeen >= since && h.hasEnded(t, now) {
			ended = append(ended, watch.Thread{ThreadRef: t.ref, State: Ended, Since: t.lastSeen})
		}
	}
	slices.Reverse(ended)
	return ended
}

// forgetEnded drops the members of a pool that ended too long ago, or beyond maxEnded.
func (h *History) forgetEnded(p *poolHistory, now time.Duration) {
	kept := 0
	for _, t := range slices.Backward(p.members) {
		if t.listedIn != h.snapshots && t.lastSeen <= now {
			kept++
			t.member = kept <= maxEnded && t.lastSeen >= now-retention
		}
	}
	p.members = slices.DeleteFunc(p.members, func(t *threadHistory) bool { return !t.member })
}

// withEnded adds the threads that have ended to a pool's living threads. While the source runs, only the lanes that
// are in sight stay, and in a large pool those come after the living.
func (t *Timeline) withEnded(p *watch.Pool, living []watch.Thread) []watch.Thread {
	s := t.snapshot
	if p == nil || !s.Has().Calls || len(living) > maxThreadRows {
		return living
	}
	var since time.Duration
	if s.Ending == nil && t.crowded {
		since = t.lane.start()
	}
	ended := t.endedThreads(p.Name, since, s.At)
	if len(ended) == 0 {
		return living
	}
	all := slices.Concat(living, ended[max(len(living)+len(ended)-maxThreadRows, 0):])
	if s.Ending != nil || len(all) <= maxUnfolded {
		slices.SortStableFunc(all, func(a, b watch.Thread) int { return cmp.Compare(a.ID, b.ID) })
	}
	return all
}
