package core

import (
	"iter"

	"github.com/pooltop/pooltop/engine/watch"
)

// A census is taken for each of the first earlyCensuses calls that find a pool saturated, and then for every
// censusInterval-th. With the other bounds, that keeps its cost for each call small, whatever the size of the pool.
const (
	censusInterval    = 64
	earlyCensuses     = 8
	threadsPerCensus  = 32
	mostWaitsInCensus = 32
)

// A census tallies what the threads that fill a pool are doing, so that the cause can be named after the trouble is
// over.
type census struct {
	calls        int
	counts       map[watch.Wait]int
	highestCount int
}

// CensusIsDue counts a call that found the pool saturated, and reports whether to call TakeCensus.
func (c *Counters) CensusIsDue() bool {
	c.census.calls++
	return c.census.calls <= earlyCensuses || c.census.calls%censusInterval == 0
}

// TakeCensus notes what the first of a pool's busy threads are doing.
func (c *Counters) TakeCensus(busy iter.Seq[*Thread]) {
	if c.census.counts == nil {
		c.census.counts = map[watch.Wait]int{}
	}
	weight := censusInterval // the calls that this census stands for
	if c.census.calls <= earlyCensuses {
		weight = 1
	}
	counts := c.census.counts
	seen := 0
	for thread := range busy {
		wait := thread.CurrentWait()
		count := counts[wait]
		if count > 0 || len(counts) < mostWaitsInCensus {
			count += weight
			counts[wait] = count
		}
		if count > c.census.highestCount {
			c.census.highestCount = count
			c.saturation.HeldBy = wait
		}
		seen++
		if seen == threadsPerCensus {
			return
		}
	}
}
