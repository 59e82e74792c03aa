package timeline

import (
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/mark"
)

// markWorker marks a thread's work. Unless its caller has a lane above, it also marks the calls that went wrong.
func (l *lane) markWorker(t *watch.Thread, history threadHistory, withCaller bool) {
	firstSeen := t.Since
	if len(history.work) > 0 {
		firstSeen = min(firstSeen, history.work[0].Started.Value)
	}
	if len(history.fallbacks) > 0 {
		firstSeen = min(firstSeen, history.fallbacks[0].FallbackStarted.Value)
	}
	if len(history.stateSpans) == 0 {
		l.span(firstSeen, watch.Maybe[time.Duration]{Value: t.Since, Known: t.State == Ended}, mark.Idle)
	}
	for _, s := range history.stateSpans {
		l.span(s.from, watch.Maybe[time.Duration]{Value: s.to, Known: s.to < l.now}, s.mark)
		if s.waits() {
			l.markLongWait(s.from, s.to)
		}
	}
	l.markGaps(t, history.gaps)
	calls := l.visible(history.work)
	earlierCalls := history.workCount - len(calls)
	for i, c := range calls {
		l.span(c.Started.Value, c.Ended, shade(mark.Working, earlierCalls+i))
		if c.Orphaned.Known {
			l.span(max(c.Orphaned.Value, c.Started.Value), c.Ended, mark.Orphaned)
		}
		if !withCaller {
			l.markOutcome(c, mark.Nothing)
		}
		if c.Work == watch.WorkFailed && c.Step.HandsOver() {
			l.point(c.Ended.Value, mark.Failed)
		}
	}
	for _, c := range l.visible(history.fallbacks) {
		l.span(c.FallbackStarted.Value, c.FallbackEnded, mark.FallingBack)
	}
	l.markCurrentWork(t)
	l.markWaits(calls, history.waits)
}

// markCurrentWork marks what the snapshot says a thread is doing, which is right even if events were skipped.
func (l *lane) markCurrentWork(t *watch.Thread) {
	if t.State == watch.Idle || t.State == Ended {
		return
	}
	for x := max(l.x(t.Started), 0); x <= min(l.x(l.now), l.width-1); x++ {
		if l.marks[x] <= mark.Unseen {
			l.marks[x] = mark.Working
		}
	}
	if t.Orphaned.Known || t.Leaked {
		l.span(max(t.Orphaned.Value, t.Started), watch.Maybe[time.Duration]{}, mark.Orphaned)
	}
	if t.Deadline.Known {
		l.markDeadline(t.Deadline.Value, mark.Deadline)
	}
}

// deadlineNote says what will end a thread's wait. A read's deadline is a timeout only if it is a backend's read:
// any other read, such as a loader's, simply takes that long.
func deadlineNote(t *watch.Thread, backends []watch.Backend) string {
	isBeingRead := func(b watch.Backend) bool { return b.Name == t.Detail }
	switch {
	case t.Inherited:
		return "deadline at " + tenths(t.Deadline.Value)
	case t.Deadline.Known && t.State == watch.Reading && slices.ContainsFunc(backends, isBeingRead):
		return "read timeout at " + tenths(t.Deadline.Value)
	case t.Deadline.Known:
		return "until " + tenths(t.Deadline.Value)
	case t.State == watch.Running && t.Detail == watch.Computing:
		return "shares the cores" // with no limit on them, its end is known
	case t.Orphaned.Known && t.Deaf || t.WaitsFor != "":
		return "no time limit"
	default:
		return ""
	}
}
