package agent

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/threaddump/jvmdump"
)

// identityMark comes between a pool's name and its identity, as in Java's own toString.
const identityMark = "@"

// stemOf shortens a name, and replaces the characters that would end the name in PATH=VALUE.
func stemOf(name string) string {
	return strings.NewReplacer(".", "_", "=", "_").Replace(fmt.Sprintf("%.200s", name))
}

// A namer names pools after their threads. Pools whose threads are named alike all get their identities as a suffix,
// as in orders@1b6d3586. A number would depend on which was seen first, and so might mean another pool in the
// command that undoes a change. The zero value is ready to use.
type namer struct {
	// previous has each pool of the latest sample, by identity. A pool keeps its name if its threads are renamed.
	previous map[string]poolName
}

type poolName struct {
	stem string
	// qualified is true once the pool has had a namesake.
	qualified bool
}

// name sets the Name of each pool, and its Kind where the threads' names tell more. It sorts the pools by name.
func (n *namer) name(pools []sampledPool) {
	names := make(map[string]poolName, len(pools))
	namesakes := map[string]int{}
	for i := range pools {
		pool := &pools[i]
		nameAfterThreads(pool)
		name := cmp.Or(n.previous[pool.Identity], poolName{stem: stemOf(pool.Name)})
		names[pool.Identity] = name
		namesakes[name.stem]++
	}
	for i := range pools {
		pool := &pools[i]
		name := names[pool.Identity]
		name.qualified = name.qualified || namesakes[name.stem] > 1
		names[pool.Identity] = name
		pool.Name = name.stem
		if name.qualified {
			pool.Name += identityMark + pool.Identity
		}
	}
	n.previous = names
	slices.SortFunc(pools, func(a, b sampledPool) int { return cmp.Compare(a.Name, b.Name) })
}

func nameAfterThreads(pool *sampledPool) {
	if len(pool.Threads) == 0 {
		return
	}
	threadNames := make([]string, len(pool.Threads))
	for i, thread := range pool.Threads {
		threadNames[i] = thread.Name
	}
	group := jvmdump.GroupOfWorkers(threadNames, pool.Kind)
	pool.Name = group.Name
	pool.Kind = group.Kind
}

// qualifiedName is how the agent is told of a pool: it finds the pool by the identity, and logs the name too.
func (p *sampledPool) qualifiedName() string {
	suffix := identityMark + p.Identity
	return strings.TrimSuffix(p.Name, suffix) + suffix
}

// findPool returns the pool that has a name. A name with an identity is understood even if the pool has no namesake.
func findPool(pools []sampledPool, name string) (*sampledPool, error) {
	var namesakes []string
	for i := range pools {
		pool := &pools[i]
		if name == pool.Name || name == pool.qualifiedName() {
			return pool, nil
		}
		if pool.Name == name+identityMark+pool.Identity {
			namesakes = append(namesakes, pool.Name)
		}
	}
	if len(namesakes) > 0 {
		return nil, fmt.Errorf("%q may mean more than one pool; name one of %s", name, strings.Join(namesakes, ", "))
	}
	return nil, fmt.Errorf("there is no pool %q that the agent can reach", name)
}
