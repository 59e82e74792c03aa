package findings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
)

// mostLinksShown bounds the links of a cycle that a finding spells out.
const mostLinksShown = 6

// deadlocks finds the resources whose holders all wait too, and names each cycle among them. Waiters with no cycle,
// such as those behind a leak, are no deadlock.
func deadlocks(s *watch.Snapshot, _ []watch.Finding) []watch.Finding {
	if len(s.Resources) == 0 {
		return nil
	}
	var found []watch.Finding
	graph := newWaitGraph(s)
	for _, r := range graph.resources {
		if cycle := graph.findCycle(r, nil); cycle != nil {
			found = append(found, describeCycle(s, cycle))
		}
	}
	return found
}

// A waitGraph says which resources the holders of each resource wait for.
type waitGraph struct {
	// resources is in the order of the snapshot's.
	resources []*resource
	byName    map[string]*resource
}

// A resource is a node of a waitGraph.
type resource struct {
	name string
	// waitingHolders are the holders that themselves wait for a resource.
	waitingHolders []*watch.Thread
	// heldByWaiters are the resources that this resource's waiters hold.
	heldByWaiters []*resource
	// canBeReleased is true if some holder can move, at once or after its own wait has ended.
	canBeReleased bool

	// onPath is true while findCycle is below the resource, and pathIndex is then the index of its link in the path.
	onPath    bool
	pathIndex int
	searched  bool
}

func newWaitGraph(s *watch.Snapshot) waitGraph {
	g := waitGraph{byName: map[string]*resource{}}
	for _, listed := range s.Resources {
		r := &resource{name: listed.Name}
		g.resources = append(g.resources, r)
		g.byName[r.name] = r
	}
	waiters := map[int64]*watch.Thread{}
	for _, t := range s.Threads() {
		if g.byName[t.WaitsFor] != nil {
			waiters[t.ID] = t
		}
	}
	var releasable []*resource
	for i, r := range g.resources {
		for _, id := range s.Resources[i].Holders {
			holder := waiters[id]
			if holder == nil {
				releasable = append(releasable, r)
				continue
			}
			awaited := g.byName[holder.WaitsFor]
			r.waitingHolders = append(r.waitingHolders, holder)
			awaited.heldByWaiters = append(awaited.heldByWaiters, r)
		}
	}
	markReleasable(releasable)
	return g
}

// markReleasable marks some resources, and every resource whose holder waits for a marked resource.
func markReleasable(pending []*resource) {
	for len(pending) > 0 {
		r := pending[0]
		pending = pending[1:]
		if !r.canBeReleased {
			r.canBeReleased = true
			pending = append(pending, r.heldByWaiters...)
		}
	}
}

// findCycle extends a path through r, depth first. It returns the first cycle that it meets, or nil. It passes over
// the resources that an earlier search has been through, so each cycle is found once.
func (g waitGraph) findCycle(r *resource, path []link) []link {
	switch {
	case r.canBeReleased || r.searched:
		return nil
	case r.onPath:
		return slices.Clone(path[r.pathIndex:])
	}
	r.onPath = true
	r.pathIndex = len(path)
	defer func() {
		r.onPath = false
		r.searched = true
	}()
	for _, holder := range r.waitingHolders {
		if cycle := g.findCycle(g.byName[holder.WaitsFor], append(path, link{r, holder})); cycle != nil {
			return cycle
		}
	}
	return nil
}

// A link is a thread that holds one resource and waits for the next.
type link struct {
	held   *resource
	holder *watch.Thread
}

func (l link) String() string {
	alike := 0
	for _, other := range l.held.waitingHolders {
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
	others := counted(alike, "other", "others")
	return fmt.Sprintf("%s and %s each hold %s and wait for %s", l.holder.Name, others, l.held.name, wanted)
}

func describeCycle(s *watch.Snapshot, cycle []link) watch.Finding {
	var clauses []string
	for _, l := range cycle[:min(len(cycle), mostLinksShown)] {
		clauses = append(clauses, l.String()+inFunction(s, l.holder))
	}
	if len(cycle) > mostLinksShown {
		clauses = append(clauses, fmt.Sprintf("and so on through %d more", len(cycle)-mostLinksShown))
	}
	f := watch.Finding{
		ID:      Deadlock,
		Subject: subjectOfResource(s, cycle[0].held.name),
		Why:     "Deadlock: " + strings.Join(clauses, "; ") + ".",
		Cause:   "Each holds what the next one needs.",
		Fix:     "Take them in one order everywhere.",
	}
	for _, l := range cycle {
		f.Members = append(f.Members, l.holder.Name)
	}
	if s.Has().Stacks {
		f.Certainty = watch.Certain
	}
	if slices.ContainsFunc(cycle, func(l link) bool { return l.holder.AwaitsClass != "" }) {
		f.Fix = "Keep a static initialiser from needing another class that needs it, or a lock."
	}
	if len(cycle) == 1 {
		f.Cause = "A task waits for its own pool."
		f.Fix = "Use another pool for the inner call."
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
