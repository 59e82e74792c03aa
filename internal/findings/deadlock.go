package findings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/wording"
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
	// parts are the resources that a fan-out needs. Any other resource has none.
	parts []*resource
	// links say what the holders themselves wait for.
	links []link
	// dependents are the resources that this resource's waiters hold, and the fan-outs of which it is a part.
	dependents []*resource
	// obstacles is how many more things must move before the resource can be released: any one holder, or else every
	// part of a fan-out.
	obstacles int

	// onPath is true while findCycle is below the resource, and pathIndex is then the index of its link in the path.
	onPath    bool
	pathIndex int
	searched  bool
}

func (r *resource) canBeReleased() bool { return r.obstacles <= 0 }

// needed returns what a thread needs that waits for r.
func (r *resource) needed() []*resource {
	if len(r.parts) > 0 {
		return r.parts
	}
	return []*resource{r}
}

func newWaitGraph(s *watch.Snapshot) waitGraph {
	g := waitGraph{byName: map[string]*resource{}}
	for _, listed := range s.Resources {
		r := &resource{name: listed.Name}
		g.resources = append(g.resources, r)
		g.byName[r.name] = r
	}
	for i, r := range g.resources {
		for _, name := range s.Resources[i].AllOf {
			if part := g.byName[name]; part != nil {
				r.parts = append(r.parts, part)
				part.dependents = append(part.dependents, r)
			}
		}
		r.obstacles = max(len(r.parts), 1)
	}
	waiters := map[int64]*watch.Thread{}
	for _, t := range s.Threads() {
		if g.byName[t.WaitsFor] != nil {
			waiters[t.ID] = t
		}
	}
	var heldByUnblocked []*resource
	for i, r := range g.resources {
		for _, id := range s.Resources[i].Holders {
			holder := waiters[id]
			if holder == nil {
				heldByUnblocked = append(heldByUnblocked, r)
				continue
			}
			awaited := g.byName[holder.WaitsFor]
			awaited.dependents = append(awaited.dependents, r)
			for _, wanted := range awaited.needed() {
				r.links = append(r.links, link{held: r, holder: holder, wanted: wanted})
			}
		}
	}
	clearObstacles(heldByUnblocked)
	return g
}

// clearObstacles takes one obstacle from each resource, and from the dependents of each that can then be released.
func clearObstacles(pending []*resource) {
	for len(pending) > 0 {
		r := pending[0]
		pending = pending[1:]
		r.obstacles--
		if r.obstacles == 0 {
			pending = append(pending, r.dependents...)
		}
	}
}

// findCycle extends a path through r, depth first. It returns the first cycle that it meets, or nil. It passes over
// the resources that an earlier search has been through, so each cycle is found once.
func (g waitGraph) findCycle(r *resource, path []link) []link {
	switch {
	case r.canBeReleased() || r.searched:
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
	for _, l := range r.links {
		if cycle := g.findCycle(l.wanted, append(path, l)); cycle != nil {
			return cycle
		}
	}
	return nil
}

// A link is a thread that holds one resource and waits for the next.
type link struct {
	held   *resource
	holder *watch.Thread
	wanted *resource
}

func (l link) String() string {
	alike := 0
	for _, other := range l.held.links {
		if other.holder != l.holder && other.wanted == l.wanted {
			alike++
		}
	}
	wanted := l.wanted.name
	if wanted == l.held.name {
		wanted = "another"
	}
	if alike == 0 {
		return fmt.Sprintf("%s holds %s and waits for %s", l.holder.Name, l.held.name, wanted)
	}
	others := wording.Counted(alike, "other", "others")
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
