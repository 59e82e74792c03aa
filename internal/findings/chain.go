package findings

import (
	"math"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// This file follows trouble from a pool to what its workers wait for, and so on to the cause.

const (
	// longestChain bounds the links that are followed.
	longestChain = 32
	// aftermath is how long after its last saturation a pool can still be blamed, as for a breaker that stays open.
	aftermath = 15 * time.Second
)

// addChains sets the Chain of each finding about a pool or a command whose trouble comes from elsewhere.
func addChains(s *watch.Snapshot, found []watch.Finding) {
	chains := map[watch.Subject][]watch.Subject{}
	for i := range found {
		f := &found[i]
		if f.Chain != nil || f.ID == RateLimited { // a rate limit refuses whatever lies behind it
			continue
		}
		chain, known := chains[f.Subject]
		if !known {
			chain = chainFrom(s, f.Subject)
			chains[f.Subject] = chain
		}
		if len(chain) > 1 {
			f.Chain = chain
		}
	}
}

// chainFrom returns a subject, followed by each thing that the one before waits for, up to the last that is at fault.
func chainFrom(s *watch.Snapshot, start watch.Subject) []watch.Subject {
	chain := []watch.Subject{start}
	for len(chain) < longestChain {
		next, found := awaitedBy(s, chain[len(chain)-1])
		if !found || slices.Contains(chain, next) {
			break
		}
		chain = append(chain, next)
	}
	for len(chain) > 1 && !endsInFault(s, chain) {
		chain = chain[:len(chain)-1]
	}
	return chain
}

// endsInFault reports whether the last link of a chain is in trouble itself, rather than only being waited for.
func endsInFault(s *watch.Snapshot, chain []watch.Subject) bool {
	switch last := chain[len(chain)-1]; last.Kind {
	case watch.PoolSubject:
		return wasLatelySaturated(s, s.Pool(last.Name))
	case watch.BackendSubject:
		return isBackendAtFault(s, backendNamed(s, last.Name), chain)
	default:
		return last.Kind == watch.LockSubject
	}
}

// awaitedBy returns what a command or a pool mostly waits for.
func awaitedBy(s *watch.Snapshot, subject watch.Subject) (awaited watch.Subject, found bool) {
	if subject.Kind == watch.CommandSubject {
		c := commandNamed(s, subject.Name)
		return poolSubject(c.Pool), s.Pool(c.Pool) != nil
	}
	p := s.Pool(subject.Name)
	if subject.Kind != watch.PoolSubject || p == nil {
		return watch.Subject{}, false
	}
	wait := holdUp(s, p)
	awaited, found = objectOf(s, p, wait)
	// A worker that holds a slot shows only what it does with the slot. A pool that never ran short has no record of
	// its workers' waits, and a wait for room in a queue names no pool. But the filled pool knows its callers.
	isUnnamed := !found && (wait.State == "" || wait.State == watch.Waiting)
	for i := range s.Pools {
		callee := &s.Pools[i]
		if callee == p || callee.Saturation.Callers != p.Name || !wasLatelySaturated(s, callee) {
			continue
		}
		if isUnnamed || callee.Kind == watch.BorrowKind && holdUp(s, callee) == wait {
			return poolSubject(callee.Name), true
		}
	}
	return awaited, found
}

// objectOf returns what a wait of p's workers is for, if the snapshot has that.
func objectOf(s *watch.Snapshot, p *watch.Pool, wait watch.Wait) (object watch.Subject, found bool) {
	switch wait.State {
	case watch.Reading:
		return watch.Subject{Kind: watch.BackendSubject, Name: wait.Detail}, backendNamed(s, wait.Detail) != nil
	case watch.Blocked:
		return watch.Subject{Kind: watch.LockSubject, Name: wait.Detail}, true
	case watch.Waiting:
		name := wait.Detail
		if c := commandNamed(s, name); c != nil && c.Pool != "" && c.Pool != p.Name {
			name = c.Pool
		}
		return poolSubject(name), s.Pool(name) != nil
	default:
		return watch.Subject{}, false
	}
}

// holdUp returns what keeps a pool's workers: what most of them do now if the pool is in trouble, and otherwise what
// they did when it last was. It is zero if that is unknown.
func holdUp(s *watch.Snapshot, p *watch.Pool) watch.Wait {
	troubledNow := p.Orphans.Value > 0 || p.Queued.Value > 0 || p.Full()
	switch {
	case troubledNow && s.Ending == nil:
		return commonestActivity(s, p)
	case wasLatelySaturated(s, p):
		return p.Saturation.HeldBy
	case s.Ending != nil:
		return p.LastOrphan
	default:
		return commonestActivity(s, p)
	}
}

// commonestActivity returns what most of a pool's busy workers do, or most of the threads that hold its slots.
func commonestActivity(s *watch.Snapshot, p *watch.Pool) watch.Wait {
	var waits tally
	if p.Kind != watch.BorrowKind {
		for i := range p.Workers {
			if w := &p.Workers[i]; w.State != watch.Idle {
				waits.add(waitOf(w))
			}
		}
		return waits.commonest
	}
	holders := map[string]bool{}
	for i := range p.Workers {
		if slot := &p.Workers[i]; slot.State != watch.Idle && !slot.Leaked {
			holders[slot.Detail] = true
		}
	}
	for _, t := range s.Threads() {
		if t.State != watch.Idle && holders[t.Name] {
			waits.add(waitOf(t))
		}
	}
	return waits.commonest
}

// wasLatelySaturated reports whether a pool is short of workers, or has been within the aftermath.
func wasLatelySaturated(s *watch.Snapshot, p *watch.Pool) bool {
	history := p.Saturation
	wasShort := history.Overflowed > 0 || history.Latest-history.WorstSince >= longestBurst && hadLongQueue(p)
	isRecent := s.Ending != nil || s.At-history.Latest <= aftermath
	return isSaturated(s, p) || wasShort && isRecent
}

// hadLongQueue reports whether a pool's queue has been at least half as long as the pool is large.
func hadLongQueue(p *watch.Pool) bool { return 2*p.PeakQueued.Value >= p.PeakSize.Value }

// isBackendAtFault tells a backend that holds up a chain from a healthy backend behind a pool that is too small.
func isBackendAtFault(s *watch.Snapshot, b *watch.Backend, chain []watch.Subject) bool {
	return isSlowdownToBlame(s, b, chain) || isOverloaded(s, b) || b.Usual >= shortestTimeoutIn(s, chain)
}

// isSlowdownToBlame reports whether a backend was slow while the pool just before it in a chain was in trouble.
func isSlowdownToBlame(s *watch.Snapshot, b *watch.Backend, chain []watch.Subject) bool {
	slowdown := b.Slowdown
	if slowdown == nil || !slowdown.Until.Known {
		return slowdown != nil
	}
	p := s.Pool(chain[len(chain)-2].Name)
	troubleBegan, saturated := saturatedSince(s, p)
	if orphan := oldestOrphan(p); orphan != nil {
		troubleBegan = orphan.Started
	} else if !saturated {
		return s.Ending != nil || s.At-slowdown.Until.Value <= aftermath
	}
	return troubleBegan <= slowdown.Until.Value+longestBurst
}

// isOverloaded reports whether as many requests wait for a backend as it can serve or, in a source that has ended,
// ever did.
func isOverloaded(s *watch.Snapshot, b *watch.Backend) bool {
	waiting := b.Waiting
	if s.Ending != nil {
		waiting = b.PeakWaiting
	}
	return waiting > 0 && waiting >= b.PeakServing
}

// shortestTimeoutIn returns the shortest timeout of the commands on a chain's pools.
func shortestTimeoutIn(s *watch.Snapshot, chain []watch.Subject) time.Duration {
	shortest := time.Duration(math.MaxInt64)
	for _, p := range poolsOf(s, chain) {
		if c := shortestTimeout(s, p); c != nil {
			shortest = min(shortest, c.Timeout.Value)
		}
	}
	return shortest
}

func poolsOf(s *watch.Snapshot, chain []watch.Subject) []*watch.Pool {
	var pools []*watch.Pool
	for _, link := range chain {
		if p := s.Pool(link.Name); link.Kind == watch.PoolSubject && p != nil {
			pools = append(pools, p)
		}
	}
	return pools
}

func backendNamed(s *watch.Snapshot, name string) *watch.Backend {
	if i := slices.IndexFunc(s.Backends, func(b watch.Backend) bool { return b.Name == name }); i >= 0 {
		return &s.Backends[i]
	}
	return nil
}

func commandNamed(s *watch.Snapshot, name string) *watch.Command {
	if i := slices.IndexFunc(s.Commands, func(c watch.Command) bool { return c.Name == name }); i >= 0 {
		return &s.Commands[i]
	}
	return nil
}
