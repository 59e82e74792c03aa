package core

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/base/limits"
)

// A Part is a pool, a command, a loader or the like.
type Part interface {
	// Describe adds the part to a snapshot.
	Describe(*SnapshotBuilder)
	// Cancel cancels a call, if the part has it.
	Cancel(call int64) bool
}

// A Namespace is a set of parts whose names must differ.
type Namespace string

// Pools of every kind share one namespace.
const (
	Pools    Namespace = "pool"
	Commands Namespace = "command"
	Managers Namespace = "manager"
	Loaders  Namespace = "loader"
)

type partKey struct {
	space Namespace
	name  string
}

func (k partKey) errTaken() error { return fmt.Errorf("%s %q already exists", k.space, k.name) }

type namedPart struct {
	part Part
	link Link[Part]
}

// Add registers a part under a name.
func (rt *Runtime) Add(space Namespace, name string, part Part) error {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	key := partKey{space, name}
	entry := &namedPart{part: part}
	if _, taken := rt.byName.LoadOrStore(key, entry); taken {
		return key.errTaken()
	}
	rt.parts.Push(&entry.link, part)
	return nil
}

// Rename gives a part another name. The part must be registered under old.
func (rt *Runtime) Rename(space Namespace, old, name string) error {
	key := partKey{space, name}
	if _, taken := rt.byName.LoadOrStore(key, rt.entry(space, old)); taken {
		return key.errTaken()
	}
	rt.byName.Delete(partKey{space, old})
	return nil
}

// RemoveTerminated frees the name and the memory of a pool that has terminated, and
// reports whether it did so now. A model of Java keeps the pool, for its report.
func (rt *Runtime) RemoveTerminated(name string, pool Part) bool {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	entry := rt.entry(Pools, name)
	if rt.modelsJava || entry == nil || entry.part != pool {
		return false
	}
	rt.byName.Delete(partKey{Pools, name})
	return rt.parts.Remove(&entry.link)
}

// Find returns the part of that name, or nil.
func (rt *Runtime) Find(space Namespace, name string) Part {
	if entry := rt.entry(space, name); entry != nil {
		return entry.part
	}
	return nil
}

func (rt *Runtime) entry(space Namespace, name string) *namedPart {
	found, _ := rt.byName.Load(partKey{space, name})
	entry, _ := found.(*namedPart)
	return entry
}

// Show includes a part that needs no unique name in every snapshot, until Hide is
// called with the same link.
func (rt *Runtime) Show(link *Link[Part], part Part) {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	rt.parts.Push(link, part)
}

// Hide undoes Show.
func (rt *Runtime) Hide(link *Link[Part]) {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	rt.parts.Remove(link)
}

// NoteMissing remembers that work was sent to a pool that does not exist. The names may
// come from a service's own input, so their number and their length are bounded.
func (rt *Runtime) NoteMissing(pool string) {
	pool = pool[:min(len(pool), limits.NameBytes.Max)]
	rt.mu.Lock()
	defer rt.mu.Unlock()
	i, found := slices.BinarySearch(rt.missing, pool)
	if !found && len(rt.missing) < limits.MissingPools.Max {
		rt.missing = slices.Insert(rt.missing, i, strings.Clone(pool))
	}
}

// Cancel asks each part in turn to cancel a call. Searching is slower than an
// index of calls would be, but an index would cost every call a shared lock.
func (rt *Runtime) Cancel(call int64) bool {
	return slices.ContainsFunc(rt.allParts(), func(p Part) bool { return p.Cancel(call) })
}

func (rt *Runtime) allParts() []Part {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	return slices.AppendSeq(make([]Part, 0, rt.parts.Len()), rt.parts.All())
}
