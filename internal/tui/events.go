package tui

import (
	"fmt"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

const (
	eventsKept = 256
	// fewRequests is how many a run may have before its routine events are only noise.
	fewRequests = 6
)

// An eventLog keeps the latest events, and separately the latest notable events: trouble and changes.
type eventLog struct {
	all, notable []watch.Event
	skipped      int
}

func (l *eventLog) add(events []watch.Event, skipped int) {
	l.skipped += skipped
	l.all = latest(append(l.all, latest(events)...))
	for i := range events {
		e := &events[i]
		if styleOf(e) != theme.Plain && !l.repeatsError(e) {
			l.notable = latest(append(l.notable, *e))
		}
	}
}

// repeatsError reports whether e only passes on the error of the last notable event.
func (l *eventLog) repeatsError(e *watch.Event) bool {
	if len(l.notable) == 0 || e.Text == "" {
		return false
	}
	last := &l.notable[len(l.notable)-1]
	return e.Text == last.Text && e.Origin == last.Origin && e.Kind != last.Kind
}

func latest(events []watch.Event) []watch.Event { return events[max(0, len(events)-eventsKept):] }

// styleOf returns an event's style, which is Plain for a routine event.
func styleOf(e *watch.Event) theme.Style {
	switch e.Kind {
	case watch.Orphaned:
		return theme.Orphan
	case watch.TimedOut:
		return theme.Fallback
	case watch.Queued, watch.Stalled:
		return theme.Queue
	case watch.Changed, watch.BreakerChanged:
		return theme.Key
	case watch.Refused, watch.Warned, watch.Skipped:
		return theme.Problem
	case watch.Received, watch.RequestEnded, watch.FallbackEnded:
		if e.Outcome != watch.Success {
			return theme.Problem
		}
	case watch.WorkEnded:
		if e.Work == watch.WorkDropped || e.Work == watch.WorkFailed && e.Step.HandsOver() {
			return theme.Problem
		}
	default:
	}
	return theme.Plain
}

// draw puts the latest event last, as a log does.
func (l *eventLog) draw(area canvas.Area, s *watch.Snapshot) {
	title := "Events"
	events := l.all
	if requests(s) > fewRequests || len(s.Loads) == 0 && len(l.all) == eventsKept {
		title = "Events: trouble and changes"
		events = l.notable
	}
	if l.skipped > 0 {
		title += fmt.Sprintf(" (%d skipped, too many to draw)", l.skipped)
	}
	area.CutTop(1).Rule(title)
	area = area.Inset(1)
	narrator := watch.NewNarrator(s)
	var lines [][]canvas.Span
	for i := len(events) - 1; i >= 0 && len(lines) < area.Height; i-- {
		if thread, message := narrator.Tell(&events[i]); message != "" {
			lines = append(lines, []canvas.Span{
				dim(fmt.Sprintf("%5s [%s] ", stamp(events[i].At), thread)),
				canvas.Styled(styleOf(&events[i]), message),
			})
		}
	}
	for i, line := range lines {
		area.Row(len(lines)-1-i).Print(0, line...)
	}
}

func requests(s *watch.Snapshot) (total int64) {
	for _, l := range s.Loads {
		total += l.Requests
	}
	return total
}
