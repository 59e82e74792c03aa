package timeline

import (
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/mark"
)

// A wait is a time for which a thread waited for another call, a slot, a lock or a backend's answer.
type wait struct {
	from time.Duration
	to   watch.Maybe[time.Duration]
}

func (t *threadHistory) isWaiting() bool {
	return len(t.waits) > 0 && !t.waits[len(t.waits)-1].to.Known
}

func (t *threadHistory) beginWait(at time.Duration) {
	if !t.isWaiting() {
		t.waits = appendToLane(t.waits, wait{from: at})
	}
}

func (t *threadHistory) endWait(at time.Duration) {
	if !t.isWaiting() {
		return
	}
	last := len(t.waits) - 1
	t.waits[last].to = watch.Known(at)
	if t.waits[last].from == at {
		t.waits = t.waits[:last]
	}
}

// followWaits begins or ends a wait of the thread on which an event happened.
func (t *threadHistory) followWaits(e *watch.Event) {
	switch e.Kind {
	case watch.Called:
		if t.awaited == nil {
			t.awaited = map[int64]bool{}
		}
		t.awaited[e.Call] = true
		t.beginWait(e.At)
	case watch.Sent:
		t.beginWait(e.At)
	case watch.Returned:
		delete(t.awaited, e.Call)
		if len(t.awaited) == 0 {
			t.endWait(e.At)
		} else {
			t.beginWait(e.At)
		}
	case watch.Received, watch.WorkStarted, watch.WorkEnded, watch.FallbackStarted:
		delete(t.awaited, e.Call) // the thread does this call's work itself
		t.endWait(e.At)
	default:
	}
}

// noteBlocked records a wait for a lock. No event tells when such a wait ends, so it lasts as long as it is seen.
func (t *threadHistory) noteBlocked(since, now time.Duration) {
	if last := len(t.waits) - 1; last >= 0 && t.waits[last].from >= since {
		if t.waits[last].from == since && !t.isWaiting() {
			t.waits[last].to = watch.Known(now)
		}
		return
	}
	t.waits = appendToLane(t.waits, wait{since, watch.Known(now)})
}

// markWaits lowers the bar of each cell in which the work of calls mostly waited.
func (l *lane) markWaits(calls []*watch.Call, waits []wait) {
	first := len(waits)
	for first > 0 && l.orNow(waits[first-1].to) >= l.start() {
		first--
	}
	if waits = waits[first:]; len(waits) == 0 {
		return
	}
	l.busy, l.waited = zeroed(l.busy, l.width), zeroed(l.waited, l.width)
	for _, c := range calls {
		l.addTime(l.busy, c.Started.Value, l.orNow(c.Ended))
	}
	for _, w := range waits {
		l.addTime(l.waited, w.from, l.orNow(w.to))
	}
	if l.x(l.now) > 0 && l.x(l.now) < l.width && l.now%l.cell == 0 && !waits[len(waits)-1].to.Known {
		l.waited[l.x(l.now)] = l.cell // the cell has only just begun
	}
	for x, m := range l.marks {
		switch {
		case 2*l.waited[x] <= l.busy[x]:
		case m == mark.Working:
			l.marks[x] = mark.Waiting
		case m == mark.WorkingAlt:
			l.marks[x] = mark.WaitingAlt
		}
	}
	for _, w := range waits {
		l.markLongWait(w.from, l.orNow(w.to))
	}
}

// markLongWait raises the cells of a wait from the instant at which the wait became long.
func (l *lane) markLongWait(from, to time.Duration) {
	from += mark.LongWaitAfter
	if to <= from {
		return
	}
	last := l.x(to)
	if to < l.now {
		last = max(last-1, l.x(from))
	}
	for x := max(l.x(from), 0); x <= min(last, l.width-1); x++ {
		if l.marks[x] == mark.Waiting || l.marks[x] == mark.WaitingAlt {
			l.marks[x] = mark.LongWait
		}
	}
}

// addTime adds to each cell the part of the time between two instants that the cell covers.
func (l *lane) addTime(cells []time.Duration, from, to time.Duration) {
	for x := max(l.x(from), 0); x <= min(l.x(to), l.width-1); x++ {
		cellStart := l.start() + time.Duration(x)*l.cell
		cells[x] += min(to, cellStart+l.cell) - max(from, cellStart)
	}
}

func (l *lane) orNow(instant watch.Maybe[time.Duration]) time.Duration {
	if instant.Known {
		return instant.Value
	}
	return l.now
}

// zeroed returns count zeros, in the memory of items if that is large enough.
func zeroed[T any](items []T, count int) []T {
	items = slices.Grow(items[:0], count)[:count]
	clear(items)
	return items
}
