package timeline

import (
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/mark"
)

// A gap is a time for which a thread's work is unknown, because events were lost. It lasts until the thread is seen
// idle, or begins a call that is known from its start.
type gap struct {
	from time.Duration
	to   watch.Maybe[time.Duration]
}

// loseTrack ends the open calls at the last instant of which the events are known, since the calls' ends might never
// be seen. Every thread's gap begins there.
func (h *History) loseTrack() {
	for _, c := range h.open {
		for attempt := c; attempt != nil; attempt = attempt.Previous {
			cutShort(attempt, h.knownUpTo)
		}
	}
	clear(h.open)
	h.loans.Forget()
	for _, t := range h.threads {
		t.endWait(h.knownUpTo)
		t.beginGap(h.knownUpTo)
		t.slots = nil
		t.awaited = nil
	}
}

func cutShort(c *watch.Call, at time.Duration) {
	for _, end := range []*watch.Maybe[time.Duration]{&c.Returned, &c.Ended, &c.FallbackEnded} {
		if !end.Known {
			*end = watch.Known(at)
		}
	}
}

func (t *threadHistory) isInGap() bool { return len(t.gaps) > 0 && !t.gaps[len(t.gaps)-1].to.Known }

func (t *threadHistory) beginGap(at time.Duration) {
	isSampled := len(t.stateSpans) > 0 // and so drawn from snapshots
	if !t.isInGap() && !isSampled {
		t.gaps = appendToLane(t.gaps, gap{from: at})
	}
}

func (t *threadHistory) endGap(at time.Duration) {
	if t.isInGap() {
		t.gaps[len(t.gaps)-1].to = watch.Known(at)
	}
}

// markGaps marks a thread's gaps as unseen. A gap that is still open ends where the snapshot takes over.
func (l *lane) markGaps(t *watch.Thread, gaps []gap) {
	knownSince := t.Started
	if t.State == watch.Idle || t.State == Ended {
		knownSince = t.Since
	}
	for _, g := range gaps {
		if !g.to.Known {
			g.to = watch.Known(knownSince)
		}
		if g.from < g.to.Value {
			l.span(g.from, g.to, mark.Unseen)
		}
	}
}
