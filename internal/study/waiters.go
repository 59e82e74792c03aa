package study

import (
	"context"
	"iter"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios"
)

// samplesPerSnapshot keeps snapshots rare, because they cost far more than a report's samples.
const samplesPerSnapshot = 8

// snapshotsOf steps a run through the time for which work arrives, and yields a snapshot at every
// samplesPerSnapshot samples. With an interval of 0 it yields none.
func snapshotsOf(ctx context.Context, run *scenarios.Run, sampleEvery time.Duration) iter.Seq[*watch.Snapshot] {
	return func(yield func(*watch.Snapshot) bool) {
		interval := samplesPerSnapshot * sampleEvery
		for next := interval; interval > 0 && next <= maxSamples*sampleEvery; next += interval {
			for more := true; more && ctx.Err() == nil; {
				more = run.Step(ctx, next)
			}
			if ctx.Err() != nil || run.Ended() || !yield(new(run.Snapshot())) {
				return
			}
		}
	}
}

// waiterSamples say how many threads wait for each thing outside the pools' queues. The zero value is empty.
type waiterSamples struct {
	samples []map[string]int
	// requests is the total in the latest sample, and arriving counts the samples up to the last that saw it grow.
	requests int64
	arriving int
}

func (w *waiterSamples) add(s *watch.Snapshot) {
	w.samples = append(w.samples, countWaiters(s))
	if now := totalRequests(s); now > w.requests {
		w.requests = now
		w.arriving = len(w.samples)
	}
}

// whileArriving returns the samples of each thing, up to the last arrival.
func (w *waiterSamples) whileArriving() map[string][]float64 {
	waiters := map[string][]float64{}
	for i, sample := range w.samples[:w.arriving] {
		for name, length := range sample {
			if waiters[name] == nil {
				waiters[name] = make([]float64, w.arriving)
			}
			waiters[name][i] = float64(length)
		}
	}
	return waiters
}

// countWaiters counts the threads that wait for room in each pool, for each backend and for each lock.
func countWaiters(s *watch.Snapshot) map[string]int {
	lengths := map[string]int{}
	for i := range s.Pools {
		lengths[s.Pools[i].Name] = s.Pools[i].Stalled
	}
	for _, backend := range s.Backends {
		lengths["backend "+backend.Name] = backend.Waiting
	}
	for _, thread := range s.Threads() {
		if thread.State == watch.Blocked {
			lengths[thread.Detail]++
		}
	}
	return lengths
}

func totalRequests(s *watch.Snapshot) int64 {
	var total int64
	for _, load := range s.Loads {
		total += load.Requests
	}
	return total
}
