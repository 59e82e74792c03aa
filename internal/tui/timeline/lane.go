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

// A mark is what a cell of a lane shows. When a cell covers several things the
// highest wins, so zooming out never hides a failure.
type mark uint8

const (
	nothing mark = iota
	idle
	ahead
	deadline
	timesOut
	waits
	queued
	answered
	working
	workingAlt
	fallingBack
	orphaned
	fallingBackAhead // of an orphan on another thread
	timedOut
	fallback
	failed
	changed
)

var looks = [...]struct {
	glyph string
	style theme.Style
}{
	nothing:          {" ", theme.Plain},
	idle:             {"·", theme.Faint},
	ahead:            {"┄", theme.Faint},
	deadline:         {"┤", theme.Dim},
	timesOut:         {"▽", theme.Dim},
	waits:            {"─", theme.Dim},
	queued:           {"┄", theme.Queue},
	fallingBackAhead: {"▃", theme.Fallback},
	timedOut:         {"▽", theme.Fallback},
	answered:         {"●", theme.Good},
	working:          {"▇", theme.Useful},
	workingAlt:       {"▇", theme.UsefulAlt},
	fallingBack:      {"▃", theme.Fallback},
	orphaned:         {"▒", theme.Orphan},
	fallback:         {"▼", theme.Fallback},
	changed:          {theme.ChangeMark, theme.Key},
	failed:           {"x", theme.Problem},
}

// Ended is the state of a thread that has kept its row though it is gone.
const Ended watch.State = "ended"

// A lane is one row's marks.
type lane struct {
	scale
	marks []mark
	// note is written after the marks, if there is room.
	note string
}

func (l *lane) reset() {
	l.marks, l.note = slices.Grow(l.marks[:0], l.width)[:l.width], ""
	clear(l.marks)
}

func (l *lane) fill(from, to int, m mark) {
	for x := max(from, 0); x <= min(to, l.width-1); x++ {
		l.marks[x] = max(l.marks[x], m)
	}
}

func (l *lane) point(at time.Duration, m mark) { l.fill(l.x(at), l.x(at), m) }

// span marks from an instant up to another, or up to now if that has not come.
// The last cell is left to what follows, unless it is the only one.
func (l *lane) span(from time.Duration, to watch.Maybe[time.Duration], m mark) {
	last := l.x(l.now)
	if to.Known {
		last = max(l.x(to.Value)-1, l.x(from))
	}
	l.fill(l.x(from), last, m)
}

// until marks the way from now to a deadline.
func (l *lane) until(due time.Duration, end mark) {
	next := l.x(l.now) + 2
	l.fill(next, l.x(due), ahead)
	l.fill(max(next, l.x(due)), max(next, l.x(due)), end)
}

// shown leaves out the calls that were over before the lane's left edge.
func (l *lane) shown(calls []*watch.Call) []*watch.Call {
	first := len(calls)
	for first > 0 && (!calls[first-1].Over() || max(calls[first-1].Ended.Value, calls[first-1].Returned.Value) >= l.start()) {
		first--
	}
	return calls[first:]
}

// worker marks a thread's work. withCaller is true if a caller's lane is above it.
func (l *lane) worker(t *watch.Thread, past thread, withCaller bool) {
	calls := l.shown(past.work)
	born := t.Since
	if len(past.work) > 0 {
		born = min(born, past.work[0].Started.Value)
	}
	if len(past.fallbacks) > 0 {
		born = min(born, past.fallbacks[0].FallbackStarted.Value)
	}
	l.span(born, watch.Maybe[time.Duration]{Value: t.Since, Known: t.State == Ended}, idle)
	for _, s := range past.stints {
		l.span(s.from, watch.Maybe[time.Duration]{Value: s.to, Known: s.to < l.now}, s.mark)
	}
	for i, c := range calls {
		l.span(c.Started.Value, c.Ended, working+mark((past.worked-len(calls)+i)%2))
		if c.Orphaned.Known {
			l.span(c.Orphaned.Value, c.Ended, orphaned)
		}
		if !withCaller {
			l.answer(c, nothing)
		}
		if c.Work == watch.WorkFailed && c.Step.HandsOver() {
			l.point(c.Ended.Value, failed)
		}
	}
	for _, c := range l.shown(past.fallbacks) {
		l.span(c.FallbackStarted.Value, c.FallbackEnded, fallingBack)
	}
	l.present(t)
}

// present comes from the snapshot, so it is right even if events were skipped.
func (l *lane) present(t *watch.Thread) {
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
	switch stuck := t.Orphaned.Known && t.Deaf; {
	case t.Deadline.Known:
		l.until(t.Deadline.Value, deadline)
		l.note = "until " + tenths(t.Deadline.Value)
		if t.State == watch.Reading {
			l.note = "read timeout at " + tenths(t.Deadline.Value)
		}
	case stuck || t.WaitsFor != "":
		l.note = "no time limit"
	}
}

// caller marks the waits of the callers that a worker served.
func (l *lane) caller(past thread, timeoutOf func(*watch.Call) watch.Maybe[time.Duration]) {
	for _, c := range l.shown(past.work) {
		l.span(c.At, c.Returned, waits)
		l.answer(c, answered)
		if timeout := timeoutOf(c); !c.Returned.Known && timeout.Known && c.At+timeout.Value > l.now {
			l.until(c.At+timeout.Value, timesOut)
			l.note = "times out at " + tenths(c.At+timeout.Value)
		}
	}
}

// answer marks how a caller's wait ended, with success if all was well.
func (l *lane) answer(c *watch.Call, success mark) {
	switch {
	case c.Outcome == watch.Unfinished: // it waits still, or its end was not seen
	case c.Outcome == watch.Success:
		l.point(c.Returned.Value, success)
	case c.Fallback == watch.Success:
		l.point(c.Returned.Value, fallback)
	default:
		l.point(c.Returned.Value, failed)
	}
}

func (l *lane) draw(area canvas.Area, live bool) {
	end := 0
	for x, m := range l.marks {
		if m != nothing {
			area.Set(x, looks[m].glyph, looks[m].style)
			end = x
		}
	}
	if !live {
		return
	}
	now := l.x(l.now) + 1
	area.Set(now, "│", theme.Faint)
	if note := canvas.Styled(theme.Dim, " "+l.note); l.note != "" {
		// Where the deadline is out of sight, the note takes the place of its line.
		if x := min(max(end, now)+1, l.width-canvas.Width(note)); x > now && (x > end || l.marks[end] == ahead) {
			area.Print(x, note)
		}
	}
}

// drawQueue shows a queue's depth as a digit in each cell, under its refusals and the changes.
func (l *lane) drawQueue(area canvas.Area, past *poolPast, depths []series.Depth, changes []time.Duration) {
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
	for _, at := range past.refusals {
		l.point(at, failed)
	}
	for _, at := range changes {
		l.point(at, changed)
	}
}

func tenths(d time.Duration) string {
	if d < time.Minute {
		return strconv.FormatFloat(d.Seconds(), 'f', 1, 64) + "s"
	}
	return watch.Brief(d)
}
