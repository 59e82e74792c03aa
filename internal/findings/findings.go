// Package findings says in plain words what is wrong in a snapshot. For a source that has ended, it also says what
// went wrong on the way.
//
// Of applies the rules to a watch.Snapshot, for a run's report and for every source that is watched. Catalogue lists
// each kind of finding, the doctor's included.
//
// To add a finding, give it an ID and an entry in catalogue.go, and put its rule in a list in this file.
package findings

import (
	"fmt"
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
)

// A rule returns the findings of one kind. It may leave out what the earlier rules' findings explain.
type rule func(s *watch.Snapshot, earlier []watch.Finding) []watch.Finding

// faultRules find what is broken whatever the load. Their findings come first, in this order.
var faultRules = []rule{
	downInstances,
	deadlocks,
	eachPool(leak),
	stuck,
	causesInStacks,
	eachPool(refusedThoughNotFull),
	eachPool(staleTenant),
	eachPool(lostTenant),
}

// strainRules find what follows from load and slowness. They have causes before their symptoms.
var strainRules = []rule{
	cpuBound,
	rootCauses,
	eachPool(orphans),
	eachCommand(rateLimited),
	eachCommand(permitsExhausted),
	openBreakers,
	retryStorms,
	overloadedBackends,
	troubledLoaders,
	hoggedPools,
	failedProcess,
	eachPool(bottleneck),
	eachPool(maxUnreachable),
	eachPool(queueWaitExceedsTimeout),
	eachPool(growingQueue),
	saturatedPools,
	unknownPools,
	failingRequests,
	longWaits,
}

// Of returns what is wrong in a snapshot, with the worst trouble first, and a cause before its symptoms. It never
// returns nil.
func Of(s *watch.Snapshot) []watch.Finding {
	found := []watch.Finding{}
	for _, rule := range faultRules {
		found = append(found, rule(s, found)...)
	}
	faults := len(found)
	for _, rule := range strainRules {
		found = append(found, rule(s, found)...)
	}
	if s.Has().History {
		addChains(s, found[faults:])
		withholdWorkers(s, found[faults:])
		sortWorstFirst(s, found[faults:])
	}
	if !s.Has().Settings {
		for i := range found {
			found[i].Setting = ""
			found[i].Try = ""
		}
	}
	return found
}

// Judge sets a snapshot's Findings and, if the snapshot has stacks, its Doubts and each pool's Stuck. It writes to
// nothing that the snapshot shares with its copies.
func Judge(s *watch.Snapshot) {
	s.Findings = Of(s)
	if !s.Has().Stacks {
		return
	}
	s.Pools = slices.Clone(s.Pools)
	d := newDump(s, s.Findings)
	s.Doubts = d.doubts()
	for i := range s.Pools {
		s.Pools[i].Stuck = d.countStuck(&s.Pools[i])
	}
}

// Gone names the findings that some snapshot of a series has and the last snapshot has not, such as "orphans of
// stock". It returns at most ten, with the latest first. It leaves out what was only possible, if the later
// snapshots could settle that.
func Gone(series []watch.Snapshot) []string {
	const most = 10
	var names []string
	seen := map[string]bool{}
	for i := range slices.Backward(series) {
		isLast := i == len(series)-1
		for _, f := range Of(&series[i]) {
			name := fmt.Sprintf("%s of %s", f.ID, f.Subject)
			isSettled := f.Certainty == watch.Possible && series[len(series)-1].Tracked >= longStay
			if !seen[name] && !isLast && !isSettled && len(names) < most {
				names = append(names, name)
			}
			seen[name] = true
		}
	}
	return names
}

// eachPool makes a rule of a check that returns nil if a pool is in order. The pool becomes the finding's subject.
func eachPool(check func(*watch.Snapshot, *watch.Pool) *watch.Finding) rule {
	return func(s *watch.Snapshot, _ []watch.Finding) []watch.Finding {
		var found []watch.Finding
		for i := range s.Pools {
			if f := check(s, &s.Pools[i]); f != nil {
				f.Subject = poolSubject(s.Pools[i].Name)
				found = append(found, *f)
			}
		}
		return found
	}
}

func poolSubject(name string) watch.Subject {
	return watch.Subject{Kind: watch.PoolSubject, Name: name}
}

func has(found []watch.Finding, id ID, subject watch.Subject) bool {
	return slices.ContainsFunc(found, func(f watch.Finding) bool { return f.ID == id && f.Subject == subject })
}
