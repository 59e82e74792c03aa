package findings

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
)

// passing is how long tasks may have to wait before that is more than a burst.
const passing = time.Second

// short reports whether a pool is short of workers now or, if the source has ended,
// ever was, and since when.
func short(s *watch.Snapshot, p *watch.Pool) (since time.Duration, is bool) {
	if !s.Has().History {
		hasRoom := p.Queued == watch.Known(0) && p.QueueLimit.Value > 0
		return s.At, p.Ceiling.Value > 0 && p.Active.Value >= p.Ceiling.Value && !hasRoom
	}
	strain := p.Saturation
	if now := strain.Since; now.Known && (p.Queued.Value > 0 && s.At-now.Value >= passing || p.Full() && strain.Overflowed > 0) {
		return now.Value, true
	}
	if last := strain.Since; s.Ending != nil && last.Known && last.Value == strain.WorstSince && strain.LastArrival-last.Value >= passing {
		return last.Value, true // its queue had no need to grow: the callers' own limit bounded it
	}
	return strain.WorstSince, s.Ending != nil && (strain.Overflowed > 0 || strain.WorstAt-strain.WorstSince >= passing)
}

// bottleneck finds a pool whose shortage has spread to the pools of its callers.
func bottleneck(s *watch.Snapshot, p *watch.Pool) watch.Finding {
	if spread(s, p) == nil {
		return watch.Finding{}
	}
	for i := range s.Pools {
		if s.Pools[i].Saturation.Callers == p.Name && spread(s, &s.Pools[i]) != nil {
			return watch.Finding{} // it is only a link in that pool's chain
		}
	}
	since, _ := short(s, p)
	why := fmt.Sprintf("%s filled first, at %s", p.Name, roughly(since))
	chain := []*watch.Pool{p}
	for next := spread(s, p); next != nil && !slices.Contains(chain, next); next = spread(s, next) {
		since, _ = short(s, next)
		why, chain = why+fmt.Sprintf(", then %s at %s", next.Name, roughly(since)), append(chain, next)
	}
	return watch.Finding{
		ID: Bottleneck, Why: why + ".", Cause: fmt.Sprintf("The workers of %s wait for it.", chain[1].Name),
		Fix: "Raise its limit, or shorten what holds it.", Setting: sizeSetting(p), Try: doubled(p),
	}
}

// spread returns the pool of p's callers if that ran short after p did, or nil.
func spread(s *watch.Snapshot, p *watch.Pool) *watch.Pool {
	first, isShort := short(s, p)
	if !isShort || p.Saturation.Callers == "" {
		return nil
	}
	upstream := s.Pool(p.Saturation.Callers)
	if upstream == nil || upstream == p {
		return nil
	}
	if then, alsoShort := short(s, upstream); !alsoShort || then < first {
		return nil
	}
	return upstream
}

// sizeSetting is whichever of core and max bounds the pool.
func sizeSetting(p *watch.Pool) watch.Path {
	switch {
	case p.Name == watch.TimerPool:
		return "timers"
	case p.Ceiling.Value < p.Max.Value || p.Core == p.Max && p.Kind != watch.TomcatKind:
		return settingOf(p, "core")
	default:
		return settingOf(p, "max")
	}
}

// doubled is a value to try for the pool's sizeSetting.
func doubled(p *watch.Pool) string {
	size := 2 * min(max(p.Ceiling.Value, 1), limits.Threads.Max)
	if p.Ceiling.Value < p.Max.Value {
		size = min(size, p.Max.Value)
	}
	return strconv.Itoa(size)
}

func maxUnreachable(s *watch.Snapshot, p *watch.Pool) watch.Finding {
	_, isShort := short(s, p)
	waiting := agree(p.Queued.Value, "task waits", "tasks wait")
	switch {
	case !isShort || p.Ceiling.Value >= p.Max.Value:
		return watch.Finding{}
	case p.Queued.Value == 0:
		waiting = agree(p.PeakQueued.Value, "task waited", "tasks waited at once")
	}
	queue := "its queue is unbounded"
	if p.QueueLimit.Value != watch.Unbounded {
		queue = fmt.Sprintf("it rejects at threshold %d, before its queue is full", p.QueueLimit.Value)
	}
	f := watch.Finding{
		ID: MaxUnreachable, Why: fmt.Sprintf("%s, but %s never grows past %d: %s.", waiting, p.Name, p.Ceiling.Value, queue),
		Cause: "Only a full queue starts workers beyond core.", Fix: "Raise core.", Setting: settingOf(p, "core"), Try: doubled(p),
	}
	if p.Max.Value != watch.Unbounded {
		f.Try = strconv.Itoa(p.Max.Value)
	}
	return f
}

func waitExceedsTimeout(s *watch.Snapshot, p *watch.Pool) watch.Finding {
	if p.TimeoutsInQueue.Value == 0 || p.Queued.Value == 0 && s.Ending == nil {
		return watch.Finding{}
	}
	return watch.Finding{
		ID:    QueueWaitExceedsTimeout,
		Why:   fmt.Sprintf("%s timed out in the queue of %s, before any worker was free.", agree(p.TimeoutsInQueue.Value, "caller", "callers"), p.Name),
		Cause: "The queue is longer than the workers can clear in time.", Fix: "Shorten it, so that those calls fail fast.",
		Setting: settingOf(p, "queue"), Try: strconv.Itoa(p.PeakQueued.Value / 2),
	}
}

// growingQueue finds a queue that was at its longest about when the last task came.
func growingQueue(s *watch.Snapshot, p *watch.Pool) watch.Finding {
	const (
		leastLength = 20
		leastTime   = 3 * time.Second
	)
	strain, peak := p.Saturation, p.PeakQueued.Value
	growing := strain.WorstAt - strain.WorstSince
	if p.QueueLimit.Value != watch.Unbounded || peak < leastLength || growing < leastTime ||
		strain.LastArrival-strain.WorstAt > growing/10 || s.Ending == nil && 5*p.Queued.Value < 4*peak {
		return watch.Finding{}
	}
	f := watch.Finding{
		ID: QueueGrowing, Why: fmt.Sprintf("The queue of %s grew to %d in %s, and has no limit.", p.Name, peak, roughly(growing)),
		Cause: fmt.Sprintf("%.3g more tasks a second arrive than end.", float64(peak)/growing.Seconds()),
		Fix:   "Bound it, and add capacity.", Setting: settingOf(p, "queue"), Try: strconv.Itoa(leastLength),
	}
	if p.Kind == watch.BorrowKind {
		f.Setting, f.Try = settingOf(p, "max_wait"), passing.String()
	}
	return f
}

func saturatedPools(s *watch.Snapshot, before []watch.Finding) []watch.Finding {
	return slices.DeleteFunc(eachPool(saturated)(s, before), func(f watch.Finding) bool {
		return has(before, MaxUnreachable, f.Subject) || has(before, Bottleneck, f.Subject) ||
			has(before, Deadlock, watch.Subject{Kind: watch.WorkerSubject, Name: f.Subject.Name}) ||
			has(before, Deadlock, watch.Subject{Kind: watch.SlotSubject, Name: f.Subject.Name})
	})
}

func saturated(s *watch.Snapshot, p *watch.Pool) watch.Finding {
	if _, isShort := short(s, p); !isShort {
		return watch.Finding{}
	}
	f := watch.Finding{ID: Saturated, Cause: "Work arrives faster than it ends.", Fix: "Add capacity, or shorten what holds it."}
	f.Setting, f.Try = sizeSetting(p), doubled(p)
	busy := agree(p.Active.Value, "worker is busy", "workers are busy")
	if wait, count := commonestWait(p); count > 0 {
		busy += fmt.Sprintf(" (%d %s)", count, doing(wait))
		if 2*count > p.Active.Value && isForAThread(wait) && wait.Detail != p.Name {
			f.Cause, f.Fix, f.Setting, f.Try = "More workers would only wait too.", fmt.Sprintf("Look at %s.", wait.Detail), "", ""
		}
	}
	if p.Kind == watch.BorrowKind {
		busy = agree(p.Active.Value, "slot is lent", "slots are lent")
	}
	switch queued := p.Queued.Value; {
	case p.Name == watch.TimerPool:
		f.Why, f.Cause = "Every HystrixTimer thread was running a fallback, so timeouts came late.", "A fallback holds the timer that ran it."
		f.Fix = "Keep fallbacks quick, or raise timers."
	case queued > 0 && p.Full():
		f.Why = fmt.Sprintf("%s is full: %s, and its queue holds all %d that it may.", p.Name, busy, queued)
	case queued > 0:
		f.Why = fmt.Sprintf("%s has none to spare: %s, and %s.", p.Name, busy, agree(queued, "call waits", "calls wait"))
	case p.Full():
		f.Why = fmt.Sprintf("%s is full: %s, and it has no queue.", p.Name, busy)
	case !s.Has().History:
		f.Why = fmt.Sprintf("%s has none to spare: %s.", p.Name, busy)
	case p.Saturation.Overflowed == 0:
		return watch.Finding{} // a queue that came and went is a queue doing its job
	default:
		f.Why = fmt.Sprintf("%s had no room for %d of %d calls.", p.Name, p.Saturation.Overflowed, p.Submitted.Value)
	}
	return f
}

// commonestWait is where to look next.
func commonestWait(p *watch.Pool) (commonest watch.Wait, count int) {
	counts := map[watch.Wait]int{}
	for i := range p.Workers {
		if wait := waitOf(&p.Workers[i]); prepositions[wait.State] != "" {
			if counts[wait]++; counts[wait] > count {
				commonest, count = wait, counts[wait]
			}
		}
	}
	return commonest, count
}
