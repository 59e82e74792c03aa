package threaddump

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// pools keeps those that it knows in their order, so that rows hold still, and puts new
// ones after them with the busiest first.
func (t *Tracker) pools(members map[Group][]watch.Thread, at time.Duration) (pools []watch.Pool) {
	busy := map[Group]int{}
	for group, workers := range members {
		busy[group] = count(workers, func(w *watch.Thread) bool { return w.State != watch.Idle })
	}
	groups := slices.SortedFunc(maps.Keys(members), func(a, b Group) int {
		placeA, placeB := t.order[a.Key], t.order[b.Key]
		return cmp.Or(trueFirst(placeA > 0, placeB > 0), placeA-placeB, trueFirst(a.Kind != LibraryKind, b.Kind != LibraryKind),
			busy[b]-busy[a], cmp.Compare(a.Key, b.Key))
	})
	taken := map[string]int{}
	t.order = map[string]int{}
	for i, group := range groups {
		p := t.pool(group, members[group], at)
		if taken[p.Name] > 0 {
			p.Name = group.Longer
		}
		if taken[p.Name]++; taken[p.Name] > 1 {
			p.Name += fmt.Sprintf(" (%d)", taken[p.Name])
		}
		pools, t.order[group.Key] = append(pools, p), i+1
	}
	return pools
}

// LibraryKind is the kind of a group that the runtime's own library has started.
const LibraryKind watch.PoolKind = "library"

func (t *Tracker) pool(group Group, workers []watch.Thread, at time.Duration) watch.Pool {
	p := watch.Pool{
		Name: group.Name, Kind: group.Kind, Workers: workers, Size: watch.Known(len(workers)), Suspected: group.Kind == watch.HystrixKind,
		Active: watch.Known(count(workers, func(w *watch.Thread) bool { return w.State != watch.Idle })),
	}
	reading := count(workers, func(w *watch.Thread) bool { return w.State == watch.Reading })
	if p.Suspected && (reading == 0 || at-t.first.Value > t.Timeout) {
		p.Orphans = watch.Known(count(workers, func(w *watch.Thread) bool { return w.Orphaned.Known }))
	}
	return p
}

func count(workers []watch.Thread, counts func(*watch.Thread) bool) (n int) {
	for i := range workers {
		if counts(&workers[i]) {
			n++
		}
	}
	return n
}

// OrphansUndecided reports whether some Hystrix workers are reading, and it is too soon to say
// whether they are orphans.
func OrphansUndecided(s *watch.Snapshot) bool {
	return slices.ContainsFunc(s.Pools, func(p watch.Pool) bool { return p.Suspected && !p.Orphans.Known && p.Workers != nil })
}
