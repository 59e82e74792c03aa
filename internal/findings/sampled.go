package findings

import (
	"fmt"
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
)

// These rules read from stacks what the engine would know outright.

func membersOf(p *watch.Pool, detail string) (names []string) {
	for i := range p.Workers {
		if w := &p.Workers[i]; w.State == watch.Waiting && w.Detail == detail {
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
	members := membersOf(p, watch.ForAFuture)
	if len(members) < 2 || len(members) < len(p.Workers) {
		return watch.Finding{}
	}
	return watch.Finding{
		ID: "starvation", Why: fmt.Sprintf("All %d workers of %s wait for futures%s.", len(members), p.Name, in(s, &p.Workers[0])),
		Cause: "If that work is queued on the same pool, none of it will run.", Fix: "Use another pool for the inner call.", Members: members,
	}
}

func connectionWait(s *watch.Snapshot, p *watch.Pool) watch.Finding {
	members := membersOf(p, watch.ForAConnection)
	if len(members) < 2 || 2*len(members) < p.Active.Value {
		return watch.Finding{}
	}
	first := slices.IndexFunc(p.Workers, func(w watch.Thread) bool { return w.Name == members[0] })
	return watch.Finding{
		ID: "connection-wait", Members: members,
		Why:   fmt.Sprintf("%d of %d %s workers wait for a connection%s.", len(members), len(p.Workers), p.Name, in(s, &p.Workers[first])),
		Cause: "More workers would only wait too.", Fix: "Shorten what holds the connections, or add some.",
	}
}

// convoys finds the locks that several threads queue for, other than behind a deadlock.
func convoys(s *watch.Snapshot, before []watch.Finding) (found []watch.Finding) {
	const least = 3
	if !s.Sampled {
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
			deadlocked[name] = deadlocked[name] || f.ID == "deadlock"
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
		ID: "lock-convoy", Subject: lock, Why: fmt.Sprintf("%d threads queue for %s%s.", len(queue), lock, in(s, queue[0])),
		Cause: "This dump does not name its owner.", Fix: "jstack -l does, at the cost of a longer pause.",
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
