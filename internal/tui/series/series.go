// Package series keeps each pool's figures over time, for the charts and the timeline. A [Set] follows the figures
// through the events, so that it misses nothing between two snapshots however fast time runs, and corrects them
// from each snapshot.
package series

import (
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// BucketWidth is the time that one Bucket covers.
const BucketWidth = 500 * time.Millisecond

const (
	bucketsKept = 1200
	pointsKept  = 2048
)

// A Bucket has the peak of each gauge during its time, and counts the calls that ended in that time.
type Bucket struct {
	Active, Orphans, Queued        int
	OK, TimedOut, Rejected, Failed int
	// Degraded counts the requests of a load that a fallback answered. They are not among the OK.
	Degraded    int
	P50, P99    time.Duration
	BreakerOpen bool

	// skipped is true if the events of its time were lost, so that its figures are unknown.
	skipped bool
}

func (b *Bucket) ended() int { return b.OK + b.Degraded + b.TimedOut + b.Rejected + b.Failed }

// raisePeaks raises each of b's gauges to at least other's.
func (b *Bucket) raisePeaks(other Bucket) {
	b.Active = max(b.Active, other.Active)
	b.Orphans = max(b.Orphans, other.Orphans)
	b.Queued = max(b.Queued, other.Queued)
	b.BreakerOpen = b.BreakerOpen || other.BreakerOpen
}

// A Depth is a queue's length from an instant on.
type Depth struct {
	From   time.Duration
	Queued int
}

// A Pool is the history of one pool's figures, or of the requests of loads.
type Pool struct {
	// Depths are the latest changes in the queue's length, oldest first.
	Depths []Depth

	gauges       Bucket // the present values; its counts are 0
	hasQueued    bool
	hasFallbacks bool
	buckets      []Bucket
	last         int64           // the number of the last bucket, counted from time 0
	latest       time.Duration   // the latest instant recorded
	latencies    []time.Duration // of the calls in the last bucket
	// completed and rejected are the totals in the last snapshot of a source without calls.
	completed, rejected watch.Maybe[int64]
	totalsBucket        int64 // the number of that snapshot's bucket
}

func (p *Pool) bucket(number int64) (_ Bucket, kept bool) {
	i := int64(len(p.buckets)) - 1 - (p.last - number)
	if i < 0 || number > p.last {
		return Bucket{}, false
	}
	return p.buckets[i], !p.buckets[i].skipped
}

// Merged combines count buckets, from the one numbered first on: it sums their counts, and takes the highest of
// their gauges and percentiles. known is false if none of those buckets is kept.
func (p *Pool) Merged(first, count int64) (merged Bucket, known bool) {
	for number := first; number < first+count; number++ {
		b, kept := p.bucket(number)
		if !kept {
			continue
		}
		known = true
		merged.raisePeaks(b)
		merged.OK += b.OK
		merged.Degraded += b.Degraded
		merged.TimedOut += b.TimedOut
		merged.Rejected += b.Rejected
		merged.Failed += b.Failed
		merged.P50 = max(merged.P50, b.P50)
		merged.P99 = max(merged.P99, b.P99)
	}
	return merged, known
}

// advanceTo adds the buckets up to an instant, and returns the last bucket.
func (p *Pool) advanceTo(at time.Duration) *Bucket {
	p.latest = max(p.latest, at)
	number := int64(at / BucketWidth)
	if len(p.buckets) == 0 {
		p.buckets = []Bucket{p.gauges}
		p.last = number
	}
	if number > p.last {
		p.updatePercentiles()
		p.latencies = p.latencies[:0]
		for range min(number-p.last, bucketsKept) {
			p.buckets = AppendBounded(p.buckets, p.gauges, bucketsKept)
		}
		p.last = number
	}
	return &p.buckets[len(p.buckets)-1]
}

// skipTo adds the buckets up to an instant, and marks those that begin after the last event seen and end by then.
func (p *Pool) skipTo(at, lastSeen time.Duration) {
	p.recordDepth(max(lastSeen, p.latest), 0) // so that the last depth seen does not stand for the time since
	p.advanceTo(at)
	oldest := p.last - int64(len(p.buckets)) + 1
	for number := max(int64(lastSeen/BucketWidth)+1, oldest); number < int64(at/BucketWidth); number++ {
		p.buckets[number-oldest].skipped = true
	}
}

// catchUp brings a history that has no gauges up to an instant.
func (p *Pool) catchUp(at time.Duration) {
	p.advanceTo(at)
	p.updatePercentiles()
}

// updatePercentiles sets the last bucket's percentiles, by nearest rank.
func (p *Pool) updatePercentiles() {
	n := len(p.latencies)
	if n == 0 {
		return
	}
	slices.Sort(p.latencies)
	b := &p.buckets[len(p.buckets)-1]
	b.P50 = p.latencies[(n-1)/2]
	b.P99 = p.latencies[(99*n-1)/100]
}

// updateGauges lets change alter the gauges at an instant, and records the result.
func (p *Pool) updateGauges(at time.Duration, change func(gauges *Bucket)) {
	bucket := p.advanceTo(at)
	change(&p.gauges)
	// The end of a call whose start was missed must not take a gauge below 0.
	p.gauges.raisePeaks(Bucket{})
	bucket.raisePeaks(p.gauges)
	p.recordDepth(at, p.gauges.Queued)
	p.hasQueued = p.hasQueued || p.gauges.Queued > 0
}

// HasQueued reports whether anything has ever waited in the pool's queue.
func (p *Pool) HasQueued() bool { return p.hasQueued }

// HasFallbacks reports whether a fallback has ever answered one of the requests.
func (p *Pool) HasFallbacks() bool { return p.hasFallbacks }

// recordDepth notes the queue's length. Changes in quick succession share one Depth.
func (p *Pool) recordDepth(at time.Duration, queued int) {
	const resolution = 20 * time.Millisecond
	if len(p.Depths) > 0 {
		last := &p.Depths[len(p.Depths)-1]
		if last.Queued == queued || at < last.From+resolution {
			last.Queued = queued
			return
		}
	}
	p.Depths = AppendBounded(p.Depths, Depth{at, queued}, pointsKept)
}

func (p *Pool) countCall(at, took time.Duration, outcome watch.Outcome) {
	p.countOutcome(at, outcome)
	if outcome != watch.Rejected && outcome != watch.ShortCircuited { // fast rejections would lower the percentiles
		p.latencies = append(p.latencies, took)
	}
}

func (p *Pool) countOutcome(at time.Duration, outcome watch.Outcome) {
	bucket := p.advanceTo(at)
	switch outcome {
	case watch.Success:
		bucket.OK++
	case watch.Timeout:
		bucket.TimedOut++
	case watch.Rejected, watch.ShortCircuited:
		bucket.Rejected++
	default:
		bucket.Failed++
	}
}

// countRequest counts the end of a load's request.
func (p *Pool) countRequest(e *watch.Event) {
	if !e.Degraded || e.Outcome != watch.Success {
		p.countCall(e.At, e.Took, e.Outcome)
		return
	}
	p.advanceTo(e.At).Degraded++
	p.hasFallbacks = true
	p.latencies = append(p.latencies, e.Took)
}

// countTotals counts what a sampled pool's totals have grown by, since no event tells of its calls.
func (p *Pool) countTotals(at time.Duration, pool *watch.Pool) {
	growth := func(before, after watch.Maybe[int64]) int {
		if !before.Known {
			return 0
		}
		return int(max(after.Value-before.Value, 0))
	}
	completed, rejected := growth(p.completed, pool.Completed), growth(p.rejected, pool.Rejected)
	p.advanceTo(at)
	// The growth is shared among the buckets since the last totals, but for the bucket that has only just begun.
	since := p.buckets[max(len(p.buckets)-1-int(p.last-p.totalsBucket), 0):]
	since = since[:max(len(since)-1, 1)]
	for i := range since {
		since[i].OK += completed*(i+1)/len(since) - completed*i/len(since)
		since[i].Rejected += rejected*(i+1)/len(since) - rejected*i/len(since)
	}
	p.completed, p.rejected = pool.Completed, pool.Rejected
	p.totalsBucket = p.last
}

// AppendBounded appends next, and drops the oldest items so that at most limit remain.
func AppendBounded[T any](items []T, next T, limit int) []T {
	return append(items[max(0, len(items)-limit+1):], next)
}
