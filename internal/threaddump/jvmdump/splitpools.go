package jvmdump

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/threaddump"
)

// A member is a thread of a group that may turn out to be several pools.
type member struct {
	*threaddump.Thread
	// queue names the object that an idle worker is parked on, which all its pool's idle workers share.
	queue string
	// startOrder is smaller for a thread that was started earlier.
	startOrder int64
}

// A subgroup is one of several pools that name their threads alike.
type subgroup struct {
	members []member
	names   map[string]bool
	stacks  map[*watch.Stack]bool
	queue   string
	// first and last are the least and the greatest startOrder of the members.
	first, last int64
}

// maxSubgroups bounds the search. A name that is repeated more often is not from a pool's counter.
const maxSubgroups = 64

// splitPools divides each group in which numbered names repeat. A pool numbers its threads
// from one counter, so two threads called worker-1 are of two pools.
func (b *builder) splitPools() {
	for _, members := range b.splittableGroups() {
		for rank, pool := range subgroupsOf(members) {
			for _, m := range pool.members {
				m.Group.FullName = m.Group.Name // so that the pools are told apart by a number
				if rank > 0 {
					m.Group.Key += fmt.Sprint(" ", rank)
				}
			}
		}
	}
}

// splittableGroups returns, by group, the numbered threads whose executor the dump does not name.
func (b *builder) splittableGroups() map[threaddump.Group][]member {
	groups := map[threaddump.Group][]member{}
	for i, hints := range b.hints {
		thread := &b.Threads[i]
		executorKnown := hints.container != "" && hints.container != rootContainer
		if !hints.numbered || executorKnown {
			continue
		}
		m := member{Thread: thread, startOrder: cmp.Or(thread.ID, int64(i))}
		if hints.awaitsTask {
			m.queue = hints.awaited.name()
		}
		groups[thread.Group] = append(groups[thread.Group], m)
	}
	return groups
}

// subgroupsOf returns the pools of a group, the oldest first, or nil if the group is one pool.
func subgroupsOf(members []member) []*subgroup {
	repeats := map[string]int{}
	mostRepeats := 0
	for _, m := range members {
		repeats[m.Name]++
		mostRepeats = max(mostRepeats, repeats[m.Name])
	}
	hasCounter := len(repeats) > 1 && mostRepeats <= maxSubgroups
	if mostRepeats == 1 || !hasCounter {
		return nil
	}
	// The surest members come first: those with a queue, and then those whose name every pool has.
	slices.SortFunc(members, func(a, b member) int {
		return cmp.Or(
			cmp.Compare(b.queue, a.queue),
			cmp.Compare(repeats[b.Name], repeats[a.Name]),
			cmp.Compare(a.startOrder, b.startOrder),
		)
	})
	var pools []*subgroup
	for _, m := range members {
		pool := subgroupFor(m, pools)
		if pool == nil {
			pool = newSubgroup(m)
			pools = append(pools, pool)
		}
		pool.add(m)
	}
	slices.SortFunc(pools, func(a, b *subgroup) int { return cmp.Compare(a.first, b.first) })
	return pools
}

// subgroupFor returns the pool that a thread belongs to, or nil if the thread is the first of its pool.
// An idle worker is placed by its queue. Any other thread joins a pool that lacks its name: one that
// has its stack if there is such a pool, and of those the nearest in start order.
func subgroupFor(m member, pools []*subgroup) *subgroup {
	if m.queue != "" {
		if last := len(pools) - 1; last >= 0 && pools[last].queue == m.queue { // members come sorted by queue
			return pools[last]
		}
		if len(pools) < maxSubgroups {
			return nil
		}
	}
	candidates := slices.DeleteFunc(slices.Clone(pools), func(pool *subgroup) bool { return pool.names[m.Name] })
	if len(candidates) == 0 {
		return nil
	}
	withStack := slices.DeleteFunc(slices.Clone(candidates), func(pool *subgroup) bool { return !pool.stacks[m.Stack] })
	if len(withStack) > 0 {
		candidates = withStack
	}
	return slices.MinFunc(candidates, func(a, b *subgroup) int {
		return cmp.Compare(a.distanceTo(m.startOrder), b.distanceTo(m.startOrder))
	})
}

func newSubgroup(founder member) *subgroup {
	return &subgroup{
		names:  map[string]bool{},
		stacks: map[*watch.Stack]bool{},
		queue:  founder.queue,
		first:  founder.startOrder,
	}
}

func (s *subgroup) add(m member) {
	s.members = append(s.members, m)
	s.names[m.Name] = true
	s.stacks[m.Stack] = true
	s.first = min(s.first, m.startOrder)
	s.last = max(s.last, m.startOrder)
}

// distanceTo returns how far a start order is outside the range of the members' own.
func (s *subgroup) distanceTo(startOrder int64) int64 {
	return max(s.first-startOrder, startOrder-s.last, 0)
}
