package findings

import (
	"fmt"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// These rules read from stacks what the engine would know outright.

func membersOf(p *watch.Pool, reason watch.Reason) (names []string) {
	for i := range p.Workers {
		if w := &p.Workers[i]; w.Reason == reason {
			names = append(names, w.Name)
		}
	}
	return names
}

// in says where a thread is in the application's code, if that is known.
func in(s *watch.Snapshot, t *watch.Thread) string {
	if place := s.StackOf(t).Brief(); place != "" {
		return " in " + place
	}
	return ""
}

func starvation(s *watch.Snapshot, p *watch.Pool) watch.Finding {
	members := membersOf(p, watch.AwaitsFuture)
	if len(members) < 2 || len(members) < len(p.Workers) {
		return watch.Finding{}
	}
	return watch.Finding{
		ID: Starvation, Why: fmt.Sprintf("All %d workers of %s wait for futures%s.", len(members), p.Name, in(s, &p.Workers[0])),
		Cause: "If that work is queued on the same pool, none of it will run.", Fix: "Use another pool for the inner call.", Members: members,
	}
}

func connectionWait(s *watch.Snapshot, p *watch.Pool) watch.Finding {
	members := membersOf(p, watch.AwaitsConnection)
	if len(members) < 2 || 2*len(members) < p.Active.Value {
		return watch.Finding{}
	}
	first := slices.IndexFunc(p.Workers, func(w watch.Thread) bool { return w.Name == members[0] })
	return watch.Finding{
		ID: ConnectionWait, Members: members,
		Why:   fmt.Sprintf("%d of %d %s workers wait for a connection%s.", len(members), len(p.Workers), p.Name, in(s, &p.Workers[first])),
		Cause: "More workers would only wait too.", Fix: "Shorten what holds the connections, or add some.",
	}
}

// longRead is longer than any healthy call that a whole pool would be in at once.
const longRead = 2 * time.Second

// stuckReading leaves out the pools that the rule on orphans covers, and threads of no
// executor, which may well be there to listen.
func stuckReading(s *watch.Snapshot, p *watch.Pool) watch.Finding {
	if !s.Has().Stacks || p.Kind != watch.JDKKind && p.Kind != watch.TomcatKind || len(p.Workers) < 2 {
		return watch.Finding{}
	}
	f, latest := watch.Finding{ID: StuckReading, Cause: "A backend is slow or hung.", Fix: "Give that client a read timeout."}, p.Workers[0].Since
	for i := range p.Workers {
		w := &p.Workers[i]
		if w.State != watch.Reading || s.At-w.Since < longRead {
			return watch.Finding{}
		}
		f.Members, latest = append(f.Members, w.Name), max(latest, w.Since)
	}
	f.Why = fmt.Sprintf("All %d workers of %s have been reading for at least %s%s.", len(p.Workers), p.Name, watch.Brief(s.At-latest), in(s, &p.Workers[0]))
	return f
}

// Gone names the findings of a series that its last snapshot does not have.
func Gone(series []watch.Snapshot) (names []string) {
	const most = 10
	told := map[string]bool{}
	for i := range slices.Backward(series) {
		for _, f := range Of(&series[i]) {
			name := fmt.Sprintf("%s of %s", f.ID, f.Subject)
			if !told[name] && i < len(series)-1 && len(names) < most {
				names = append(names, name)
			}
			told[name] = true
		}
	}
	return names
}

// convoys finds the locks that several threads queue for, other than behind a deadlock.
func convoys(s *watch.Snapshot, before []watch.Finding) (found []watch.Finding) {
	const least = 3
	if !s.Has().Stacks {
		return nil
	}
	waiters, threads, deadlocked := map[string][]*watch.Thread{}, map[int64]*watch.Thread{}, map[string]bool{}
	for _, t := range s.Threads() {
		if threads[t.ID] = t; t.State == watch.Blocked {
			waiters[t.Detail] = append(waiters[t.Detail], t)
		}
	}
	for _, f := range before {
		for _, name := range f.Members {
			deadlocked[name] = deadlocked[name] || f.ID == Deadlock
		}
	}
	for _, lock := range s.Locks {
		var owner *watch.Thread
		if len(lock.Holders) > 0 {
			owner = threads[lock.Holders[0]]
		}
		if queue := waiters[lock.Name]; len(queue) >= least && (owner == nil || !deadlocked[owner.Name]) {
			found = append(found, convoy(s, lock.Name, owner, queue))
		}
	}
	return found
}

func convoy(s *watch.Snapshot, lock string, owner *watch.Thread, queue []*watch.Thread) watch.Finding {
	f := watch.Finding{
		ID:      LockConvoy,
		Subject: watch.Subject{Kind: watch.LockSubject, Name: lock},
		Why:     fmt.Sprintf("%d threads queue for %s%s.", len(queue), lock, in(s, queue[0])),
		Cause:   "This dump does not name its owner.", Fix: "jstack -l does, at the cost of a longer pause.",
	}
	if owner != nil {
		f.Cause = fmt.Sprintf("Its owner, %s, is %s%s.", owner.Name, doing(waitOf(owner)), in(s, owner))
		f.Fix, f.Members = "Move the slow work out of the lock.", []string{owner.Name}
	}
	for _, t := range queue {
		f.Members = append(f.Members, t.Name)
	}
	return f
}
