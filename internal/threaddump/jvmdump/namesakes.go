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
	// queue is the object that an idle worker is parked on, which all its pool's idle workers share.
	queue string
	// age orders the threads as they were started.
	age int64
}

// A twin is one of the pools that name their threads alike.
type twin struct {
	members []member
	names   map[string]bool
	stacks  map[*watch.Stack]bool
	queue   string
	// oldest and youngest are the least and the greatest age of its members.
	oldest, youngest int64
}

// mostTwins bounds the search. A name that is repeated more often is not from a pool's counter.
const mostTwins = 64

// splitNamesakes divides each group in which numbered names repeat. A pool numbers its threads
// from one counter, so two threads called worker-1 are of two pools.
func (b *builder) splitNamesakes() {
	groups := map[threaddump.Group][]member{}
	for i := range b.Threads {
		t, origin := &b.Threads[i], b.origins[i]
		if isNumbered(t.Name) && !origin.executorKnown {
			groups[t.Group] = append(groups[t.Group], member{t, origin.queue, cmp.Or(t.ID, int64(i))})
		}
	}
	for _, members := range groups {
		for rank, pool := range twinsOf(members) {
			for _, m := range pool.members {
				m.Group.Longer = m.Group.Name // so that the pools are told apart by a number
				if rank > 0 {
					m.Group.Key += fmt.Sprint(" ", rank)
				}
			}
		}
	}
}

// twinsOf returns the pools of a group, the oldest first, or nil if its names do not tell of several.
func twinsOf(members []member) []*twin {
	repeats, most := map[string]int{}, 0
	for _, m := range members {
		repeats[m.Name]++
		most = max(most, repeats[m.Name])
	}
	if most == 1 || most > mostTwins || len(repeats) == 1 { // one name for all has no counter in it
		return nil
	}
	// The surest come first: those with a queue, and then those whose name every pool has.
	slices.SortFunc(members, func(a, b member) int {
		return cmp.Or(cmp.Compare(b.queue, a.queue), repeats[b.Name]-repeats[a.Name], cmp.Compare(a.age, b.age))
	})
	var pools []*twin
	for _, m := range members {
		pool := homeOf(m, pools)
		if pool == nil {
			pool = &twin{names: map[string]bool{}, stacks: map[*watch.Stack]bool{}, queue: m.queue, oldest: m.age}
			pools = append(pools, pool)
		}
		pool.add(m)
	}
	slices.SortFunc(pools, func(a, b *twin) int { return cmp.Compare(a.oldest, b.oldest) })
	return pools
}

// homeOf returns the pool that a thread belongs to, or nil if it is the first of its pool. An idle
// worker goes by its queue. Any other joins a pool that lacks its name: one that has its stack if
// there is such a pool, and of those the nearest in age.
func homeOf(m member, pools []*twin) *twin {
	if m.queue != "" {
		if last := len(pools) - 1; last >= 0 && pools[last].queue == m.queue { // they come sorted by queue
			return pools[last]
		}
		if len(pools) < mostTwins {
			return nil
		}
	}
	candidates := slices.DeleteFunc(slices.Clone(pools), func(pool *twin) bool { return pool.names[m.Name] })
	alike := slices.DeleteFunc(slices.Clone(candidates), func(pool *twin) bool { return !pool.stacks[m.Stack] })
	switch {
	case len(alike) > 0:
		candidates = alike
	case len(candidates) == 0:
		return nil
	}
	return slices.MinFunc(candidates, func(a, b *twin) int {
		return cmp.Compare(a.distanceTo(m.age), b.distanceTo(m.age))
	})
}

func (t *twin) add(m member) {
	t.members = append(t.members, m)
	t.names[m.Name] = true
	t.stacks[m.Stack] = true
	t.oldest = min(t.oldest, m.age)
	t.youngest = max(t.youngest, m.age)
}

// distanceTo returns how far an age is outside the range of the pool's own.
func (t *twin) distanceTo(age int64) int64 { return max(t.oldest-age, age-t.youngest, 0) }
