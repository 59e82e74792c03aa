package actuator

import (
	"cmp"
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
)

// threadPrefixes has the prefix of the threads of each of Boot's own executors, by bean name.
// Any other bean's threads have its name as their prefix, unless the application sets another.
var threadPrefixes = map[string]string{"applicationTaskExecutor": "task", "taskScheduler": "scheduling"}

// bulkheadPrefix is what Resilience4j puts before a bulkhead's name, to name its threads.
const bulkheadPrefix = "bulkhead-"

// merge gives each measured pool the workers of the dumped pool that has its name. A figure is
// taken from the metrics wherever they have it, because the dump may be much older.
func merge(dumped, measured watch.Snapshot) watch.Snapshot {
	var unjoined []watch.Pool
	for _, pool := range measured.Pools {
		prefix := cmp.Or(threadPrefixes[pool.Name], pool.Name)
		dumpedPool := cmp.Or(dumped.Pool(prefix), dumped.Pool(bulkheadPrefix+pool.Name))
		switch {
		case dumpedPool == nil:
			unjoined = append(unjoined, pool)
		case pool.Kind == watch.BorrowKind: // which has no threads of its own
			pool.Name += " (slots)"
			unjoined = append(unjoined, pool)
		case sharesThreadNames(&dumped, dumpedPool): // so the metrics may be the other pool's
			pool.Name += " (metrics)"
			unjoined = append(unjoined, pool)
		default:
			pool.Workers = dumpedPool.Workers
			pool.Size = cmp.Or(pool.Size, dumpedPool.Size)
			pool.Active = cmp.Or(pool.Active, dumpedPool.Active)
			pool.Orphans = cmp.Or(pool.Orphans, dumpedPool.Orphans)
			pool.Orphans.Value = min(pool.Orphans.Value, pool.Active.Value)
			*dumpedPool = pool
		}
	}
	dumped.Pools = append(dumped.Pools, unjoined...)
	dumped.Commands = measured.Commands
	return dumped
}

// sharesThreadNames reports whether another pool has a worker with the name of one of pool's.
func sharesThreadNames(s *watch.Snapshot, pool *watch.Pool) bool {
	names := map[string]bool{}
	for _, worker := range pool.Workers {
		names[worker.Name] = true
	}
	hasSameName := func(worker watch.Thread) bool { return names[worker.Name] }
	return slices.ContainsFunc(s.Pools, func(other watch.Pool) bool {
		return other.Name != pool.Name && slices.ContainsFunc(other.Workers, hasSameName)
	})
}
