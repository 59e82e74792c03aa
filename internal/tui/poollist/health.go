package poollist

import (
	"cmp"
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
)

// PoolOf names the pool that a finding is about, as the timeline names it. It is empty if there is no such pool.
func PoolOf(s *watch.Snapshot, f watch.Finding) string {
	switch f.Subject.Kind {
	case watch.CommandSubject:
		if i := slices.IndexFunc(s.Commands, func(c watch.Command) bool { return c.Name == f.Subject.Name }); i >= 0 {
			return s.Commands[i].Pool
		}
	case watch.PoolSubject, watch.WorkerSubject, watch.SlotSubject, watch.UnknownSubject:
		if s.Pool(f.Subject.Name) != nil {
			return f.Subject.Name
		}
	default:
	}
	if len(f.Members) == 0 {
		return ""
	}
	for owner, t := range s.Threads() {
		if t.Name == f.Members[0] && s.Pool(owner) != nil {
			return owner
		}
	}
	return ""
}

// A condition is how a pool stands. A lower condition is worse. Those below zero are the pools that the findings
// name, in the findings' order.
type condition int

const (
	hasOrphans condition = iota
	hasWaiters
	hasStuckWorkers
	hasFailures
	busy
	quiet
)

func (c condition) sick() bool { return c < busy }

// conditions returns the condition of each pool, by its name.
func conditions(s *watch.Snapshot) map[string]condition {
	all := make(map[string]condition, len(s.Pools))
	for i := range s.Pools {
		all[s.Pools[i].Name] = conditionOf(&s.Pools[i])
	}
	for i, f := range slices.Backward(s.Findings) {
		if name := PoolOf(s, f); name != "" {
			all[name] = condition(i - len(s.Findings))
		}
	}
	return all
}

func conditionOf(p *watch.Pool) condition {
	switch {
	case p.Orphans.Value > 0:
		return hasOrphans
	case p.Queued.Value > 0 || p.Stalled > 0 || p.Full():
		return hasWaiters
	case p.Stuck.Value > 0:
		return hasStuckWorkers
	case p.Active.Value > 0:
		return busy
	default:
		return quiet
	}
}

// SickFirst returns the pools with the worst first. The others keep their order, whether or not they are busy.
func SickFirst(s *watch.Snapshot) []watch.Pool {
	all := conditions(s)
	pools := slices.Clone(s.Pools)
	slices.SortStableFunc(pools, func(a, b watch.Pool) int {
		return cmp.Compare(min(all[a.Name], busy), min(all[b.Name], busy))
	})
	return pools
}

// Sickest names the pool of the worst finding that has a pool. If other pools on the way to the cause have the same
// trouble, it names the pool that is nearest to the cause. It is empty if no finding has a pool.
func Sickest(s *watch.Snapshot) string {
	i := slices.IndexFunc(s.Findings, func(f watch.Finding) bool { return PoolOf(s, f) != "" })
	if i < 0 {
		return ""
	}
	worst := s.Findings[i]
	sickest := PoolOf(s, worst)
	chain := s.Findings[0].Chain
	place := func(pool string) int {
		return slices.Index(chain, watch.Subject{Kind: watch.PoolSubject, Name: pool})
	}
	for _, f := range s.Findings[i+1:] {
		if pool := PoolOf(s, f); f.ID == worst.ID && place(pool) > place(sickest) {
			sickest = pool
		}
	}
	return sickest
}
