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
		one, prefix := meters.Snapshot(each.samples), name+"/"
		for _, p := range one.Pools {
			p.Name = prefix + p.Name
			s.Pools = append(s.Pools, p)
		}
		for _, c := range one.Commands {
			c.Name = prefix + c.Name
			if c.Pool != "" {
				c.Pool = prefix + c.Pool
			}
			s.Commands = append(s.Commands, c)
		}
	}
	slices.SortFunc(s.Down, func(a, b watch.DownInstance) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortFunc(s.Pools, func(a, b watch.Pool) int {
		return cmp.Or(slices.Compare(trouble(&b), trouble(&a)), cmp.Compare(a.Name, b.Name))
	})
	slices.SortFunc(s.Commands, func(a, b watch.Command) int {
		return cmp.Or(cmp.Compare(b.Breaker, a.Breaker), cmp.Compare(a.Name, b.Name))
	})
	return s
}

// trouble goes by the share of a pool that orphans hold, then its queue, then the share that is
// busy. A share of a pool that has no limit is of the workers that it has.
func trouble(p *watch.Pool) []float64 {
	workers := p.Size.Value
	if p.Ceiling.Known && p.Ceiling.Value != watch.Unbounded {
		workers = p.Ceiling.Value
	}
	whole := float64(max(workers, 1))
	return []float64{float64(p.Orphans.Value) / whole, float64(p.Queued.Value), float64(p.Active.Value) / whole}
}
