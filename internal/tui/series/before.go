package series

import (
	"slices"
	"sort"
	"time"
)

// Before returns what the set knows of the time before an instant, for drawing only. It leaves out the bucket that the
// instant is in.
func (s *Set) Before(instant time.Duration) Set {
	past := Set{
		Changes: slices.DeleteFunc(slices.Clone(s.Changes), func(at time.Duration) bool { return at > instant }),
		loads:   s.loads.before(instant),
	}
	for name, pool := range s.pools {
		*past.Pool(name) = pool.before(instant)
	}
	return past
}

func (p *Pool) before(instant time.Duration) Pool {
	last := min(p.last, int64(instant/BucketWidth)-1)
	buckets := max(int64(len(p.buckets))-(p.last-last), 0)
	depths := sort.Search(len(p.Depths), func(i int) bool { return p.Depths[i].From > instant })
	return Pool{
		Depths:       p.Depths[:depths],
		hasQueued:    p.hasQueued,
		hasFallbacks: p.hasFallbacks,
		buckets:      p.buckets[:buckets],
		last:         last,
		latest:       min(p.latest, instant.Truncate(BucketWidth)),
	}
}
