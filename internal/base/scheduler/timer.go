package scheduler

import (
	"container/heap"
	"time"
)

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

	due      time.Duration
	sequence uint64
	position int // in the timerQueue, from 1; 0 when unset
}

// timerQueue holds the timers that are set, soonest first.
type timerQueue struct {
	timers     timerHeap
	sequence   uint64
	nonDaemons int
}

func (q *timerQueue) set(t *Timer, due time.Duration) {
	q.remove(t)
	if due == Forever {
		return
	}
	q.sequence++
	t.due = due
	t.sequence = q.sequence
	heap.Push(&q.timers, t)
	if !t.Daemon {
		q.nonDaemons++
	}
}

func (q *timerQueue) remove(t *Timer) {
	if t.position == 0 {
		return
	}
	heap.Remove(&q.timers, t.position-1)
	if !t.Daemon {
		q.nonDaemons--
	}
}

// nextDue is Forever when no timer is set.
func (q *timerQueue) nextDue() time.Duration {
	if len(q.timers) == 0 {
		return Forever
	}
	return q.timers[0].due
}

func (q *timerQueue) pop() Alarm {
	t := q.timers[0]
	q.remove(t)
	return t.Alarm
}

type timerHeap []*Timer

func (h *timerHeap) Len() int { return len(*h) }

func (h *timerHeap) Less(i, j int) bool {
	a := (*h)[i]
	b := (*h)[j]
	switch {
	case a.due != b.due:
		return a.due < b.due
	case a.Rank != b.Rank:
		return a.Rank < b.Rank
	default:
		return a.sequence < b.sequence
	}
}

func (h *timerHeap) Swap(i, j int) {
	timers := *h
	timers[i], timers[j] = timers[j], timers[i]
	timers[i].position = i + 1
	timers[j].position = j + 1
}

func (h *timerHeap) Push(x any) {
	t := x.(*Timer)
	*h = append(*h, t)
	t.position = len(*h)
}

func (h *timerHeap) Pop() any {
	last := len(*h) - 1
	t := (*h)[last]
	(*h)[last] = nil
	*h = (*h)[:last]
	t.position = 0
	return t
}
