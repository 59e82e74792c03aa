package findings

import (
	"fmt"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

func orphans(s *watch.Snapshot, p *watch.Pool) watch.Finding {
	f, wait := watch.Finding{ID: Orphans}, p.LastOrphan
	var oldest *watch.Thread
	for i := range p.Workers {
		if w := &p.Workers[i]; w.Orphaned.Known && (oldest == nil || w.Orphaned.Value < oldest.Orphaned.Value) {
			oldest, wait = w, waitOf(w)
		}
	}
	switch n := p.Orphans.Value; {
	case n > 0 && !s.Has().Calls:
		return sampledOrphans(s, p, oldest)
	case n == 1 && oldest != nil:
		f.Why = fmt.Sprintf("%s is still %s for a caller that left %s ago.", oldest.Name, oldest.State, roughly(s.At-oldest.Orphaned.Value))
	case n > 0:
		f.Why = fmt.Sprintf("%d of %d %s workers are busy for callers that already left.", n, p.Size.Value, p.Name)
	case s.Ending != nil && p.Orphaned.Value > 0:
		f.Why = fmt.Sprintf("%s of %s outlived the caller, %d at once, and wasted %s.",
			agree(p.Orphaned.Value, "task", "tasks"), p.Name, p.PeakOrphans.Value, watch.Brief(p.Wasted.Value))
	default:
		return watch.Finding{}
	}
	explainOrphan(&f, s, p, wait)
	return f
}

// sampledOrphans has an oldest only if the source has stacks.
func sampledOrphans(s *watch.Snapshot, p *watch.Pool, oldest *watch.Thread) watch.Finding {
	f := watch.Finding{
		ID: Orphans, Why: fmt.Sprintf("%d of %v %s workers are busy for callers that already left.", p.Orphans.Value, p.Size, p.Name),
		Cause: "Most often they are in a socket read, which no interrupt ends.", Fix: "Set a read timeout below the caller's.",
	}
	switch {
	case oldest != nil:
		f.Why = fmt.Sprintf("%d of %v %s workers are suspected orphans: one has been in its read%s for %s.",
			p.Orphans.Value, p.Size, p.Name, in(s, oldest), roughly(s.At-oldest.Since))
		f.Cause = "No interrupt ends a socket read."
	case p.Suspected:
		f.Why = fmt.Sprintf("%d of %v %s workers are suspected orphans: busy, with no command waiting for them.", p.Orphans.Value, p.Size, p.Name)
	}
	if command := hastiest(s, p); command != nil {
		f.Fix = fmt.Sprintf("Set a read timeout below %s.", watch.Brief(command.Timeout.Value))
	}
	return f
}

// explainOrphan says what would have freed an orphan when its caller left.
func explainOrphan(f *watch.Finding, s *watch.Snapshot, p *watch.Pool, wait watch.Wait) {
	command := hastiest(s, p)
	backend := slices.IndexFunc(s.Backends, func(b watch.Backend) bool { return wait.Deaf && wait.State == watch.Reading && b.Name == wait.Detail })
	switch {
	case backend >= 0 && command != nil && s.Backends[backend].ReadTimeout < command.Timeout.Value:
		f.Cause, f.Fix = "The read timeout is short enough, but came too late for this read.", "Let it end."
	case backend >= 0:
		f.Cause, f.Fix = "No interrupt ends a socket read.", "Set a read timeout below the caller's."
		if f.Setting = watch.BackendSection.Entry(wait.Detail).Key("read_timeout"); command != nil {
			timeout := command.Timeout.Value
			f.Fix = fmt.Sprintf("Set a read timeout below %s.", watch.Brief(timeout))
			f.Try = (timeout - timeout/10).Truncate(time.Millisecond).String()
		}
	case wait.Deaf:
		f.Cause, f.Fix = "No interrupt ends this work.", "Give it a time limit of its own."
	default:
		f.Cause, f.Fix = "Nothing tells the work that its caller has left.", "Interrupt it then."
		if command != nil {
			f.Setting, f.Try = watch.CommandSection.Entry(command.Name).Key("interrupt"), "true"
		}
	}
}

// hastiest returns the pool's command with the shortest timeout, or nil.
func hastiest(s *watch.Snapshot, p *watch.Pool) (found *watch.Command) {
	for i, c := range s.Commands {
		if c.Pool == p.Name && c.Timeout.Known && (found == nil || c.Timeout.Value < found.Timeout.Value) {
			found = &s.Commands[i]
		}
	}
	return found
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
		ID: Leak, Why: fmt.Sprintf("%s has lost %s.", p.Name, agree(leaked, "slot", "slots")),
		Cause: "A borrower ended without giving its slot back.", Fix: "Return it on every path, errors included.",
	}
}
