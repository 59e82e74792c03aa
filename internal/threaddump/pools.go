package threaddump

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// pools returns a pool for each group, each with a name of its own, and remembers their order.
func (t *Tracker) pools(members map[Group][]watch.Thread, at time.Duration) []watch.Pool {
	var pools []watch.Pool
	nameCounts := map[string]int{}
	ranks := map[string]int{}
	for _, group := range t.sortGroups(members) {
		pool := t.pool(group, members[group], at)
		if nameCounts[pool.Name] > 0 {
			pool.Name = group.FullName
		}
		nameCounts[pool.Name]++
		if count := nameCounts[pool.Name]; count > 1 {
			pool.Name += fmt.Sprintf(" (%d)", count)
		}
		pools = append(pools, pool)
		ranks[group.Key] = len(pools)
	}
	t.poolRanks = ranks
	return pools
}

// sortGroups keeps the groups of the previous snapshot in their order, so that rows hold still. New
// groups follow: the application's before the library's, and the busiest first.
func (t *Tracker) sortGroups(members map[Group][]watch.Thread) []Group {
	busy := map[Group]int{}
	for group, workers := range members {
		busy[group] = count(workers, isBusy)
	}
	return slices.SortedFunc(maps.Keys(members), func(a, b Group) int {
		rankA, rankB := t.poolRanks[a.Key], t.poolRanks[b.Key]
		return cmp.Or(
			trueFirst(rankA > 0, rankB > 0),
			cmp.Compare(rankA, rankB),
			trueFirst(a.Kind != LibraryKind, b.Kind != LibraryKind),
			cmp.Compare(busy[b], busy[a]),
			cmp.Compare(a.Key, b.Key),
		)
	})
}

func (t *Tracker) pool(group Group, workers []watch.Thread, at time.Duration) watch.Pool {
	pool := watch.Pool{
		Name:      group.Name,
		Kind:      group.Kind,
		Workers:   workers,
		Size:      watch.Known(count(workers, func(*watch.Thread) bool { return true })),
		Active:    watch.Known(count(workers, isBusy)),
		Suspected: group.Kind == watch.HystrixKind,
	}
	watchedLongEnough := at-t.firstAt.Value > t.Timeout
	if pool.Suspected && (watchedLongEnough || count(workers, isReading) == 0) {
		pool.Orphans = watch.Known(count(workers, isOrphaned))
	}
	return pool
}

func isBusy(worker *watch.Thread) bool     { return worker.State != watch.Idle }
func isReading(worker *watch.Thread) bool  { return worker.State == watch.Reading }
func isOrphaned(worker *watch.Thread) bool { return worker.Orphaned.Known }

// count includes the goroutines that a worker stands for.
func count(workers []watch.Thread, matches func(*watch.Thread) bool) int {
	n := 0
	for i := range workers {
		if matches(&workers[i]) {
			n += 1 + workers[i].Unlisted
		}
	}
	return n
}

// OrphansUndecided reports whether some Hystrix workers are reading, and it is too soon to say
// whether they are orphans.
func OrphansUndecided(snapshot *watch.Snapshot) bool {
	return slices.ContainsFunc(snapshot.Pools, func(pool watch.Pool) bool {
		return pool.Suspected && !pool.Orphans.Known && pool.Workers != nil
	})
}
