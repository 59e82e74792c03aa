package actuator

import (
	"cmp"
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
)

// prefixes are those of the threads of Boot's own beans. Any other's is its name, unless it is set.
var prefixes = map[string]string{"applicationTaskExecutor": "task", "taskScheduler": "scheduling"}

// bulkheadPrefix is what Resilience4j puts before a bulkhead's name, to name its threads.
const bulkheadPrefix = "bulkhead-"

// merge gives each measured pool its workers, where their names show that they are its. The
// figures are the metrics' wherever there are any, since the dump may be much older.
func merge(dumped, measured watch.Snapshot) watch.Snapshot {
	var unjoined []watch.Pool
	for _, p := range measured.Pools {
		seen := cmp.Or(dumped.Pool(cmp.Or(prefixes[p.Name], p.Name)), dumped.Pool(bulkheadPrefix+p.Name))
		switch {
		case seen == nil:
			unjoined = append(unjoined, p)
		case p.Kind == watch.BorrowKind: // which has no threads of its own
			p.Name += " (slots)"
			unjoined = append(unjoined, p)
		case sharesThreadNames(&dumped, seen): // so the metrics may be the other pool's
			p.Name += " (metrics)"
			unjoined = append(unjoined, p)
		default:
			p.Workers = seen.Workers
			p.Size = cmp.Or(p.Size, seen.Size)
			p.Active = cmp.Or(p.Active, seen.Active)
			p.Orphans = cmp.Or(p.Orphans, seen.Orphans)
			p.Orphans.Value = min(p.Orphans.Value, p.Active.Value)
			*seen = p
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
	isNamesake := func(worker watch.Thread) bool { return names[worker.Name] }
	return slices.ContainsFunc(s.Pools, func(other watch.Pool) bool {
		return other.Name != pool.Name && slices.ContainsFunc(other.Workers, isNamesake)
	})
}
