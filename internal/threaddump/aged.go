package threaddump

import (
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// Aged returns a copy of a dump's snapshot, to be shown at a later instant. Each thread has been
// in its state for as long as it had at the dump, because nothing is known of the thread since.
func Aged(dumped watch.Snapshot, now time.Duration) watch.Snapshot {
	aged := dumped
	aged.At = now
	aged.DumpAge = now - dumped.At
	aged.Callers = shiftThreads(dumped.Callers, aged.DumpAge)
	aged.Pools = slices.Clone(dumped.Pools)
	for i := range aged.Pools {
		aged.Pools[i].Workers = shiftThreads(aged.Pools[i].Workers, aged.DumpAge)
	}
	return aged
}

// shiftThreads returns a copy of threads in which every instant is later by offset.
func shiftThreads(threads []watch.Thread, offset time.Duration) []watch.Thread {
	shifted := slices.Clone(threads)
	for i := range shifted {
		shifted[i].Since += offset
		shifted[i].Started += offset
		if shifted[i].Orphaned.Known {
			shifted[i].Orphaned.Value += offset
		}
	}
	return shifted
}
