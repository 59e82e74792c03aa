package dumpfile

import (
	"fmt"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/wording"
	"github.com/pooltop/pooltop/internal/threaddump"
	"github.com/pooltop/pooltop/internal/threaddump/loglines"
)

const (
	// maxLogSnapshots and maxLogPools keep a timeline small, however long its log is.
	maxLogSnapshots = 1000
	maxLogPools     = 100
	// nearDump is how far from a dump a line may be, and still be of the same trouble.
	nearDump = 5 * time.Minute
)

const (
	logNotice = "A log tells of a pool only when the pool turns work away, so each is shown as at its latest such line."

	untimedLogNotice = "The lines do not say when they were written by one clock, " +
		"so they are drawn a second apart, in the order given."
	thinnedLogNotice = "All %d lines that hold a pool's state are counted, but only %d are in the timeline."
	manyPoolsNotice  = "The log names more than %d pools, so only the latest are shown."
	farLinesNotice   = "%d of the log's lines that hold a pool's state %s left out, " +
		"for being more than five minutes from every dump."
)

// A poolLog is the samples of all the files, in the order in which they were logged.
type poolLog struct {
	samples []loglines.Sample
	// timed is true if every sample has a time, and the times can be compared.
	timed   bool
	notices []string
}

func newPoolLog(samples []loglines.Sample) *poolLog {
	log := &poolLog{samples: samples}
	log.timed = !slices.ContainsFunc(samples, func(sample loglines.Sample) bool {
		return sample.Logged.IsZero() || hasDate(sample.Logged) != hasDate(samples[0].Logged)
	})
	if log.timed {
		slices.SortStableFunc(samples, func(a, b loglines.Sample) int { return a.Logged.Compare(b.Logged) })
	}
	log.keepLatestPools()
	return log
}

func hasDate(t time.Time) bool { return t.Year() > 1 }

func (l *poolLog) keepLatestPools() {
	kept := map[string]bool{}
	for i := len(l.samples) - 1; i >= 0 && len(kept) < maxLogPools; i-- {
		kept[l.samples[i].Pool.Name] = true
	}
	before := len(l.samples)
	l.samples = slices.DeleteFunc(l.samples, func(sample loglines.Sample) bool { return !kept[sample.Pool.Name] })
	if len(l.samples) < before {
		l.notices = append(l.notices, fmt.Sprintf(manyPoolsNotice, maxLogPools))
	}
}

// series returns a snapshot for each sample, or for some at even steps. There must be a sample.
func (l *poolLog) series() (series []watch.Snapshot, notices []string) {
	last := len(l.samples) - 1
	step := last/maxLogSnapshots + 1
	var pools loggedPools
	for i := range l.samples {
		pools.update(l.samples[i].Pool)
		if (last-i)%step != 0 {
			continue
		}
		at := time.Duration(len(series)) * unknownGap
		if l.timed && series != nil {
			at = max(l.samples[i].Logged.Sub(l.samples[last%step].Logged), series[len(series)-1].At+minGap)
		}
		series = append(series, watch.Snapshot{At: at, Capabilities: &watch.Capabilities{}, Pools: slices.Clone(pools)})
	}
	notices = []string{logNotice}
	if !l.timed && last > 0 {
		notices = append(notices, untimedLogNotice)
	}
	if step > 1 {
		notices = append(notices, fmt.Sprintf(thinnedLogNotice, len(l.samples), len(series)))
	}
	return series, notices
}

// addTo adds each sample's pool to the snapshots of the dumps that were taken near it. Without times to
// compare, it adds the pool to the last snapshot.
func (l *poolLog) addTo(series []watch.Snapshot, dumps []threaddump.Dump) {
	if len(l.samples) == 0 {
		return
	}
	// The time of a dump that has a zone may be in another zone than a log's local time.
	if !l.timed || !hasDate(l.samples[0].Logged) || !shareAClock(dumps) || dumps[0].Zoned {
		addSamples(&series[len(series)-1], l.samples)
		l.notices = append(l.notices, logNotice)
		return
	}
	used, end := 0, 0
	for i := range dumps {
		start := l.indexAt(dumps[i].Taken.Add(-nearDump))
		previousEnd := end
		end = l.indexAt(dumps[i].Taken.Add(nearDump))
		used += end - max(start, previousEnd)
		if i >= len(dumps)-maxLogSnapshots {
			addSamples(&series[i], l.samples[start:end])
		}
	}
	if used > 0 {
		l.notices = append(l.notices, logNotice)
	}
	if used < len(l.samples) {
		far := len(l.samples) - used
		l.notices = append(l.notices, fmt.Sprintf(farLinesNotice, far, wording.Form(far, "is", "are")))
	}
}

// indexAt returns the index of the first sample that was logged at or after an instant.
func (l *poolLog) indexAt(instant time.Time) int {
	index, _ := slices.BinarySearchFunc(l.samples, instant, func(sample loglines.Sample, t time.Time) int {
		return sample.Logged.Compare(t)
	})
	return index
}

// addSamples leaves a pool that the dump has too with the dump's figures.
func addSamples(snapshot *watch.Snapshot, samples []loglines.Sample) {
	var pools loggedPools
	for i := range samples {
		pools.update(samples[i].Pool)
	}
	for _, pool := range pools {
		if dumped := snapshot.Pool(pool.Name); dumped != nil {
			dumped.Rejection = pool.Rejection
			dumped.Status = pool.Status
		} else {
			snapshot.Pools = append(snapshot.Pools, pool)
		}
	}
}

// loggedPools has the latest state of each pool, in the order in which the pools first turned work away.
type loggedPools []watch.Pool

func (p *loggedPools) update(pool watch.Pool) {
	i := 0
	for i < len(*p) && (*p)[i].Name != pool.Name {
		i++
	}
	if i == len(*p) {
		*p = append(*p, watch.Pool{})
	}
	previous := &(*p)[i]
	pool.Rejection.Lines = previous.Rejection.Lines + 1
	pool.Rejected = watch.Known(int64(pool.Rejection.Lines))
	*previous = pool
}
