package scheduler

import "time"

// An Alarm is what a timer does when it is due. It must not park.
type Alarm interface{ Ring() }

// AlarmFunc makes an Alarm of a function.
type AlarmFunc func()

// Ring calls f.
func (f AlarmFunc) Ring() { f() }

// A Timer rings once each time it is set. It is a plain value so that its owner
// can embed it; it must not be copied or altered while it is set.
type Timer struct {
	Alarm Alarm
	// Rank orders the timers of one instant, lowest first. Equal ranks ring in
	// the order in which they were set.
	Rank int
	// Daemon timers do not keep a clock from being Idle.
	Daemon bool

	sequence uint64
	position int // in the timerQueue, from 1; 0 when unset
}

// timerQueue holds the timers that are set, soonest first.
type timerQueue struct {
	heap       timerHeap
	sequence   uint64
	nonDaemons int
}

func (q *timerQueue) set(t *Timer, due time.Duration) {
	q.remove(t)
	if due == Forever {
		return
	}
	q.sequence++
	t.sequence = q.sequence
	q.heap = append(q.heap, queuedTimer{})
	q.heap.fill(len(q.heap)-1, queuedTimer{due, t})
	if !t.Daemon {
		q.nonDaemons++
	}
}

func (q *timerQueue) remove(t *Timer) {
	if t.position == 0 {
		return
	}
	hole := t.position - 1
	t.position = 0
	last := len(q.heap) - 1
	moved := q.heap[last]
	q.heap[last] = queuedTimer{}
	q.heap = q.heap[:last]
	if hole != last {
		q.heap.fill(hole, moved)
	}
	if !t.Daemon {
		q.nonDaemons--
	}
}

// nextDue is Forever when no timer is set.
func (q *timerQueue) nextDue() time.Duration {
	if len(q.heap) == 0 {
		return Forever
	}
	return q.heap[0].due
}

func (q *timerQueue) pop() Alarm {
	t := q.heap[0].timer
	q.remove(t)
	return t.Alarm
}

// A timerHeap is a binary heap with the soonest timer first. It is no container/heap, whose calls through an interface
// cost more than its work.
type timerHeap []queuedTimer

// A queuedTimer has its due time beside it, so that most comparisons stay within the heap's own memory.
type queuedTimer struct {
	due   time.Duration
	timer *Timer
}

func (a queuedTimer) ringsBefore(b queuedTimer) bool {
	switch {
	case a.due != b.due:
		return a.due < b.due
	case a.timer.Rank != b.timer.Rank:
		return a.timer.Rank < b.timer.Rank
	default:
		return a.timer.sequence < b.timer.sequence
	}
}

// fill moves a hole in the heap up or down to where entry belongs, and puts entry there.
func (h timerHeap) fill(hole int, entry queuedTimer) {
	for hole > 0 {
		parent := (hole - 1) / 2
		if !entry.ringsBefore(h[parent]) {
			break
		}
		h.put(hole, h[parent])
		hole = parent
	}
	for child := 2*hole + 1; child < len(h); child = 2*hole + 1 {
		if child+1 < len(h) && h[child+1].ringsBefore(h[child]) {
			child++
		}
		if !h[child].ringsBefore(entry) {
			break
		}
		h.put(hole, h[child])
		hole = child
	}
	h.put(hole, entry)
}

func (h timerHeap) put(index int, entry queuedTimer) {
	h[index] = entry
	entry.timer.position = index + 1
}
