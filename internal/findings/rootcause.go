package findings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/wording"
)

// rootCauses finds each backend or lock that holds up a chain of two or more pools. Where the cause is a pool, the
// rules on saturation name it.
func rootCauses(s *watch.Snapshot, _ []watch.Finding) []watch.Finding {
	if !s.Has().History || len(s.Pools) < 2 {
		return nil
	}
	var found []watch.Finding
	for _, chain := range troubledChains(s) {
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

// troubledChains returns the chains from the pools that are short of workers or have orphans, and from the commands
// whose breakers have opened by themselves. For a source that has ended, it returns those that ever did.
func troubledChains(s *watch.Snapshot) [][]watch.Subject {
	var chains [][]watch.Subject
	for i := range s.Pools {
		p := &s.Pools[i]
		hasOrphans := p.Orphans.Value > 0 || s.Ending != nil && p.Orphaned.Value > 0
		isTroubled := hasOrphans || isSaturated(s, p)
		if watch.IsTimerPool(p.Name) || !isTroubled && !wasLatelySaturated(s, p) {
			continue
		}
		// A breaker lets the pools drain now and then, but the outage lasts as long as its cause.
		if chain := chainFrom(s, poolSubject(p.Name)); isTroubled || isSlowNow(s, chain[len(chain)-1]) {
			chains = append(chains, chain)
		}
	}
	for _, c := range s.Commands {
		if c.Breaker == watch.BreakerOpen || s.Ending != nil && c.BreakerOpened.Value > 0 {
			chains = append(chains, chainFrom(s, watch.Subject{Kind: watch.CommandSubject, Name: c.Name}))
		}
	}
	return chains
}

func isSlowNow(s *watch.Snapshot, subject watch.Subject) bool {
	if subject.Kind != watch.BackendSubject {
		return false
	}
	slowdown := backendNamed(s, subject.Name).Slowdown
	return slowdown != nil && !slowdown.Until.Known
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
		f.Why = fmt.Sprintf("%s, so %s.", trouble, strings.Join(symptoms, ", and "))
	}
	var names []string
	for _, link := range chain {
		names = append(names, link.Name)
	}
	f.Cause = "Each waits for the next: " + strings.Join(names, " → ") + "."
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

// describeSymptoms says how the links of a chain show the trouble, from the cause outwards. A pool that only passes
// the wait on is left out.
func describeSymptoms(s *watch.Snapshot, chain []watch.Subject) []string {
	ended := s.Ending != nil
	var full, filled, clauses []string
	for _, p := range slices.Backward(poolsOf(s, chain)) {
		hasWorkers := p.Kind != watch.BorrowKind
		switch {
		case !ended && hasWorkers && p.Orphans.Value > 0:
			clause := orphansOf(p, "is busy for a caller that left", "are busy for callers that left")
			clauses = append(clauses, clause)
		case !ended && (p.Queued.Value > 0 || p.Full()):
			full = append(full, p.Name)
		case wasLatelySaturated(s, p):
			filled = append(filled, p.Name)
		case ended && hasWorkers && p.Orphaned.Value > 0:
			clauses = append(clauses, p.Name+" worked for callers that had left")
		}
	}
	switch {
	case len(full) == 1:
		clauses = slices.Insert(clauses, 0, full[0]+" is full")
	case len(full) > 1:
		clauses = slices.Insert(clauses, 0, wording.List(full)+" are full")
	case len(filled) > 0:
		clauses = slices.Insert(clauses, 0, wording.List(filled)+" filled")
	}
	switch start := chain[0]; {
	case start.Kind == watch.CommandSubject && ended:
		clauses = append(clauses, "the breaker of "+start.Name+" opened")
	case start.Kind == watch.CommandSubject:
		clauses = append(clauses, "the breaker of "+start.Name+" is open")
	}
	return clauses
}
