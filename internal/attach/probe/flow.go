package probe

import (
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

const (
	// flowWindow is how far back a flow looks, unless the sample before is older.
	flowWindow = 10 * time.Second
	// shortestFlow is the least time over which a rate means anything.
	shortestFlow = 900 * time.Millisecond
)

// A reading is one pool's figures in one sample.
type reading struct {
	at                     time.Duration
	completed              int64
	queued, active, useful int
}

// A flowMeter measures each pool's watch.Flow from a series of samples. The zero value is ready to use.
type flowMeter struct {
	// readings has each pool's recent readings, oldest first, by the pool's name.
	readings map[string][]reading
}

// measure returns a copy of a sample's pools, with the Flow of each pool whose figures allow it.
func (m *flowMeter) measure(sample *watch.Snapshot) []watch.Pool {
	pools := slices.Clone(sample.Pools)
	readings := make(map[string][]reading, len(pools))
	for i := range pools {
		p := &pools[i]
		if !p.Completed.Known || !p.Queued.Known || !p.Active.Known {
			continue
		}
		readings[p.Name] = appendReading(m.readings[p.Name], reading{
			at:        sample.At,
			completed: p.Completed.Value,
			queued:    p.Queued.Value,
			active:    p.Active.Value,
			useful:    p.Active.Value - p.Orphans.Value,
		})
		p.Flow = flowOf(readings[p.Name])
	}
	m.readings = readings
	return pools
}

// appendReading adds the latest reading, and drops those that are too old or are of a process since restarted.
func appendReading(readings []reading, latest reading) []reading {
	if len(readings) > 0 && latest.completed < readings[len(readings)-1].completed {
		readings = nil
	}
	for len(readings) > 1 && latest.at-readings[0].at > flowWindow {
		readings = readings[1:]
	}
	return append(readings, latest)
}

func flowOf(readings []reading) watch.Flow {
	first, last := readings[0], readings[len(readings)-1]
	flow := watch.Flow{Over: last.at - first.at, FirstQueued: first.queued}
	if flow.Over < shortestFlow {
		return watch.Flow{}
	}
	useful := 0
	for _, r := range readings {
		useful += r.useful
		flow.MostQueued = max(flow.MostQueued, r.queued)
	}
	flow.Useful = float64(useful) / float64(len(readings))

	// A task that has arrived has been completed, or is still in the pool.
	completed := last.completed - first.completed
	arrived := completed + int64(last.queued+last.active-first.queued-first.active)
	flow.Completions = float64(completed) / flow.Over.Seconds()
	flow.Arrivals = float64(max(arrived, 0)) / flow.Over.Seconds()
	return flow
}
