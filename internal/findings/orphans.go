package findings

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/wording"
)

// orphans finds the workers that are busy for callers that have left or, in a source that has ended, ever were.
func orphans(s *watch.Snapshot, p *watch.Pool) *watch.Finding {
	if p.Kind == watch.BorrowKind {
		return nil // an orphaned slot is reported with the worker that holds it
	}
	oldest := oldestOrphan(p)
	count := p.Orphans.Value
	f := &watch.Finding{ID: Orphans}
	switch {
	case count > 0 && !s.Has().Calls && oldest != nil && !p.Suspected:
		return interruptedOrphans(s, p, oldest)
	case count > 0 && !s.Has().Calls:
		return inferredOrphans(s, p, oldest)
	case count == 1 && oldest != nil:
		f.Why = fmt.Sprintf("%s is still %s for a caller that left %s ago.",
			oldest.Name, oldest.State, roughly(s.At-oldest.Orphaned.Value))
	case count > 0:
		f.Why = orphansAtWork(p)
	case s.Ending != nil && p.Orphaned.Value > 0:
		tasks := wording.Counted(p.Orphaned.Value, "task", "tasks")
		f.Why = fmt.Sprintf("%s of %s outlived the caller, %d at once, and wasted %s.",
			tasks, p.Name, p.PeakOrphans.Value, watch.Brief(p.Wasted.Value))
	default:
		return nil
	}
	wait := p.LastOrphan
	if oldest != nil {
		wait = waitOf(oldest)
	}
	command := shortestTimeout(s, p)
	// Work that timed out in the queue is an orphan before it has done anything, so its own wait tells nothing.
	if oldest == nil && command != nil && command.IsResilience4j() && wait == (watch.Wait{State: watch.Running}) {
		wait = p.Saturation.HeldBy
	}
	adviseOnOrphan(f, s, wait, command)
	return f
}

func orphansAtWork(p *watch.Pool) string {
	return orphansOf(p, "is busy for a caller that already left.", "are busy for callers that already left.")
}

// oldestOrphan returns the worker whose caller left first, or nil.
func oldestOrphan(p *watch.Pool) *watch.Thread {
	if p.Orphans == watch.Known(0) {
		return nil
	}
	var oldest *watch.Thread
	for i := range p.Workers {
		w := &p.Workers[i]
		if w.Orphaned.Known && (oldest == nil || w.Orphaned.Value < oldest.Orphaned.Value) {
			oldest = w
		}
	}
	return oldest
}

// interruptedOrphans is the finding for workers that have kept their interrupt flags from one sample to the next.
func interruptedOrphans(s *watch.Snapshot, p *watch.Pool, oldest *watch.Thread) *watch.Finding {
	isElsewhere := func(w watch.Thread) bool {
		return w.Orphaned.Known && (w.State != oldest.State || w.Stack != oldest.Stack)
	}
	several := "are orphans: interrupted, yet still"
	if slices.ContainsFunc(p.Workers, isElsewhere) {
		several = "are interrupted orphans. The oldest is"
	}
	verdict := orphansOf(p, "is an orphan: interrupted, yet still", several)
	f := &watch.Finding{
		ID:        Orphans,
		Why:       fmt.Sprintf("%s %s%s.", verdict, oldest.State, inFunction(s, oldest)),
		Cause:     "The task does not heed its interrupt.",
		Fix:       "Give its work a time limit of its own.",
		Certainty: watch.Likely,
		Confirm:   "See that cancel(true) is what interrupts these workers.",
	}
	if oldest.State == watch.Reading {
		f.Cause = "No interrupt ends a socket read."
		f.Fix = readTimeoutFix(nil)
	}
	adviseReplacements(f, s, p)
	return f
}

// adviseReplacements suggests a worker in place of each orphan, if the pool is short of workers and can be resized.
// In a running process that is the only relief, because nothing outside the process can end an orphan's work.
func adviseReplacements(f *watch.Finding, s *watch.Snapshot, p *watch.Pool) {
	if s.Has().Settings && isSaturated(s, p) {
		f.Fix += " Until then, add workers."
		f.Setting = sizeSetting(p)
		f.Try = strconv.Itoa(p.Ceiling.Value + p.Orphans.Value)
	}
}

// inferredOrphans is the finding for a source that does not see calls. oldest is nil unless the source has stacks.
func inferredOrphans(s *watch.Snapshot, p *watch.Pool, oldest *watch.Thread) *watch.Finding {
	f := &watch.Finding{
		ID:    Orphans,
		Why:   orphansAtWork(p),
		Cause: "Most often they are in a socket read, which no interrupt ends.",
		Fix:   readTimeoutFix(shortestTimeout(s, p)),
	}
	if p.Suspected {
		f.Certainty = watch.Likely
		f.Confirm = "See whether the pool's commands time out."
	}
	adviseReplacements(f, s, p)
	switch {
	case oldest != nil:
		suspects := orphansOf(p, "is a suspected orphan: it", "are suspected orphans: one")
		f.Why = fmt.Sprintf("%s has been in its read%s for %s.",
			suspects, inFunction(s, oldest), roughly(s.At-oldest.Since))
		f.Cause = "No interrupt ends a socket read."
	case p.Suspected:
		f.Why = orphansOf(p, "is a suspected orphan: busy, with no command waiting for it.",
			"are suspected orphans: busy, with no command waiting for them.")
	}
	return f
}

// adviseOnOrphan fills in why an orphan's wait outlasted its caller, and what would have ended the wait. command is
// the caller's command, or nil.
func adviseOnOrphan(f *watch.Finding, s *watch.Snapshot, wait watch.Wait, command *watch.Command) {
	backend := slices.IndexFunc(s.Backends, func(b watch.Backend) bool { return b.Name == wait.Detail })
	readsSocket := wait.Deaf && wait.State == watch.Reading && backend >= 0
	connectsTo := slices.IndexFunc(s.Backends, func(b watch.Backend) bool {
		return watch.ConnectingTo(b.Name) == wait.Detail
	})
	switch {
	case command != nil && command.IsResilience4j():
		explainTimeLimitersOrphan(f, s, wait, command)
	case wait.Deaf && connectsTo >= 0:
		f.Cause = "No interrupt ends a socket's connect."
		f.Fix = "Set a connect timeout below the caller's."
	case wait.Detail == watch.Computing && s.CPU.Cores.Known:
		f.Cause = "No interrupt ends a computation, which keeps a core from the callers that still wait."
		f.Fix = "Start only what can end in time."
	case readsSocket && command != nil && s.Backends[backend].ReadTimeout < command.Timeout.Value:
		f.Cause = "The read timeout is short enough, but came too late for this read."
		f.Fix = "Let it end."
	case readsSocket:
		f.Cause = "No interrupt ends a socket read."
		adviseReadTimeout(f, wait.Detail, command)
	case wait.Deaf:
		f.Cause = "No interrupt ends this work."
		f.Fix = "Give it a time limit of its own."
	default:
		f.Cause = "Nothing tells the work that its caller has left."
		f.Fix = "Interrupt it then."
		if command != nil {
			f.Setting = watch.CommandSection.Entry(command.Name).Key("interrupt")
			f.Try = "true"
		}
	}
}

// adviseReadTimeout suggests a read timeout that ends a read before its command times out. command may be nil.
func adviseReadTimeout(f *watch.Finding, backend string, command *watch.Command) {
	f.Fix = readTimeoutFix(command)
	if command != nil {
		f.Setting = watch.BackendSection.Entry(backend).Key("read_timeout")
		timeout := command.Timeout.Value
		f.Try = (timeout - timeout/10).Truncate(time.Millisecond).String()
	}
}

func readTimeoutFix(command *watch.Command) string {
	if command == nil {
		return "Set a read timeout below the caller's."
	}
	return fmt.Sprintf("Set a read timeout below %s.", watch.Brief(command.Timeout.Value))
}

// shortestTimeout returns the pool's command with the shortest timeout, or nil.
func shortestTimeout(s *watch.Snapshot, p *watch.Pool) *watch.Command {
	var shortest *watch.Command
	for i := range s.Commands {
		c := &s.Commands[i]
		if c.Pool == p.Name && c.Timeout.Known && (shortest == nil || c.Timeout.Value < shortest.Timeout.Value) {
			shortest = c
		}
	}
	return shortest
}
