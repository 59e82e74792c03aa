// Package findings says in plain words what is wrong in a snapshot.
package findings

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
)

// Of returns what is wrong, causes before their symptoms. It is never nil.
func Of(s *watch.Snapshot) []watch.Finding {
	cycles := deadlocks(s)
	found := append(slices.Clone(cycles), eachPool(leak)(s)...)
	if len(found) == 0 {
		found = append(found, stuck(s)...)
	}
	for _, rule := range []func(*watch.Snapshot) []watch.Finding{
		eachPool(staleTenant), eachPool(lostTenant), eachPool(orphans), openBreakers, overloadedBackends, loaders,
		hoggedPools, failedProcess, eachPool(maxUnreachable), eachPool(saturated), unknownPools,
	} {
		found = append(found, rule(s)...)
	}
	if len(found) == 0 {
		return append(found, failingRequests(s)...)
	}
	// That a deadlocked pool is full goes without saying.
	return slices.DeleteFunc(found, func(f watch.Finding) bool {
		return f.ID == "saturated" && slices.ContainsFunc(cycles, func(d watch.Finding) bool { return strings.HasSuffix(d.Subject, " of "+f.Subject) })
	})
}

// A poolRule returns a finding with no ID if the pool is in order.
type poolRule func(*watch.Snapshot, *watch.Pool) watch.Finding

func eachPool(rule poolRule) func(*watch.Snapshot) []watch.Finding {
	return func(s *watch.Snapshot) (found []watch.Finding) {
		for i := range s.Pools {
			if f := rule(s, &s.Pools[i]); f.ID != "" {
				f.Subject = s.Pools[i].Name
				found = append(found, f)
			}
		}
		return found
	}
}

// threads yields every worker, caller and thread of a loader. Slots are not threads.
func threads(s *watch.Snapshot) iter.Seq[*watch.Thread] {
	return func(yield func(*watch.Thread) bool) {
		groups := [][]watch.Thread{}
		for i := range s.Pools {
			if s.Pools[i].Kind != watch.BorrowKind {
				groups = append(groups, s.Pools[i].Workers)
			}
		}
		for i := range s.Loaders {
			groups = append(groups, s.Loaders[i].Threads)
		}
		for _, group := range append(groups, s.Callers) {
			for i := range group {
				if !yield(&group[i]) {
					return
				}
			}
		}
	}
}

// agree returns a number followed by the words that agree with it.
func agree[N int | int64](n N, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}

func unknownPools(s *watch.Snapshot) (found []watch.Finding) {
	for _, name := range s.MissingPools {
		found = append(found, watch.Finding{
			ID: "unknown-pool", Subject: name,
			Why: fmt.Sprintf("Work was sent to %s, but there is no such pool, so it never ran.", name),
			Fix: "Add the pool, or correct the name.",
		})
	}
	return found
}

func openBreakers(s *watch.Snapshot) (found []watch.Finding) {
	for _, c := range s.Commands {
		f := watch.Finding{
			ID: "breaker-open", Subject: c.Name,
			Why: fmt.Sprintf("The breaker of %s is %s, so its calls are refused without being tried.", c.Name, c.Breaker),
		}
		switch c.Breaker {
		case watch.BreakerOpen:
			f.Fix = "It closes when a trial call succeeds."
		case watch.BreakerForcedOpen:
			f.Fix = fmt.Sprintf("Set commands.%s.breaker.mode to auto.", c.Name)
		default:
			continue
		}
		found = append(found, f)
	}
	return found
}

func overloadedBackends(s *watch.Snapshot) (found []watch.Finding) {
	readers := map[string]int{}
	for t := range threads(s) {
		if t.State == watch.Reading {
			readers[t.Detail]++
		}
	}
	for _, b := range s.Backends {
		held := b.Serving + b.Waiting
		if abandoned := held - readers[b.Name]; b.Waiting > 0 && abandoned > 0 {
			found = append(found, watch.Finding{
				ID: "backend-overloaded", Subject: b.Name,
				Why: fmt.Sprintf("%s has %d requests to serve, %d of them for clients that already left.", b.Name, held, abandoned),
				Fix: "Retry less, or limit the calls in flight.",
			})
		}
	}
	return found
}
