package findings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
)

const mostLinksTold = 6

// A resource is a node of the graph of who waits for whom.
type resource struct {
	name    string
	holders []*watch.Thread
	// frees are the resources that this one's waiters hold.
	frees []*resource
	// live is true if some holder can still move.
	live bool
	// place is where it stands on the search's path, from 1, or searched.
	place int
}

const searched = -1

// deadlocks finds the waiters whose holders are all waiters too, and names each
// cycle among them. Waiters with no cycle, as behind a leak, are no deadlock.
func deadlocks(s *watch.Snapshot, _ []watch.Finding) (found []watch.Finding) {
	g := newGraph(s)
	for _, r := range g.inOrder {
		if cycle := g.search(r, nil); cycle != nil {
			found = append(found, describe(s, cycle))
		}
	}
	return found
}

type graph struct {
	inOrder []*resource
	byName  map[string]*resource
}

func newGraph(s *watch.Snapshot) graph {
	g := graph{byName: map[string]*resource{}}
	for _, each := range s.Resources {
		r := &resource{name: each.Name}
		g.inOrder, g.byName[each.Name] = append(g.inOrder, r), r
	}
	waiting := map[int64]*watch.Thread{}
	for _, t := range s.Threads() {
		if r := g.byName[t.WaitsFor]; r != nil {
			waiting[t.ID] = t
		}
	}
	var live []*resource
	for i, r := range g.inOrder {
		for _, id := range s.Resources[i].Holders {
			if holder := waiting[id]; holder == nil {
				live = append(live, r)
			} else {
				awaited := g.byName[holder.WaitsFor]
				r.holders, awaited.frees = append(r.holders, holder), append(awaited.frees, r)
			}
		}
	}
	for ; len(live) > 0; live = live[1:] {
		if r := live[0]; !r.live {
			r.live, live = true, append(live, r.frees...)
		}
	}
	return g
}

// A link is a thread that holds one resource and waits for the next.
type link struct {
	held   *resource
	holder *watch.Thread
}

func (l link) String() string {
	alike := 0
	for _, other := range l.held.holders {
		if other != l.holder && other.WaitsFor == l.holder.WaitsFor {
			alike++
		}
	}
	wanted := l.holder.WaitsFor
	if wanted == l.held.name {
		wanted = "another"
	}
	if alike == 0 {
		return fmt.Sprintf("%s holds %s and waits for %s", l.holder.Name, l.held.name, wanted)
	}
	return fmt.Sprintf("%s and %s each hold %s and wait for %s", l.holder.Name, agree(alike, "other", "others"), l.held.name, wanted)
}

// search returns a cycle that the path leads to through r, if no search has been there.
func (g graph) search(r *resource, path []link) []link {
	switch {
	case r.live || r.place == searched:
		return nil
	case r.place > 0:
		return slices.Clone(path[r.place-1:])
	}
	r.place = len(path) + 1
	defer func() { r.place = searched }()
	for _, holder := range r.holders {
		if cycle := g.search(g.byName[holder.WaitsFor], append(path, link{r, holder})); cycle != nil {
			return cycle
		}
	}
	return nil
}

func describe(s *watch.Snapshot, cycle []link) watch.Finding {
	var told []string
	for _, l := range cycle[:min(len(cycle), mostLinksTold)] {
		told = append(told, l.String()+in(s, l.holder))
	}
	if more := len(cycle) - len(told); more > 0 {
		told = append(told, fmt.Sprintf("and so on through %d more", more))
	}
	f := watch.Finding{
		ID: Deadlock, Subject: subjectOfResource(s, cycle[0].held.name), Why: "Deadlock: " + strings.Join(told, "; ") + ".",
		Cause: "Each holds what the next one needs.", Fix: "Take them in one order everywhere.",
	}
	for _, l := range cycle {
		f.Members = append(f.Members, l.holder.Name)
	}
	if len(cycle) == 1 {
		f.Cause, f.Fix = "A task waits for its own pool.", "Use another pool for the inner call."
	}
	return f
}

// subjectOfResource returns what a resource is: a worker or a slot of one of the pools, or else a lock.
func subjectOfResource(s *watch.Snapshot, resourceName string) watch.Subject {
	for i := range s.Pools {
		subject := watch.Subject{Kind: watch.WorkerSubject, Name: s.Pools[i].Name}
		if s.Pools[i].Kind == watch.BorrowKind {
			subject.Kind = watch.SlotSubject
		}
		if subject.String() == resourceName {
			return subject
		}
	}
	return watch.Subject{Kind: watch.LockSubject, Name: resourceName}
}
