package timeline

import (
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// LoaderKind is the kind of the pool that stands for a loader's queue and threads.
// That pool is named by the loader's path, and its Max is the number of consumers.
const LoaderKind = "loader"

func loadersAsPools(s *watch.Snapshot) []watch.Pool {
	pools := make([]watch.Pool, len(s.Loaders))
	for i, l := range s.Loaders {
		pools[i] = watch.Pool{
			Name: "loaders." + l.Name, Kind: LoaderKind, Max: watch.Known(l.Consumers), Ceiling: watch.Known(l.Consumers), Active: watch.Known(l.Busy),
			Queued: watch.Known(l.Depth), QueueLimit: watch.Known(l.Capacity), Workers: slices.Clone(l.Threads),
		}
		for j := range pools[i].Workers {
			pools[i].Workers[j].Started = s.At // their past comes from their stints alone
		}
	}
	return pools
}

// A stint is a time for which a thread that runs no calls was seen in one state.
type stint struct {
	from, to time.Duration
	mark     mark
}

func (t *thread) sample(seen *watch.Thread, now time.Duration) {
	last := len(t.stints) - 1
	if last >= 0 && t.stints[last].from == seen.Since {
		t.stints[last].to = now
		return
	}
	next := stint{from: seen.Since, to: now, mark: working + mark(t.worked%2)}
	switch seen.State {
	case watch.Idle:
		next.mark = idle
	case watch.Waiting, watch.Blocked:
		next.mark = waits
	default:
		t.worked++
	}
	if last >= 0 {
		t.stints[last].to = seen.Since
	}
	t.stints = keep(t.stints, next)
}
