package fleet

import (
	"cmp"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/meters"
)

// snapshot names each pool after its instance, and puts the worst first.
func (all instances) snapshot(at time.Duration) watch.Snapshot {
	s := watch.Snapshot{At: at, Capabilities: &watch.Capabilities{}}
	for id, name := range all.names() {
		each := all[id]
		if each.down {
			down := watch.DownInstance{Name: name}
			if each.samples != nil {
				down.LastSeen = watch.Known(at - time.Since(each.seen))
			}
			s.Down = append(s.Down, down)
		}
		own := meters.Snapshot(each.samples)
		prefix := name + "/"
		for _, pool := range own.Pools {
			pool.Name = prefix + pool.Name
			s.Pools = append(s.Pools, pool)
		}
		for _, command := range own.Commands {
			command.Name = prefix + command.Name
			if command.Pool != "" {
				command.Pool = prefix + command.Pool
			}
			s.Commands = append(s.Commands, command)
		}
	}
	slices.SortFunc(s.Down, func(a, b watch.DownInstance) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortFunc(s.Pools, func(a, b watch.Pool) int {
		return cmp.Or(slices.Compare(severity(&b), severity(&a)), cmp.Compare(a.Name, b.Name))
	})
	slices.SortFunc(s.Commands, func(a, b watch.Command) int {
		return cmp.Or(cmp.Compare(b.Breaker, a.Breaker), cmp.Compare(a.Name, b.Name))
	})
	return s
}

// severity returns a key to sort by: the share of a pool that orphans hold, then its queue, then the
// share that is busy. For a pool that has no limit, a share is of its present size.
func severity(pool *watch.Pool) []float64 {
	workers := pool.Size.Value
	if pool.Ceiling.Known && pool.Ceiling.Value != watch.Unbounded {
		workers = pool.Ceiling.Value
	}
	whole := float64(max(workers, 1))
	orphanedShare := float64(pool.Orphans.Value) / whole
	busyShare := float64(pool.Active.Value) / whole
	return []float64{orphanedShare, float64(pool.Queued.Value), busyShare}
}
