package study

import (
	"context"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios"
)

// samplesPerSnapshot keeps snapshots rare, because they cost far more than a report's samples.
const samplesPerSnapshot = 8

// finishWatchingLines runs a run to its end, and returns the lengths of the waiting lines
// that no pool's queue shows, by what is waited for, up to the last arrival. With an
// interval of 0 it looks at none.
func finishWatchingLines(ctx context.Context, run *scenarios.Run, sampleEvery time.Duration) map[string][]float64 {
	defer run.Finish(ctx)
	var samples []map[string]int
	var requests int64
	whileArriving := 0
	interval := samplesPerSnapshot * sampleEvery
	for next := interval; interval > 0 && next <= mostSamples*sampleEvery; next += interval {
		for more := true; more && ctx.Err() == nil; {
			more = run.Step(ctx, next)
		}
		if ctx.Err() != nil || run.Ended() {
			break
		}
		snapshot := run.Snapshot()
		samples = append(samples, lineLengths(&snapshot))
		if now := totalRequests(&snapshot); now > requests {
			requests, whileArriving = now, len(samples)
		}
	}
	lines := map[string][]float64{}
	for i, sample := range samples[:whileArriving] {
		for name, length := range sample {
			if lines[name] == nil {
				lines[name] = make([]float64, whileArriving)
			}
			lines[name][i] = float64(length)
		}
	}
	return lines
}

// lineLengths counts who waits for room in each pool, for each backend and for each lock.
func lineLengths(s *watch.Snapshot) map[string]int {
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
