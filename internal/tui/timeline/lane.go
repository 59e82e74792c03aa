package timeline

import (
	"slices"
	"strconv"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/series"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// Ended is the state of a thread that has ended but still has a row.
const Ended watch.State = "ended"

// A lane is one row's marks.
type lane struct {
	scale
	marks []mark
	// note is written after the marks, if there is room.
	note string
}

// reset empties the lane, for the next row.
func (l *lane) reset() {
	l.marks = slices.Grow(l.marks[:0], l.width)[:l.width]
	clear(l.marks)
	l.note = ""
}

// fill raises the cells from and to, and those between them, to at least m.
func (l *lane) fill(from, to int, m mark) {
	for x := max(from, 0); x <= min(to, l.width-1); x++ {
		l.marks[x] = max(l.marks[x], m)
	}
}

func (l *lane) point(at time.Duration, m mark) { l.fill(l.x(at), l.x(at), m) }

// span marks the time between two instants, or up to now if the end is unknown.
// The end's cell is left for whatever follows, unless it is the span's only cell.
func (l *lane) span(from time.Duration, to watch.Maybe[time.Duration], m mark) {
	last := l.x(l.now)
	if to.Known {
		last = max(l.x(to.Value)-1, l.x(from))
	}
	l.fill(l.x(from), last, m)
}

// markDeadline draws a dotted line from now to a deadline, and the mark end there.
func (l *lane) markDeadline(due time.Duration, end mark) {
	first := l.x(l.now) + 2 // after the line that shows now
	last := max(first, l.x(due))
	l.fill(first, l.x(due), ahead)
	l.fill(last, last, end)
}

// visible leaves out the calls that were over before the lane's left edge.
func (l *lane) visible(calls []*watch.Call) []*watch.Call {
	first := len(calls)
	for first > 0 && !overBefore(calls[first-1], l.start()) {
		first--
	}
	return calls[first:]
}

// markWorker marks a thread's work. Unless its caller has a lane above, it also marks the calls that went wrong.
func (l *lane) markWorker(t *watch.Thread, history threadHistory, withCaller bool) {
	firstSeen := t.Since
	if len(history.work) > 0 {
		firstSeen = min(firstSeen, history.work[0].Started.Value)
	}
	if len(history.fallbacks) > 0 {
		firstSeen = min(firstSeen, history.fallbacks[0].FallbackStarted.Value)
	}
	l.span(firstSeen, watch.Maybe[time.Duration]{Value: t.Since, Known: t.State == Ended}, idle)
	for _, s := range history.stateSpans {
		l.span(s.from, watch.Maybe[time.Duration]{Value: s.to, Known: s.to < l.now}, s.mark)
	}
	calls := l.visible(history.work)
	earlierCalls := history.workCount - len(calls)
	for i, c := range calls {
		l.span(c.Started.Value, c.Ended, workingShade(earlierCalls+i))
		if c.Orphaned.Known {
			l.span(c.Orphaned.Value, c.Ended, orphaned)
		}
		if !withCaller {
			l.markOutcome(c, nothing)
		}
		if c.Work == watch.WorkFailed && c.Step.HandsOver() {
			l.point(c.Ended.Value, failed)
		}
	}
	for _, c := range l.visible(history.fallbacks) {
		l.span(c.FallbackStarted.Value, c.FallbackEnded, fallingBack)
	}
	l.markCurrentWork(t)
}

// markCurrentWork marks what the snapshot says a thread is doing, which is right even if events were skipped.
func (l *lane) markCurrentWork(t *watch.Thread) {
	if t.State == watch.Idle || t.State == Ended {
		return
	}
	for x := max(l.x(t.Started), 0); x <= min(l.x(l.now), l.width-1); x++ {
		if l.marks[x] <= idle {
			l.marks[x] = working
		}
	}
	if t.Orphaned.Known || t.Leaked {
		l.span(max(t.Orphaned.Value, t.Started), watch.Maybe[time.Duration]{}, orphaned)
	}
	stuck := t.Orphaned.Known && t.Deaf
	switch {
	case t.Deadline.Known:
		l.markDeadline(t.Deadline.Value, deadline)
		l.note = "until " + tenths(t.Deadline.Value)
		if t.State == watch.Reading {
			l.note = "read timeout at " + tenths(t.Deadline.Value)
		}
	case stuck || t.WaitsFor != "":
		l.note = "no time limit"
	}
}

// markCallers marks the waits of the callers that a worker served, and the timeout of a caller that still waits.
func (l *lane) markCallers(worker threadHistory, timeoutOf func(*watch.Call) watch.Maybe[time.Duration]) {
	for _, c := range l.visible(worker.work) {
		l.span(c.At, c.Returned, waits)
		l.markOutcome(c, answered)
		timeout := timeoutOf(c)
		due := c.At + timeout.Value
		if !c.Returned.Known && timeout.Known && due > l.now {
			l.markDeadline(due, timeoutAhead)
			l.note = "times out at " + tenths(due)
		}
	}
}

// markOutcome marks how a caller's wait ended. success is the mark for a call that succeeded.
func (l *lane) markOutcome(c *watch.Call, success mark) {
	switch {
	case c.Outcome == watch.Unfinished: // the caller still waits, or its return was not seen
	case c.Outcome == watch.Success:
		l.point(c.Returned.Value, success)
	case c.Fallback == watch.Success:
		l.point(c.Returned.Value, fallback)
	default:
		l.point(c.Returned.Value, failed)
	}
}

// draw draws the marks. If the source is still running, it adds the line that shows now, and the note.
func (l *lane) draw(area canvas.Area, running bool) {
	lastMark := 0
	for x, m := range l.marks {
		if m != nothing {
			m.draw(area, x)
			lastMark = x
		}
	}
	if !running {
		return
	}
	now := l.x(l.now) + 1
	area.Set(now, "│", theme.Faint)
	if l.note == "" {
		return
	}
	note := dim(" " + l.note)
	x := min(max(lastMark, now)+1, l.width-canvas.Width(note))
	// The note may cover the dotted line to a deadline that is out of sight, but no other mark.
	if x > now && (x > lastMark || l.marks[lastMark] == ahead) {
		area.Print(x, note)
	}
}

// drawQueue draws a queue's depth as a digit in each cell. It also marks the rejections and the changes,
// which cover the digits when the lane is drawn.
func (l *lane) drawQueue(area canvas.Area, pool *poolHistory, depths []series.Depth, changes []time.Duration) {
	deepest := make([]int, l.width)
	for i, d := range depths {
		last := l.x(l.now)
		if i+1 < len(depths) {
			last = max(l.x(depths[i+1].From)-1, l.x(d.From))
		}
		for x := max(l.x(d.From), 0); x <= min(last, l.width-1); x++ {
			deepest[x] = max(deepest[x], d.Queued)
		}
	}
	for x, depth := range deepest {
		if depth > 9 {
			area.Set(x, "+", theme.Queue)
		} else if depth > 0 {
			area.Set(x, strconv.Itoa(depth), theme.Queue)
		}
	}
	for _, at := range pool.rejections {
		l.point(at, failed)
	}
	for _, at := range changes {
		l.point(at, changed)
	}
}
