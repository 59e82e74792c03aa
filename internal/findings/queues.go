package findings

import (
	"fmt"
	"strconv"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/wording"
)

// A queue counts as growing once it has this many tasks, and has grown for this long.
const (
	leastGrownQueue = 20
	leastGrowthTime = 3 * time.Second
)

// maxUnreachable finds a saturated pool whose queue keeps it from growing to its maximum.
func maxUnreachable(s *watch.Snapshot, p *watch.Pool) *watch.Finding {
	if !isSaturated(s, p) || p.Ceiling.Value >= p.Max.Value {
		return nil
	}
	if p.Kind == watch.BorrowKind {
		return routeLimitReached(p)
	}
	waiting := wording.Counted(p.Queued.Value, "task waits", "tasks wait")
	if p.Queued.Value == 0 {
		waiting = wording.Counted(p.PeakQueued.Value, "task waited", "tasks waited at once")
	}
	reason := "its queue is unbounded"
	if p.QueueLimit.Value != watch.Unbounded {
		reason = fmt.Sprintf("it rejects at threshold %d, before its queue is full", p.QueueLimit.Value)
	}
	f := &watch.Finding{
		ID:      MaxUnreachable,
		Why:     fmt.Sprintf("%s, but %s never grows past %d: %s.", waiting, p.Name, p.Ceiling.Value, reason),
		Cause:   "Only a full queue starts workers beyond core.",
		Fix:     "Raise core.",
		Setting: poolSetting(p, "core"),
		Try:     doubledSize(p),
	}
	if p.Max.Value != watch.Unbounded {
		f.Try = strconv.Itoa(p.Max.Value)
	}
	return f
}

// routeLimitReached describes an HTTP client's pool whose callers wait although it is below its maximum.
func routeLimitReached(p *watch.Pool) *watch.Finding {
	waiting := wording.Counted(p.Queued.Value, "call waits", "calls wait")
	return &watch.Finding{
		ID: MaxUnreachable,
		Why: fmt.Sprintf("%s, but %s lends only %d of its %d connections.",
			waiting, p.Name, p.Active.Value, p.Max.Value),
		Cause: "The connections to each host have a lower limit of their own.",
		Fix:   "Raise the limit per route.",
	}
}

func queueWaitExceedsTimeout(s *watch.Snapshot, p *watch.Pool) *watch.Finding {
	if !p.TimeoutsInQueue.Known {
		return cancelledInQueue(s, p)
	}
	hasRecovered := p.Queued.Value == 0 && s.Ending == nil
	if p.TimeoutsInQueue.Value == 0 || hasRecovered {
		return nil
	}
	callers := wording.Counted(p.TimeoutsInQueue.Value, "caller", "callers")
	f := &watch.Finding{
		ID:      QueueWaitExceedsTimeout,
		Why:     fmt.Sprintf("%s timed out in the queue of %s, before any worker was free.", callers, p.Name),
		Cause:   "The queue is longer than the workers can clear in time.",
		Fix:     "Shorten it, so that those calls fail fast.",
		Setting: poolSetting(p, "queue"),
		Try:     strconv.Itoa(p.PeakQueued.Value / 2),
	}
	if c := shortestTimeout(s, p); c != nil && c.IsResilience4j() && !c.TimeoutInterrupts {
		f.Cause += " An attempt that times out keeps its place, and runs later for nobody."
	}
	return f
}

// growingQueue finds an unbounded queue that was at its longest about when the last task came.
func growingQueue(s *watch.Snapshot, p *watch.Pool) *watch.Finding {
	if !s.Has().History {
		return queueGrowsBetweenSamples(s, p)
	}
	history := p.Saturation
	peak := p.PeakQueued.Value
	growthTime := history.WorstAt - history.WorstSince
	if p.QueueLimit.Value != watch.Unbounded || peak < leastGrownQueue || growthTime < leastGrowthTime {
		return nil
	}
	stoppedGrowing := history.LastArrival-history.WorstAt > growthTime/10
	isDraining := s.Ending == nil && 5*p.Queued.Value < 4*peak // it is below four fifths of its peak
	if stoppedGrowing || isDraining {
		return nil
	}
	f := &watch.Finding{
		ID:      QueueGrowing,
		Why:     fmt.Sprintf("The queue of %s grew to %d in %s, and has no limit.", p.Name, peak, roughly(growthTime)),
		Cause:   fmt.Sprintf("%.3g more tasks a second arrive than end.", float64(peak)/growthTime.Seconds()),
		Fix:     "Bound it, and add capacity.",
		Setting: poolSetting(p, "queue"),
		Try:     strconv.Itoa(leastGrownQueue),
	}
	if p.Kind == watch.BorrowKind {
		f.Setting = poolSetting(p, "max_wait")
		f.Try = longestBurst.String()
	}
	return f
}
