// Package series keeps each pool's figures over time. It follows them through the
// events, so that it misses nothing between two snapshots however fast time runs, and
// lets each snapshot put it right.
package series

import (
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// Grain is the time that one Bucket covers.
const Grain = 500 * time.Millisecond

const (
	bucketsKept = 1200
	pointsKept  = 2048
)

// A Bucket has the most that there was of each gauge, and the calls that ended.
type Bucket struct {
	Active, Orphans, Queued        int
	OK, TimedOut, Rejected, Failed int
	P50, P99                       time.Duration
	BreakerOpen                    bool
}

// A Depth is a queue's length from an instant on.
type Depth struct {
	From   time.Duration
	Queued int
}

// A Pool is one pool's past.
type Pool struct {
	Depths []Depth

	now       Bucket // its gauges only
	buckets   []Bucket
	last      int64           // the number of the last bucket, counted from time 0
	latencies []time.Duration // in it
}

func (p *Pool) at(number int64) (Bucket, bool) {
	i := int64(len(p.buckets)) - 1 - (p.last - number)
	if i < 0 || number > p.last {
		return Bucket{}, false
	}
	return p.buckets[i], true
}

// Merged returns so many buckets as one, with the worst of their percentiles, if any
// of them is known.
func (p *Pool) Merged(first, count int64) (all Bucket, known bool) {
	for number := first; number < first+count; number++ {
		b, has := p.at(number)
		all = Bucket{
			Active: max(all.Active, b.Active), Orphans: max(all.Orphans, b.Orphans), Queued: max(all.Queued, b.Queued),
			OK: all.OK + b.OK, TimedOut: all.TimedOut + b.TimedOut, Rejected: all.Rejected + b.Rejected, Failed: all.Failed + b.Failed,
			P50: max(all.P50, b.P50), P99: max(all.P99, b.P99), BreakerOpen: all.BreakerOpen || b.BreakerOpen,
		}
		known = known || has
	}
	return all, known
}

// reach returns the bucket of an instant, after adding those up to it.
func (p *Pool) reach(at time.Duration) *Bucket {
	number := int64(at / Grain)
	if len(p.buckets) == 0 {
		p.buckets, p.last = []Bucket{p.now}, number
	}
	if number > p.last {
		p.summarise()
		p.latencies = p.latencies[:0]
		for range min(number-p.last, bucketsKept) {
			p.buckets = keep(p.buckets, p.now, bucketsKept)
		}
		p.last = number
	}
	return &p.buckets[len(p.buckets)-1]
}

func (p *Pool) summarise() {
	if n := len(p.latencies); n > 0 {
		slices.Sort(p.latencies)
		b := &p.buckets[len(p.buckets)-1]
		b.P50, b.P99 = p.latencies[(n-1)/2], p.latencies[(99*n-1)/100]
	}
}

// move changes the gauges at an instant.
func (p *Pool) move(at time.Duration, change func(now *Bucket)) {
	b, now := p.reach(at), &p.now
	change(now)
	now.Active, now.Orphans, now.Queued = max(now.Active, 0), max(now.Orphans, 0), max(now.Queued, 0)
	b.Active, b.Orphans, b.Queued = max(b.Active, now.Active), max(b.Orphans, now.Orphans), max(b.Queued, now.Queued)
	b.BreakerOpen = b.BreakerOpen || now.BreakerOpen

	const finest = 20 * time.Millisecond
	switch last := len(p.Depths) - 1; {
	case last >= 0 && p.Depths[last].Queued == now.Queued:
	case last >= 0 && at < p.Depths[last].From+finest:
		p.Depths[last].Queued = now.Queued
	default:
		p.Depths = keep(p.Depths, Depth{at, now.Queued}, pointsKept)
	}
}

func (p *Pool) count(at, took time.Duration, outcome watch.Outcome) {
	switch b := p.reach(at); outcome {
	case watch.Success:
		b.OK++
	case watch.Timeout:
		b.TimedOut++
	case watch.Rejected, watch.ShortCircuited:
		b.Rejected++
		return // or fast refusals would flatter the percentiles
	default:
		b.Failed++
	}
	p.latencies = append(p.latencies, took)
}

func keep[T any](recent []T, next T, most int) []T {
	return append(recent[max(0, len(recent)-most+1):], next)
}
