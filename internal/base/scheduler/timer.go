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

// timerQueue holds the timers that are set, in a binary heap with the soonest first. It is not a container/heap, whose
// calls through an interface took a tenth of a simulation's time.
type timerQueue struct {
	heap       []queuedTimer
	sequence   uint64
	nonDaemons int
}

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

func (q *timerQueue) set(t *Timer, due time.Duration) {
	q.remove(t)
	if due == Forever {
		return
	}
	q.sequence++
	t.sequence = q.sequence
	q.heap = append(q.heap, queuedTimer{})
	q.fill(len(q.heap)-1, queuedTimer{due, t})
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
		q.fill(hole, moved)
	}
	if !t.Daemon {
		q.nonDaemons--
	}
}

// fill moves a hole in the heap up or down to where entry belongs, and puts entry there.
func (q *timerQueue) fill(hole int, entry queuedTimer) {
	for hole > 0 {
		parent := (hole - 1) / 2
		if !entry.ringsBefore(q.heap[parent]) {
			break
		}
		q.put(hole, q.heap[parent])
		hole = parent
	}
	for child := 2*hole + 1; child < len(q.heap); child = 2*hole + 1 {
		if child+1 < len(q.heap) && q.heap[child+1].ringsBefore(q.heap[child]) {
			child++
		}
		if !q.heap[child].ringsBefore(entry) {
			break
		}
		q.put(hole, q.heap[child])
		hole = child
	}
	q.put(hole, entry)
}

func (q *timerQueue) put(index int, entry queuedTimer) {
	q.heap[index] = entry
	entry.timer.position = index + 1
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
