package findings

import (
	"fmt"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

func orphans(s *watch.Snapshot, p *watch.Pool) watch.Finding {
	n := p.Orphans.Value
	if n == 0 {
		return watch.Finding{}
	}
	why := fmt.Sprintf("%d of %d %s workers are busy for callers that already left.", n, p.Size.Value, p.Name)
	var oldest *watch.Thread
	for i := range p.Workers {
		if w := &p.Workers[i]; w.Orphaned.Known && (oldest == nil || w.Orphaned.Value < oldest.Orphaned.Value) {
			oldest = w
		}
	}
	if oldest == nil {
		return watch.Finding{ID: "orphans", Why: why}
	}
	if n == 1 {
		why = fmt.Sprintf("%s is still %s for a caller that left %s ago.",
			oldest.Name, oldest.State, watch.Brief((s.At - oldest.Orphaned.Value).Round(100*time.Millisecond)))
	}
	return watch.Finding{ID: "orphans", Why: why, Fix: freeing(s, p, oldest)}
}

// freeing says what would have freed an orphan when its caller left.
func freeing(s *watch.Snapshot, p *watch.Pool, orphan *watch.Thread) string {
	switch {
	case orphan.State == watch.Reading && orphan.Deaf:
		return fmt.Sprintf("No interrupt ends a socket read: set a read timeout below %s.", patience(s, p))
	case orphan.Deaf:
		return "No interrupt ends this wait: give it a time limit of its own."
	default:
		return "Interrupt the work when its caller gives up."
	}
}

func patience(s *watch.Snapshot, p *watch.Pool) string {
	least := watch.Maybe[time.Duration]{}
	for _, c := range s.Commands {
		if c.Pool == p.Name && c.Timeout.Known && (!least.Known || c.Timeout.Value < least.Value) {
			least = c.Timeout
		}
	}
	if !least.Known {
		return "the caller's"
	}
	return watch.Brief(least.Value)
}

func leak(_ *watch.Snapshot, p *watch.Pool) watch.Finding {
	leaked := 0
	for i := range p.Workers {
		if p.Workers[i].Leaked {
			leaked++
		}
	}
	if leaked == 0 {
		return watch.Finding{}
	}
	return watch.Finding{
		ID:  "leak",
		Why: fmt.Sprintf("%s has lost %s.", p.Name, agree(leaked, "slot that was never given back", "slots that were never given back")),
		Fix: "Give the slot back on every path, errors included.",
	}
}

func maxUnreachable(s *watch.Snapshot, p *watch.Pool) watch.Finding {
	waiting := agree(p.Queued.Value, "task waits", "tasks wait")
	switch {
	case p.Ceiling.Value >= p.Max.Value:
		return watch.Finding{}
	case p.Queued.Value > 0:
	case s.Ending != nil && p.PeakQueued.Value > 0 && p.Max.Value != watch.Unbounded: // a max that was set in vain
		waiting = agree(p.PeakQueued.Value, "task waited", "tasks waited at once")
	default:
		return watch.Finding{}
	}
	queue := "its queue is unbounded"
	if p.QueueLimit.Value != watch.Unbounded {
		queue = fmt.Sprintf("it rejects at threshold %d, before its queue is full", p.QueueLimit.Value)
	}
	return watch.Finding{
		ID:  "max-unreachable",
		Why: fmt.Sprintf("%s, but %s never grows past %d: %s.", waiting, p.Name, p.Ceiling.Value, queue),
		Fix: "Only a full queue starts workers beyond core. Raise core, or shorten the queue.",
	}
}

func saturated(_ *watch.Snapshot, p *watch.Pool) watch.Finding {
	queued := p.Queued.Value
	if !p.Full() && (queued == 0 || p.Ceiling.Value < p.Max.Value) { // the latter is maxUnreachable's
		return watch.Finding{}
	}
	f := watch.Finding{ID: "saturated", Fix: "Add capacity, or shorten what holds it."}
	busy := agree(p.Active.Value, "worker is busy", "workers are busy")
	if example, count := mostlyWaiting(p); count > 0 {
		busy += fmt.Sprintf(" (%d %s)", count, doing(example))
		if 2*count > p.Active.Value && waitsForAThread(example) && example.Detail != p.Name {
			f.Fix = fmt.Sprintf("More workers would only wait too: look at %s.", example.Detail)
		}
	}
	if p.Kind == watch.BorrowKind {
		busy = agree(p.Active.Value, "slot is lent", "slots are lent")
	}
	switch {
	case p.Name == watch.TimerPool:
		f.Why = fmt.Sprintf("Every HystrixTimer thread is running a fallback, so %s late.", agree(queued, "timeout is", "timeouts are"))
		f.Fix = "Keep fallbacks quick, or raise timers."
	case !p.Full():
		f.Why = fmt.Sprintf("%s has none to spare: %s, and %s.", p.Name, busy, agree(queued, "call waits", "calls wait"))
	case queued > 0:
		f.Why = fmt.Sprintf("%s is full: %s, and its queue holds all %d that it may.", p.Name, busy, queued)
	default:
		f.Why = fmt.Sprintf("%s is full: %s, and it has no queue.", p.Name, busy)
	}
	return f
}

// mostlyWaiting finds the commonest wait of a pool's workers, which is where to look next.
func mostlyWaiting(p *watch.Pool) (example *watch.Thread, count int) {
	counts := map[string]int{}
	for i := range p.Workers {
		if w := &p.Workers[i]; prepositions[w.State] != "" {
			wait := doing(w)
			if counts[wait]++; counts[wait] > count {
				example, count = w, counts[wait]
			}
		}
	}
	return example, count
}
