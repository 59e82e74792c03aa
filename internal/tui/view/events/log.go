package events

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/page"
	"github.com/pooltop/pooltop/internal/tui/series"
	"github.com/pooltop/pooltop/internal/tui/text"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

const (
	linesKept = 1000
	// fewRequests is how many a run may have before its routine events are only noise.
	fewRequests = 6
	// A repeat joins a line if that line is among the last foldLines, and had an event within foldTime.
	foldLines = 16
	foldTime  = 5 * time.Second
)

// A line is an event and its repeats.
type line struct {
	serial          int // from 1
	firstAt         time.Duration
	latest          watch.Event
	count           int
	thread, message string
}

// A log keeps the latest events, and separately the latest notable events: trouble and changes.
type log struct {
	all, notable []line
	lastNotable  watch.Event
	serial       int
	skipped      int
}

func (l *log) add(s *watch.Snapshot, events []watch.Event, skipped int) {
	l.skipped += skipped
	narrator := watch.NewNarrator(s)
	keepsAll := !l.busy(s)
	for i := range events {
		e := &events[i]
		notable := styleOf(e) != theme.Plain && !l.repeatsError(e)
		if !notable && !keepsAll {
			continue
		}
		thread, message := narrator.Tell(e)
		if message == "" {
			continue
		}
		l.serial++
		next := line{serial: l.serial, firstAt: e.At, latest: *e, count: 1, thread: thread, message: message}
		if keepsAll {
			l.all = series.AppendBounded(l.all, next, linesKept)
		}
		if notable {
			l.lastNotable = *e
			l.notable = fold(l.notable, next)
		}
	}
}

// fold adds a line, or counts it as a repeat of a recent line. No line is folded across a change.
func fold(lines []line, next line) []line {
	for i := len(lines) - 1; i >= max(0, len(lines)-foldLines); i-- {
		recent := &lines[i]
		if styleOf(&recent.latest) == theme.Key {
			break
		}
		if next.firstAt <= recent.latest.At+foldTime && alike(&recent.latest, &next.latest) {
			next.serial = recent.serial
			next.firstAt = recent.firstAt
			next.count += recent.count
			*recent = next
			return lines
		}
	}
	return series.AppendBounded(lines, next, linesKept)
}

// alike reports whether two events tell of the same thing, but for its figures.
func alike(a, b *watch.Event) bool {
	samePlace := a.Pool == b.Pool && a.Target == b.Target && a.Origin.Load == b.Origin.Load
	return samePlace && a.Kind == b.Kind && a.Outcome == b.Outcome && a.Work == b.Work &&
		(a.Text == b.Text || withoutFigures(a.Text) == withoutFigures(b.Text))
}

func withoutFigures(message string) string {
	return strings.Map(func(r rune) rune {
		if r == '.' || r >= '0' && r <= '9' {
			return -1
		}
		return r
	}, message)
}

// repeatsError reports whether e only passes on the error of the last notable event.
func (l *log) repeatsError(e *watch.Event) bool {
	last := &l.lastNotable
	return e.Text != "" && e.Text == last.Text && e.Origin == last.Origin && e.Kind != last.Kind
}

// busy reports whether the source has too many routine events to read.
func (l *log) busy(s *watch.Snapshot) bool {
	var requests int64
	for _, load := range s.Loads {
		requests += load.Requests
	}
	return requests > fewRequests || len(s.Loads) == 0 && len(l.all) == linesKept
}

func (l *log) lines(s *watch.Snapshot) []line {
	if l.busy(s) {
		return l.notable
	}
	return l.all
}

func (l *log) title(s *watch.Snapshot) string {
	title := "Events"
	if l.busy(s) {
		title += ": trouble and changes"
	}
	if l.skipped > 0 {
		title += fmt.Sprintf(" (%d skipped, too many to draw)", l.skipped)
	}
	return title
}

// source names the thread of a single event, and the pool or the load of repeats, which come from many threads.
func (l *line) source() string {
	if l.count == 1 {
		return l.thread
	}
	return cmp.Or(l.latest.Pool, l.latest.Target, l.latest.Origin.Load, l.thread)
}

func (l *line) spans() []canvas.Span {
	message := canvas.Styled(styleOf(&l.latest), l.message)
	if l.count == 1 {
		return []canvas.Span{message}
	}
	return []canvas.Span{canvas.Styled(theme.Strong, fmt.Sprintf("×%d ", l.count)), message}
}

func (l *line) write(p *page.Page) {
	when := text.Stamp(l.latest.At)
	if l.count > 1 {
		when = fmt.Sprintf("%d times from %s, the latest at %s", l.count, text.Stamp(l.firstAt), when)
	}
	p.Item("When", theme.Plain, when)
	p.Item("Thread", theme.Plain, l.thread)
	p.Item("What", styleOf(&l.latest), l.message)
}

// styleOf returns an event's style, which is Plain for a routine event.
func styleOf(e *watch.Event) theme.Style {
	switch e.Kind {
	case watch.Orphaned:
		return theme.Orphan
	case watch.TimedOut:
		return theme.Fallback
	case watch.Queued, watch.Stalled, watch.Retried:
		return theme.Queue
	case watch.Changed, watch.BreakerChanged, watch.Caption:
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

// mostRecent returns the lines that had the latest events, in the log's order. A line that goes on repeating
// therefore stays in sight.
func mostRecent(lines []line, count int) []line {
	recent := slices.Clone(lines[max(0, len(lines)-count-foldLines):])
	slices.SortStableFunc(recent, func(a, b line) int { return cmp.Compare(a.latest.At, b.latest.At) })
	recent = recent[max(0, len(recent)-count):]
	slices.SortFunc(recent, func(a, b line) int { return a.serial - b.serial })
	return recent
}
