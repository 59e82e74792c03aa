package findings

import (
	"fmt"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// The rules in this file infer from thread stacks what the engine would know outright.

// workersWaitingFor returns the workers of a pool that wait for that reason.
func workersWaitingFor(s *watch.Snapshot, p *watch.Pool, reason watch.Reason) []*watch.Thread {
	if !s.Has().Stacks {
		return nil
	}
	var workers []*watch.Thread
	for i := range p.Workers {
		if p.Workers[i].Reason == reason {
			workers = append(workers, &p.Workers[i])
		}
	}
	return workers
}

func namesOf(threads []*watch.Thread) []string {
	var names []string
	for _, t := range threads {
		names = append(names, t.Name)
	}
	return names
}

// starvation finds a pool of two or more workers that all wait for futures.
func starvation(s *watch.Snapshot, p *watch.Pool) *watch.Finding {
	waiters := workersWaitingFor(s, p, watch.AwaitsFuture)
	if len(waiters) < 2 || len(waiters) < len(p.Workers) {
		return nil
	}
	where := inFunction(s, waiters[0])
	return &watch.Finding{
		ID:      Starvation,
		Why:     fmt.Sprintf("All %d workers of %s wait for futures%s.", len(waiters), p.Name, where),
		Cause:   "If that work is queued on the same pool, none of it will run.",
		Fix:     "Use another pool for the inner call.",
		Members: namesOf(waiters),
	}
}

// connectionWait finds a pool in which two or more workers, and half of the busy workers, wait for a connection.
func connectionWait(s *watch.Snapshot, p *watch.Pool) *watch.Finding {
	waiters := workersWaitingFor(s, p, watch.AwaitsConnection)
	if len(waiters) < 2 || 2*len(waiters) < p.Active.Value {
		return nil
	}
	return &watch.Finding{
		ID: ConnectionWait,
		Why: fmt.Sprintf("%d of %d %s workers wait for a connection%s.",
			len(waiters), len(p.Workers), p.Name, inFunction(s, waiters[0])),
		Cause:   "More workers would only wait too.",
		Fix:     "Shorten what holds the connections, or add some.",
		Members: namesOf(waiters),
	}
}

// longRead is longer than any healthy call that a whole pool would be in at once.
const longRead = 2 * time.Second

// stuckReading finds an executor whose workers are all in long reads. It leaves Hystrix's pools to the rule on
// orphans, and passes over threads of no executor, which may well be there to listen.
func stuckReading(s *watch.Snapshot, p *watch.Pool) *watch.Finding {
	isExecutor := p.Kind == watch.JDKKind || p.Kind == watch.TomcatKind
	if !s.Has().Stacks || !isExecutor || len(p.Workers) < 2 {
		return nil
	}
	var readers []string
	shortestRead := s.At - p.Workers[0].Since
	for i := range p.Workers {
		w := &p.Workers[i]
		shortestRead = min(shortestRead, s.At-w.Since)
		if w.State != watch.Reading || shortestRead < longRead {
			return nil
		}
		readers = append(readers, w.Name)
	}
	return &watch.Finding{
		ID: StuckReading,
		Why: fmt.Sprintf("All %d workers of %s have been reading for at least %s%s.",
			len(readers), p.Name, watch.Brief(shortestRead), inFunction(s, &p.Workers[0])),
		Cause:   "A backend is slow or hung.",
		Fix:     "Give that client a read timeout.",
		Members: readers,
	}
}

// lockConvoys finds the locks that several threads queue for, unless the lock's owner is in a deadlock.
func lockConvoys(s *watch.Snapshot, earlier []watch.Finding) []watch.Finding {
	const fewestWaiters = 3
	if !s.Has().Stacks {
		return nil
	}
	threadsByID := map[int64]*watch.Thread{}
	waitersByLock := map[string][]*watch.Thread{}
	for _, t := range s.Threads() {
		threadsByID[t.ID] = t
		if t.State == watch.Blocked {
			waitersByLock[t.Detail] = append(waitersByLock[t.Detail], t)
		}
	}
	deadlocked := deadlockedThreads(earlier)
	var found []watch.Finding
	for _, lock := range s.Locks {
		var owner *watch.Thread
		if len(lock.Holders) > 0 {
			owner = threadsByID[lock.Holders[0]]
		}
		waiters := waitersByLock[lock.Name]
		if len(waiters) >= fewestWaiters && (owner == nil || !deadlocked[owner.Name]) {
			found = append(found, lockConvoy(s, lock.Name, owner, waiters))
		}
	}
	return found
}

// deadlockedThreads returns the names of the members of the deadlocks among some findings.
func deadlockedThreads(found []watch.Finding) map[string]bool {
	names := map[string]bool{}
	for _, f := range found {
		if f.ID == Deadlock {
			for _, name := range f.Members {
				names[name] = true
			}
		}
	}
	return names
}

// lockConvoy returns the finding for one lock. owner is nil if the dump does not name the lock's owner.
func lockConvoy(s *watch.Snapshot, lock string, owner *watch.Thread, waiters []*watch.Thread) watch.Finding {
	f := watch.Finding{
		ID:      LockConvoy,
		Subject: watch.Subject{Kind: watch.LockSubject, Name: lock},
		Why:     fmt.Sprintf("%d threads queue for %s%s.", len(waiters), lock, inFunction(s, waiters[0])),
		Cause:   "This dump does not name its owner.",
		Fix:     "jstack -l does, at the cost of a longer pause.",
		Members: namesOf(waiters),
	}
	if owner != nil {
		f.Cause = fmt.Sprintf("Its owner, %s, is %s%s.", owner.Name, describeWait(waitOf(owner)), inFunction(s, owner))
		f.Fix = "Move the slow work out of the lock."
		f.Members = append([]string{owner.Name}, f.Members...)
	}
	return f
}
