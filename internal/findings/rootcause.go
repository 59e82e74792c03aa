package findings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
)

// rootCauses finds each backend or lock that holds up a chain of two or more pools. Where the cause is a pool, the
// rules on saturation name it.
func rootCauses(s *watch.Snapshot, _ []watch.Finding) []watch.Finding {
	if !s.Has().History || len(s.Pools) < 2 {
		return nil
	}
	var found []watch.Finding
	for _, start := range troubledSubjects(s) {
		chain := chainFrom(s, start)
		root := chain[len(chain)-1]
		isOutside := root.Kind == watch.BackendSubject || root.Kind == watch.LockSubject
		if !isOutside || len(poolsOf(s, chain)) < 2 {
			continue
		}
		same := slices.IndexFunc(found, func(f watch.Finding) bool { return f.Subject == root })
		if same < 0 {
			found = append(found, rootCause(s, chain))
		} else if len(chain) > len(found[same].Chain) {
			found[same] = rootCause(s, chain)
		}
	}
	return found
}

// troubledSubjects returns the pools that are short of workers or have orphans, and the commands whose breakers have
// opened by themselves. For a source that has ended, it returns those that ever did.
func troubledSubjects(s *watch.Snapshot) []watch.Subject {
	var subjects []watch.Subject
	for i := range s.Pools {
		p := &s.Pools[i]
		hasOrphans := p.Orphans.Value > 0 || s.Ending != nil && p.Orphaned.Value > 0
		if p.Name != watch.TimerPool && (hasOrphans || isSaturated(s, p)) {
			subjects = append(subjects, poolSubject(p.Name))
		}
	}
	for _, c := range s.Commands {
		if c.Breaker == watch.BreakerOpen || s.Ending != nil && c.BreakerOpened.Value > 0 {
			subjects = append(subjects, watch.Subject{Kind: watch.CommandSubject, Name: c.Name})
		}
	}
	return subjects
}

func rootCause(s *watch.Snapshot, chain []watch.Subject) watch.Finding {
	root := chain[len(chain)-1]
	f := watch.Finding{ID: RootCause, Subject: root, Chain: chain}
	var trouble string
	if root.Kind == watch.LockSubject {
		trouble = "Threads queue for " + root.Name
		f.Fix = "Move the slow work out of the lock."
	} else {
		trouble = describeBackend(s, backendNamed(s, root.Name), chain)
		f.Fix = fmt.Sprintf("Mend %s, or give up on it sooner.", root.Name)
	}
	f.Why = trouble + "."
	if symptoms := describeSymptoms(s, chain); len(symptoms) > 0 {
		f.Why = fmt.Sprintf("%s, so %s.", trouble, listed(symptoms))
	}
	var awaited []string
	for _, link := range chain[1:] {
		awaited = append(awaited, link.Name)
	}
	f.Cause = fmt.Sprintf("The wait is passed on: %s waits for %s.",
		chain[0].Name, strings.Join(awaited, ", that for "))
	return f
}

// describeBackend says what is wrong with the backend at the end of a chain.
func describeBackend(s *watch.Snapshot, b *watch.Backend, chain []watch.Subject) string {
	if !isSlowdownToBlame(s, b, chain) {
		switch {
		case !isOverloaded(s, b):
			return fmt.Sprintf("%s takes %s", b.Name, watch.Brief(b.Usual))
		case s.Ending != nil:
			return fmt.Sprintf("%s serves %d at once and had %d more waiting", b.Name, b.PeakServing, b.PeakWaiting)
		default:
			return fmt.Sprintf("%s serves %d at once and has %d more waiting", b.Name, b.Serving, b.Waiting)
		}
	}
	slowdown := b.Slowdown
	isOver := slowdown.Until.Known || s.Ending != nil
	times := fmt.Sprintf("%s (usually %s)", watch.Brief(slowdown.Typical), watch.Brief(b.Usual))
	switch {
	case slowdown.Hangs && isOver:
		return b.Name + " left requests unanswered"
	case slowdown.Hangs:
		return b.Name + " leaves requests unanswered"
	case isOver:
		return b.Name + " took " + times
	default:
		return b.Name + " takes " + times
	}
}

// describeSymptoms has a clause for each link of a chain that shows the trouble, from the cause outwards.
func describeSymptoms(s *watch.Snapshot, chain []watch.Subject) []string {
	var clauses []string
	for _, link := range slices.Backward(chain) {
		var clause string
		switch {
		case link.Kind == watch.CommandSubject && s.Ending != nil:
			clause = "the breaker of " + link.Name + " opened"
		case link.Kind == watch.CommandSubject:
			clause = "the breaker of " + link.Name + " is open"
		case link.Kind == watch.PoolSubject:
			clause = describeSymptom(s, s.Pool(link.Name))
		}
		if clause != "" {
			clauses = append(clauses, clause)
		}
	}
	return clauses
}

// describeSymptom returns "" for a pool that only passes the wait on.
func describeSymptom(s *watch.Snapshot, p *watch.Pool) string {
	orphans := p.Orphans.Value
	hasWorkers := p.Kind != watch.BorrowKind
	switch {
	case s.Ending == nil && hasWorkers && orphans > 0:
		return fmt.Sprintf("%d of %d %s workers work for callers that left", orphans, p.Size.Value, p.Name)
	case s.Ending == nil && (p.Queued.Value > 0 || p.Full()):
		return p.Name + " is full"
	case wasLatelySaturated(s, p):
		return p.Name + " filled"
	case s.Ending != nil && hasWorkers && p.Orphaned.Value > 0:
		return p.Name + " worked for callers that had left"
	default:
		return ""
	}
}

// listed joins clauses as "a, b, and c".
func listed(clauses []string) string {
	last := len(clauses) - 1
	if last == 0 {
		return clauses[0]
	}
	return strings.Join(clauses[:last], ", ") + ", and " + clauses[last]
}
