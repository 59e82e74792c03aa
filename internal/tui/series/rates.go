package series

import (
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// RateWindow is how far back Rates looks: short enough that a failure is forgotten soon after a recovery.
const RateWindow = 3 * time.Second

// A Figure reads one number from the bucket that covers span. The number is unknown if no call gave it a value.
type Figure func(b Bucket, span time.Duration) watch.Maybe[float64]

// Busy is the peak number of busy workers, orphans included.
func Busy(b Bucket, _ time.Duration) watch.Maybe[float64] { return watch.Known(float64(b.Active)) }

// Orphans is the peak number of orphans.
func Orphans(b Bucket, _ time.Duration) watch.Maybe[float64] { return watch.Known(float64(b.Orphans)) }

// Queued is the peak depth of the queue.
func Queued(b Bucket, _ time.Duration) watch.Maybe[float64] { return watch.Known(float64(b.Queued)) }

// Calls is how many calls, or requests of a load, ended each second.
func Calls(b Bucket, span time.Duration) watch.Maybe[float64] { return perSecond(b.ended(), span) }

// Successes is how many calls succeeded each second.
func Successes(b Bucket, span time.Duration) watch.Maybe[float64] { return perSecond(b.OK, span) }

// Failures is how many calls were rejected, timed out or failed each second.
func Failures(b Bucket, span time.Duration) watch.Maybe[float64] {
	return perSecond(b.TimedOut+b.Rejected+b.Failed, span)
}

// Fallbacks is how many requests of a load a fallback answered each second.
func Fallbacks(b Bucket, span time.Duration) watch.Maybe[float64] { return perSecond(b.Degraded, span) }

// ShareOK is the share of the calls that succeeded without a fallback, from 0 to 1.
func ShareOK(b Bucket, _ time.Duration) watch.Maybe[float64] {
	if b.ended() == 0 {
		return watch.Maybe[float64]{}
	}
	return watch.Known(float64(b.OK) / float64(b.ended()))
}

// P50 is the median time of a call, in seconds.
func P50(b Bucket, _ time.Duration) watch.Maybe[float64] { return latency(b, b.P50) }

// P99 is the time within which 99 of 100 calls ended, in seconds.
func P99(b Bucket, _ time.Duration) watch.Maybe[float64] { return latency(b, b.P99) }

func latency(b Bucket, percentile time.Duration) watch.Maybe[float64] {
	return watch.Maybe[float64]{Value: percentile.Seconds(), Known: b.ended() > b.Rejected}
}

func perSecond(count int, span time.Duration) watch.Maybe[float64] {
	return watch.Known(float64(count) / span.Seconds())
}

// Over returns a figure for the buckets that overlap span from an instant on.
func (p *Pool) Over(figure Figure, from, span time.Duration) watch.Maybe[float64] {
	first := int64(from / BucketWidth)
	count := int64((from+max(span, 1)-1)/BucketWidth) - first + 1
	merged, known := p.Merged(first, count)
	if !known || from < 0 {
		return watch.Maybe[float64]{}
	}
	// The last bucket is still filling, so a rate counts only the time that has passed.
	passed := min(time.Duration(count)*BucketWidth, p.latest-time.Duration(first)*BucketWidth)
	return figure(merged, max(passed, BucketWidth))
}

// Now returns a figure for the last RateWindow, such as the failures a second.
func (p *Pool) Now(figure Figure) watch.Maybe[float64] {
	return p.Over(figure, max(p.latest-RateWindow, 0), RateWindow+BucketWidth)
}

// LastMinute returns a figure for each of count steps that end at the present, oldest first, as a sparkline takes
// them. Together the steps cover at least a minute, and steps before the history began are unknown.
func (p *Pool) LastMinute(figure Figure, count int) []watch.Maybe[float64] {
	if count <= 0 {
		return nil
	}
	step := (time.Minute/time.Duration(count) + BucketWidth - 1).Truncate(BucketWidth)
	values := make([]watch.Maybe[float64], count)
	// A step shows once its first bucket is complete, or its rate would begin with a dip.
	lastStep := max(p.latest-BucketWidth, 0).Truncate(step)
	for i := range values {
		values[i] = p.Over(figure, lastStep-time.Duration(count-1-i)*step, step)
	}
	return values
}

// QueueTrend is +1 if the queue is deeper than it was a RateWindow ago, -1 if it is shallower, and otherwise 0.
func (p *Pool) QueueTrend() int {
	before := p.Over(Queued, max(p.latest-RateWindow, 0), BucketWidth)
	now := p.Over(Queued, p.latest, BucketWidth)
	switch {
	case !before.Known || now.Value == before.Value:
		return 0
	case now.Value > before.Value:
		return +1
	default:
		return -1
	}
}
