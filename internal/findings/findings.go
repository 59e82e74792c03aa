// Package findings says in plain words what is wrong in a snapshot. For a source
// that has ended, it also says what went wrong on the way.
package findings

import (
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
)

// A rule may leave out what the findings before it explain.
type rule func(s *watch.Snapshot, before []watch.Finding) []watch.Finding

// rules has causes before their symptoms.
var rules = []rule{
	downInstances,
	deadlocks, eachPool(leak), stuck,
	eachPool(starvation), convoys, eachPool(connectionWait), eachPool(stuckReading),
	eachPool(staleTenant), eachPool(lostTenant),
	eachPool(orphans), openBreakers, retryStorms, overloadedBackends,
	loaders, hoggedPools, failedProcess,
	eachPool(bottleneck), eachPool(maxUnreachable), eachPool(waitExceedsTimeout), eachPool(growingQueue), saturatedPools,
	unknownPools, failingRequests,
}

// Of returns what is wrong, the deepest cause first. It is never nil.
func Of(s *watch.Snapshot) []watch.Finding {
	found := []watch.Finding{}
	for _, rule := range rules {
		found = append(found, rule(s, found)...)
	}
	for i := range found {
		if !s.Has().Settings {
			found[i].Setting, found[i].Try = "", ""
		}
	}
	return found
}

// eachPool applies a rule that returns a finding with no ID if the pool is in order.
func eachPool(check func(*watch.Snapshot, *watch.Pool) watch.Finding) rule {
	return func(s *watch.Snapshot, _ []watch.Finding) (found []watch.Finding) {
		for i := range s.Pools {
			if f := check(s, &s.Pools[i]); f.ID != "" {
				f.Subject = watch.Subject{Kind: watch.PoolSubject, Name: s.Pools[i].Name}
				found = append(found, f)
			}
		}
		return found
	}
}

func has(found []watch.Finding, id ID, subject watch.Subject) bool {
	return slices.ContainsFunc(found, func(f watch.Finding) bool { return f.ID == id && f.Subject == subject })
}
