package timeline

import (
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/mark"
)

// A Waterfall draws calls one under another, each from its own start, on one scale.
type Waterfall struct{ lane lane }

// Fit sets the scale so that the longest call fits under axis, and draws the axis. Call it before Draw.
func (w *Waterfall) Fit(axis canvas.Area, longest time.Duration) {
	w.lane.scale = scale{cell: cellSizes[levelFor(longest, axis.Width-1)], width: axis.Width}
	w.lane.drawAxis(axis)
}

// Draw fills a line with a call's wait in the queue, its work, its timeout and fallback,
// and the tail for which it was an orphan.
func (w *Waterfall) Draw(line canvas.Area, call *watch.Call, now time.Duration) {
	l := &w.lane
	l.now = now - call.At
	l.reset()
	for attempt := call; attempt != nil; attempt = attempt.Previous {
		l.markAttempt(relativeTimes(attempt.LastAttempt(), call.At))
	}
	l.draw(line, false)
}

func (l *lane) markAttempt(c watch.Call) {
	switch {
	case !c.Started.Known && c.Over():
		l.span(c.At, c.Returned, mark.Queued)
	case !c.Started.Known && c.Ended.Known: // its later events were skipped
		l.span(c.At, c.Ended, mark.Queued)
	case !c.Started.Known || l.x(c.Started.Value) > l.x(c.At):
		l.span(c.At, c.Started, mark.Queued)
	}
	if c.Started.Known {
		l.span(c.Started.Value, c.Ended, mark.Working)
	}
	if c.Orphaned.Known {
		l.span(c.Orphaned.Value, c.Ended, mark.Orphaned)
	}
	if c.FallbackStarted.Known {
		l.span(c.FallbackStarted.Value, c.FallbackEnded, mark.FallingBackOverOrphan)
	}
	if c.TimedOut.Known {
		l.point(c.TimedOut.Value, mark.TimedOut)
	}
	showsTimeout := c.WasRetried && c.TimedOut.Known
	if !showsTimeout && (c.Work != watch.WorkUnfinished || c.Outcome != watch.Success) {
		l.markOutcome(&c, mark.Answered)
	}
}

// relativeTimes returns the call with its instants counted from start.
func relativeTimes(c watch.Call, start time.Duration) watch.Call {
	instants := []*watch.Maybe[time.Duration]{
		&c.Returned, &c.Started, &c.Ended, &c.Orphaned, &c.TimedOut, &c.FallbackStarted, &c.FallbackEnded,
	}
	for _, instant := range instants {
		instant.Value -= start
	}
	c.At -= start
	return c
}
