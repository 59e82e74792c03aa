package findings

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/base/wording"
)

// longestBurst is how long tasks may have to wait before the wait counts as saturation.
const longestBurst = time.Second

// saturatedSince reports whether a pool is short of workers, and since when. For a source that has ended, it reports
// whether the pool ever was.
func saturatedSince(s *watch.Snapshot, p *watch.Pool) (since time.Duration, saturated bool) {
	if p.Rejection.Kind != "" {
		return s.At, p.Rejection.Kind.Saturated()
	}
	if !s.Has().History {
		allBusy := p.Ceiling.Value > 0 && p.Active.Value >= p.Ceiling.Value
		queueIsEmpty := p.Queued == watch.Known(0) && p.QueueLimit.Value > 0
		isScheduler := p.Scheduled.Known // whose tasks may not be due yet
		return s.At, allBusy && !queueIsEmpty && !isScheduler
	}
	history := p.Saturation
	ended := s.Ending != nil
	if history.Since.Known {
		start := history.Since.Value
		queueLasts := p.Queued.Value > 0 && s.At-start >= longestBurst
		overflows := p.Full() && history.Overflowed > 0
		// A queue that its callers' own limit bounds does not grow, however long the saturation lasts.
		lastedToTheEnd := ended && start == history.WorstSince && history.LastArrival-start >= longestBurst
		if queueLasts || overflows || lastedToTheEnd {
			return start, true
		}
	}
	queueGrew := history.WorstAt-history.WorstSince >= longestBurst
	return history.WorstSince, ended && (history.Overflowed > 0 || queueGrew)
}

func isSaturated(s *watch.Snapshot, p *watch.Pool) bool {
	_, saturated := saturatedSince(s, p)
	return saturated
}

// bottleneck finds a pool whose saturation has spread to the pools of its callers.
func bottleneck(s *watch.Snapshot, p *watch.Pool) *watch.Finding {
	if spreadTo(s, p) == nil {
		return nil
	}
	for i := range s.Pools {
		downstream := &s.Pools[i]
		if downstream.Saturation.Callers == p.Name && spreadTo(s, downstream) != nil {
			return nil // p is only a link in the chain that starts further down
		}
	}
	since, _ := saturatedSince(s, p)
	why := fmt.Sprintf("%s filled first, at %s", p.Name, roughly(since))
	chain := []*watch.Pool{p}
	for next := spreadTo(s, p); next != nil && !slices.Contains(chain, next); next = spreadTo(s, next) {
		since, _ = saturatedSince(s, next)
		why += fmt.Sprintf(", then %s at %s", next.Name, roughly(since))
		chain = append(chain, next)
	}
	return &watch.Finding{
		ID:      Bottleneck,
		Why:     why + ".",
		Cause:   fmt.Sprintf("The workers of %s wait for it.", chain[1].Name),
		Fix:     "Raise its limit, or shorten what holds it.",
		Setting: sizeSetting(p),
		Try:     doubledSize(p),
	}
}

// spreadTo returns the pool of p's callers if that pool became saturated no earlier than p did, or nil.
func spreadTo(s *watch.Snapshot, p *watch.Pool) *watch.Pool {
	since, saturated := saturatedSince(s, p)
	if !saturated || p.Saturation.Callers == "" {
		return nil
	}
	upstream := s.Pool(p.Saturation.Callers)
	if upstream == nil || upstream == p {
		return nil
	}
	upstreamSince, upstreamSaturated := saturatedSince(s, upstream)
	if !upstreamSaturated || upstreamSince < since {
		return nil
	}
	return upstream
}

// sizeSetting returns whichever of core and max bounds the pool.
func sizeSetting(p *watch.Pool) watch.Path {
	staysAtCore := p.Ceiling.Value < p.Max.Value
	isFixed := p.Core == p.Max && p.Kind != watch.TomcatKind && p.Kind != watch.BulkheadKind
	switch {
	case watch.IsTimerPool(p.Name):
		return "timers"
	case staysAtCore || isFixed:
		return poolSetting(p, "core")
	default:
		return poolSetting(p, "max")
	}
}

// doubledSize returns a value to try for the pool's sizeSetting.
func doubledSize(p *watch.Pool) string {
	size := 2 * min(max(p.Ceiling.Value, 1), limits.Threads.Max)
	if p.Ceiling.Value < p.Max.Value {
		size = min(size, p.Max.Value)
	}
	return strconv.Itoa(size)
}

// saturatedPools leaves out the pools whose saturation an earlier finding explains.
func saturatedPools(s *watch.Snapshot, earlier []watch.Finding) []watch.Finding {
	return slices.DeleteFunc(eachPool(saturated)(s, earlier), func(f watch.Finding) bool {
		return has(earlier, MaxUnreachable, f.Subject) ||
			has(earlier, Bottleneck, f.Subject) ||
			has(earlier, Deadlock, watch.Subject{Kind: watch.WorkerSubject, Name: f.Subject.Name}) ||
			has(earlier, Deadlock, watch.Subject{Kind: watch.SlotSubject, Name: f.Subject.Name})
	})
}

func saturated(s *watch.Snapshot, p *watch.Pool) *watch.Finding {
	if !isSaturated(s, p) {
		return nil
	}
	if p.Rejection.Kind != "" {
		return saturatedInLog(p)
	}
	f := &watch.Finding{
		ID:      Saturated,
		Cause:   "Work arrives faster than it ends.",
		Fix:     "Add capacity, or shorten what holds it.",
		Setting: sizeSetting(p),
		Try:     doubledSize(p),
	}
	busy := wording.Counted(p.Active.Value, "worker is busy", "workers are busy")
	if wait, waiters := commonestWait(p); waiters > 0 {
		busy += fmt.Sprintf(" (%d %s)", waiters, describeWait(wait))
		mostWaitElsewhere := 2*waiters > p.Active.Value && isForAnotherThread(wait) && wait.Detail != p.Name
		if mostWaitElsewhere {
			f = &watch.Finding{
				ID:    Saturated,
				Cause: "More workers would only wait too.",
				Fix:   fmt.Sprintf("Look at %s.", wait.Detail),
			}
		}
	}
	if p.Kind == watch.BorrowKind {
		busy = wording.Counted(p.Active.Value, "slot is lent", "slots are lent")
	}
	if flow := p.Flow; p.Queued.Value < flow.FirstQueued && flow.Completions > flow.Arrivals {
		f.Cause = fmt.Sprintf("The queue is draining: %.1f tasks a second end, and %.1f arrive.",
			flow.Completions, flow.Arrivals)
	}
	if p.Full() && p.WhenFull != "" {
		f.Cause += fmt.Sprintf(" The pool's rejection policy is %s.", p.WhenFull)
	}
	queued := p.Queued.Value
	switch {
	case p.Name == watch.TimerPool:
		f.Why = "Every HystrixTimer thread was running a fallback, so timeouts came late."
		f.Cause = "A fallback holds the timer that ran it."
		f.Fix = "Keep fallbacks quick, or raise timers."
	case watch.IsTimerPool(p.Name):
		explainSharedThreads(f, p)
	case queued > 0 && p.Full():
		f.Why = fmt.Sprintf("%s is full: %s, and its queue holds all %d that it may.", p.Name, busy, queued)
	case queued > 0:
		waiting := wording.Counted(queued, "call waits", "calls wait")
		f.Why = fmt.Sprintf("%s has none to spare: %s, and %s.", p.Name, busy, waiting)
	case p.Full():
		f.Why = fmt.Sprintf("%s is full: %s, and it has no queue.", p.Name, busy)
	case !s.Has().History:
		f.Why = fmt.Sprintf("%s has none to spare: %s.", p.Name, busy)
	case p.Saturation.Overflowed == 0:
		return nil // a queue that came and went is a queue doing its job
	default:
		calls := wording.Counted(p.Submitted.Value, "call", "calls")
		f.Why = fmt.Sprintf("%s had no room for %d of %s.", p.Name, p.Saturation.Overflowed, calls)
	}
	return f
}

// commonestWait returns the named thing that most of a pool's workers wait for, and how many workers do.
func commonestWait(p *watch.Pool) (commonest watch.Wait, waiters int) {
	var waits tally
	for i := range p.Workers {
		if wait := waitOf(&p.Workers[i]); hasObject(wait) {
			waits.add(wait)
		}
	}
	return waits.commonest, waits.most
}

// A tally finds the commonest of some waits. Of equals, the first to reach that count wins.
type tally struct {
	counts    map[watch.Wait]*int
	commonest watch.Wait
	most      int
	// Neighbours mostly wait alike, so the count of the previous wait is kept at hand.
	previous      watch.Wait
	previousCount *int
}

func (t *tally) add(wait watch.Wait) {
	if t.counts == nil {
		t.counts = map[watch.Wait]*int{}
	}
	if t.previousCount == nil || wait != t.previous {
		if t.counts[wait] == nil {
			t.counts[wait] = new(int)
		}
		t.previous = wait
		t.previousCount = t.counts[wait]
	}
	*t.previousCount++
	if *t.previousCount > t.most {
		t.commonest = wait
		t.most = *t.previousCount
	}
}
