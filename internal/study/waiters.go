package study

import (
	"context"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios"
)

// samplesPerSnapshot keeps snapshots rare, because they cost far more than a report's samples.
const samplesPerSnapshot = 8

// finishSamplingWaiters steps a run to its end. It returns samples, up to the last arrival, of how many
// threads wait for each thing outside the pools' queues. With an interval of 0 it takes no samples.
func finishSamplingWaiters(ctx context.Context, run *scenarios.Run, sampleEvery time.Duration) map[string][]float64 {
	defer run.Finish(ctx)
	var samples []map[string]int
	var requests int64
	whileArriving := 0
	interval := samplesPerSnapshot * sampleEvery
	for next := interval; interval > 0 && next <= maxSamples*sampleEvery; next += interval {
		for more := true; more && ctx.Err() == nil; {
			more = run.Step(ctx, next)
		}
		if ctx.Err() != nil || run.Ended() {
			break
		}
		snapshot := run.Snapshot()
		samples = append(samples, countWaiters(&snapshot))
		if now := totalRequests(&snapshot); now > requests {
			requests = now
			whileArriving = len(samples)
		}
	}
	waiters := map[string][]float64{}
	for i, sample := range samples[:whileArriving] {
		for name, length := range sample {
			if waiters[name] == nil {
				waiters[name] = make([]float64, whileArriving)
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
