package spec

import (
	"cmp"
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/setting"
)

// dryRun makes the scenario's changes to a clone, in the order of their times, so that a bad change
// is found before anything runs. It returns the clone.
func (s *Scenario) dryRun(problems *Problems) *Scenario {
	s = s.Clone()
	byTime := func(a, b *Change) int { return cmp.Compare(a.At, b.At) }
	inOrder := slices.SortedStableFunc(slices.Values(s.Changes), byTime)
	threads := threadNames{watch.TimerThread: true}
	for _, a := range s.order {
		threads.add(s.entities[a])
	}
	for _, c := range inOrder {
		key := string(c.Action)
		switch c.Action {
		case Set:
			for _, edit := range s.apply(c.Set, problems) {
				threads.add(edit.entity)
			}
		case AddPool:
			for _, p := range c.Pools {
				if s.entities[address{pools, p.Name}] != nil {
					problems.Add(p.Pos, "add_pool: there is a pool named %s already", setting.Quote(p.Name))
				}
				s.AddPool(p)
				threads.add(p)
			}
		case Shutdown, ShutdownNow:
			s.lookUp(c.Entry, key, address{pools, c.Target}, problems)
		case Purge:
			s.checkPool(c.Entry, key, c.Target, ofThreads, problems)
		case Fire:
			s.lookUp(c.Entry, key, address{loads, c.Target}, problems)
		case Interrupt:
			threads.check(c, problems)
		case Cancel, Say:
		}
	}
	return s
}
