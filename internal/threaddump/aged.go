package threaddump

import (
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// Aged returns a copy of a dump's snapshot, to be shown at a later instant. Each thread has been
// in its state for as long as it had at the dump, because nothing is known of it since.
func Aged(dumped watch.Snapshot, now time.Duration) watch.Snapshot {
	aged := dumped
	aged.At = now
	aged.DumpAge = now - dumped.At
	aged.Callers = later(dumped.Callers, aged.DumpAge)
	aged.Pools = slices.Clone(dumped.Pools)
	for i := range aged.Pools {
		aged.Pools[i].Workers = later(aged.Pools[i].Workers, aged.DumpAge)
	}
	return aged
}

func later(threads []watch.Thread, by time.Duration) []watch.Thread {
	moved := slices.Clone(threads)
	for i := range moved {
		moved[i].Since += by
		moved[i].Started += by
		if moved[i].Orphaned.Known {
			moved[i].Orphaned.Value += by
		}
	}
	return moved
}
