package timeline

import (
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/mark"
)

// LoaderKind is the kind of the pool that stands for a loader's queue and threads.
// That pool is named by the loader's path, and its Max is the number of consumers.
const LoaderKind = "loader"

func loadersAsPools(s *watch.Snapshot) []watch.Pool {
	pools := make([]watch.Pool, len(s.Loaders))
	for i, l := range s.Loaders {
		pools[i] = watch.Pool{
			Name:       "loaders." + l.Name,
			Kind:       LoaderKind,
			Max:        watch.Known(l.Consumers),
			Ceiling:    watch.Known(l.Consumers),
			Active:     watch.Known(l.Busy),
			Queued:     watch.Known(l.Depth),
			QueueLimit: watch.Known(l.Capacity),
			Workers:    slices.Clone(l.Threads),
		}
		for j := range pools[i].Workers {
			pools[i].Workers[j].Started = s.At // so that only their state spans draw their past
		}
	}
	return pools
}

// A stateSpan is a time for which a thread that runs no calls was seen in one state.
type stateSpan struct {
	from, to time.Duration
	mark     mark.Mark
}

func (s stateSpan) waits() bool { return s.mark == mark.Waiting || s.mark == mark.WaitingAlt }

// maxSampleGap is the longest time for which a thread is taken to have stayed as it was last seen.
const maxSampleGap = 500 * time.Millisecond

// sampleLoader records the states of a loader's threads, which only snapshots tell. pool is the loader's name as a
// pool. A thread that has gone since the snapshot before is taken to have lasted to the end of its run.
func (h *History) sampleLoader(l *watch.Loader, pool string, now time.Duration) {
	for i := range l.Threads {
		seen := &l.Threads[i]
		t := h.thread(seen.ID, now)
		h.bridgeGap(t, seen.Since)
		t.addSample(seen, now)
	}
	end := now
	if l.Status != watch.LoaderRunning {
		end = min(end, l.Ended)
	}
	for _, t := range h.pool(pool).members {
		if t.listedIn == h.snapshots-1 {
			h.bridgeGap(t, end)
		}
	}
}

// bridgeGap fills a thread's time from its last sample up to an instant: with the state of that sample if the sample
// can stand for so long, and otherwise as unseen.
func (h *History) bridgeGap(t *threadHistory, until time.Duration) {
	if len(t.stateSpans) == 0 {
		return
	}
	switch last := &t.stateSpans[len(t.stateSpans)-1]; {
	case until <= last.to:
	case h.Gapless || until-last.to <= maxSampleGap:
		last.to = until
	default:
		t.stateSpans = appendToLane(t.stateSpans, stateSpan{from: last.to, to: until, mark: mark.Unseen})
	}
}

// addSample records the state that a loader's thread has in a snapshot.
func (t *threadHistory) addSample(seen *watch.Thread, now time.Duration) {
	if len(t.stateSpans) > 0 {
		last := &t.stateSpans[len(t.stateSpans)-1]
		if last.from == seen.Since {
			last.to = now
			return
		}
	}
	next := stateSpan{from: seen.Since, to: now, mark: markOf(seen)}
	if seen.State == watch.Reading { // which is a reader's work
		next.mark = mark.Working
	}
	next.mark = shade(next.mark, t.workCount)
	t.workCount++
	t.stateSpans = appendToLane(t.stateSpans, next)
}
