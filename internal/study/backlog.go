package study

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/scenarios"
)

// A backlog is the work that a run did not get through as it arrived.
type backlog struct {
	// unfinished is true if the run ended with work left.
	unfinished bool
	// growing names a pool, a backend or a lock whose queue was still growing when its last task came.
	// It is empty if there is none.
	growing string
	// size is the longest queue, as a share of the tasks of its pool.
	size float64
}

// maxSamples is how many samples are taken of each queue while the arrivals last.
const maxSamples = 400

// sampleInterval returns an interval short enough to show a queue's trend in the runs of the grid's
// variants.
func (g *grid) sampleInterval() time.Duration {
	const shortest = 100 * time.Millisecond
	interval := shortest
	for _, p := range g.pilots {
		interval = max(interval, p.arrivals/maxSamples)
	}
	return interval
}

// backlogOf returns a run's backlog. waiters has the samples of the waiters outside the pools' queues.
func backlogOf(report *scenarios.Report, last *watch.Snapshot, waiters map[string][]float64) backlog {
	b := backlog{unfinished: report.EndedBy != watch.EndedDone}
	for _, pool := range report.Pools {
		b.size = max(b.size, share(int64(pool.PeakQueue), pool.Submitted))
	}
	for _, f := range report.Findings {
		if f.ID == findings.QueueGrowing {
			b.growing = cmp.Or(b.growing, f.Subject.Name)
		}
	}
	// The queue-growing finding leaves out a queue that has a limit, or whose growth is uneven.
	queues := queueLengths(report.Samples, last)
	for _, pool := range slices.Sorted(maps.Keys(queues)) {
		if grows(queues[pool]) {
			b.growing = cmp.Or(b.growing, pool)
		}
	}
	for _, resource := range slices.Sorted(maps.Keys(waiters)) {
		if grows(waiters[resource]) {
			b.growing = cmp.Or(b.growing, resource)
		}
	}
	return b
}

// queueLengths returns the samples of each pool's queue up to the pool's last arrival, after which the
// queue can only shrink.
func queueLengths(samples []scenarios.Sample, last *watch.Snapshot) map[string][]float64 {
	lastArrival := map[string]scenarios.Millis{}
	for i := range last.Pools {
		pool := &last.Pools[i]
		lastArrival[pool.Name] = scenarios.Millis(pool.Saturation.LastArrival.Milliseconds())
	}
	queues := map[string][]float64{}
	for _, sample := range samples {
		if sample.At <= lastArrival[sample.Pool] {
			queues[sample.Pool] = append(queues[sample.Pool], float64(sample.Queued))
		}
	}
	return queues
}

// grows reports whether a queue was never empty in the last quarter of its samples, and has had a
// rising trend since it was last empty. A queue that its limit or a closed loop holds steady has no
// trend.
func grows(lengths []float64) bool {
	const (
		minRatio = 1.5 // steady growth gives 3
		minRise  = 3   // tasks
	)
	start := len(lengths)
	for start > 0 && lengths[start-1] > 0 {
		start--
	}
	busyPeriod := lengths[start:]
	if len(busyPeriod) < max(len(lengths)/4, 2) {
		return false
	}
	earlier, later := busyPeriod[:len(busyPeriod)/2], busyPeriod[len(busyPeriod)/2:]
	return mean(later) > minRatio*mean(earlier)+minRise
}

func share(part, whole int64) float64 { return float64(part) / float64(max(whole, 1)) }
