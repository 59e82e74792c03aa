package timeline

import (
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/mark"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// A lane is one row's marks.
type lane struct {
	scale
	marks []mark.Mark
	// note is written after the marks, if there is room.
	note string
	// captions are written on the bars.
	captions []caption
	// busy and waited are the time in each cell for which the thread had work, and for which that work waited.
	busy, waited []time.Duration
}

// reset empties the lane, for the next row.
func (l *lane) reset() {
	l.marks = zeroed(l.marks, l.width)
	l.note = ""
	l.captions = l.captions[:0]
}

// fill raises the cells from and to, and those between them, to at least m.
func (l *lane) fill(from, to int, m mark.Mark) {
	for x := max(from, 0); x <= min(to, l.width-1); x++ {
		l.marks[x] = max(l.marks[x], m)
	}
}

func (l *lane) point(at time.Duration, m mark.Mark) { l.fill(l.x(at), l.x(at), m) }

// span marks the time between two instants, or up to now if the end is unknown.
// The end's cell is left for whatever follows, unless it is the span's only cell.
func (l *lane) span(from time.Duration, to watch.Maybe[time.Duration], m mark.Mark) {
	last := l.x(l.now)
	if to.Known {
		last = max(l.x(to.Value)-1, l.x(from))
	}
	l.fill(l.x(from), last, m)
}

// markDeadline draws a dotted line from now to a deadline, and the mark end there.
func (l *lane) markDeadline(due time.Duration, end mark.Mark) {
	first := l.x(l.now) + 2 // after the line that shows now
	last := max(first, l.x(due))
	l.fill(first, l.x(due), mark.Ahead)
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

// markCallers marks the waits of the callers that a worker served, and the timeout of a caller that still waits.
func (l *lane) markCallers(worker threadHistory, timeoutOf func(*watch.Call) watch.Maybe[time.Duration]) {
	for _, c := range l.visible(worker.work) {
		l.span(c.AttemptBegan(), c.Returned, mark.CallerWaits)
		l.markOutcome(c, mark.Answered)
		timeout := timeoutOf(c)
		due := c.At + timeout.Value
		if c.Attempts > 0 { // Resilience4j times each attempt from its admission
			due = c.Admitted + timeout.Value
		}
		if !c.Returned.Known && !isBackingOff(c) && timeout.Known && due > l.now {
			l.markDeadline(due, mark.TimeoutAhead)
			l.note = "times out at " + tenths(due)
		}
	}
}

// isBackingOff reports whether a call that has not returned is past the work of its last attempt.
func isBackingOff(c *watch.Call) bool { return c.Attempts > 0 && c.Ended.Known }

// markOutcome marks how a caller's wait ended. success is the mark for a call that succeeded.
func (l *lane) markOutcome(c *watch.Call, success mark.Mark) {
	switch {
	case c.Outcome == watch.Unfinished: // the caller still waits, or its return was not seen
	case c.Outcome == watch.Success:
		l.point(c.Returned.Value, success)
	case c.Fallback == watch.Success:
		l.point(c.Returned.Value, mark.Fallback)
	default:
		l.point(c.Returned.Value, mark.Failed)
	}
}

// draw draws the marks. If the source is still running, it adds the line that shows now, and the note.
func (l *lane) draw(area canvas.Area, running bool) {
	lastMark := 0
	for x, m := range l.marks {
		if m != mark.Nothing {
			m.Draw(area, x)
			lastMark = x
		}
	}
	for _, c := range l.captions {
		l.drawCaption(area, c)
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
	if x > now && (x > lastMark || l.marks[lastMark] == mark.Ahead) {
		area.Print(x, note)
	}
}
