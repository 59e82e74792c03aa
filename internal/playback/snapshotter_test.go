package playback

import (
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/scenarios"
)

// crowded returns a run with a large pool and a small one, and a function that moves the run on by one frame.
func crowded(tb testing.TB, workers int) (run *scenarios.Run, nextFrame func()) {
	tb.Helper()
	scenario, err := scenarios.Parse("test", fmt.Appendf(nil, `
backends: {data: {latency: {p50: 2s, p99: 20s}}}
pools: {large: {kind: hystrix, core: %d}, small: {core: 4}}
commands: {query: {pool: large, breaker: {mode: disabled}}}
loads:
  main: {rate: %d/s, do: [{command: query, do: [http: data], fallback: []}]}
  side: {rate: 20/s, do: [{submit: small, do: [sleep: 50ms]}]}`, workers, workers/4))
	if err != nil {
		tb.Fatal(err)
	}
	run, err = scenario.Start(scenarios.Options{Virtual: true})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(run.Stop)
	nextFrame = func() {
		for limit, more := run.Now()+100*time.Millisecond, true; more; {
			more = run.Step(tb.Context(), limit)
		}
	}
	for run.Now() < 5*time.Second {
		nextFrame()
	}
	return run, nextFrame
}

func TestOnlyACrowdThatMovesKeepsItsListOfThreads(t *testing.T) {
	run, nextFrame := crowded(t, 1200)
	var g snapshotter
	first := g.take(run)
	nextFrame()
	partial, truth := g.take(run), run.Snapshot()
	if !reflect.DeepEqual(partial.Pool("large").Workers, first.Pool("large").Workers) {
		t.Error("the crowd was listed anew")
	}
	if partial.Pool("large").Submitted != truth.Pool("large").Submitted {
		t.Error("the crowd's figures are old")
	}
	if !reflect.DeepEqual(partial.Pool("small"), truth.Pool("small")) {
		t.Error("the small pool is old")
	}

	truth.Findings = findings.Of(&truth)
	g.partialsLeft = mostPartialFrames
	if still := g.take(run); !reflect.DeepEqual(still, truth) {
		t.Error("a run that stands still is not seen whole")
	}
}

func TestARunThatStandsStillIsReadOnceUntilItIsChanged(t *testing.T) {
	run, _ := crowded(t, 40)
	var g snapshotter
	g.take(run)
	if first, second := g.take(run), g.take(run); &first.Pools[0] != &second.Pools[0] {
		t.Error("the run was read again")
	}
	if err := run.Set(watch.Change{Path: "pools.large.core", Value: "50"}); err != nil {
		t.Fatal(err)
	}
	if changed := g.take(run); changed.Pool("large").Core.Value != 50 {
		t.Error("the change is not seen")
	}
}

// BenchmarkSnapshotForAFrame has for its peer a whole snapshot in every frame.
func BenchmarkSnapshotForAFrame(b *testing.B) {
	run, nextFrame := crowded(b, 10_000)
	for run.Now() < 20*time.Second {
		nextFrame()
	}
	for _, partial := range []bool{false, true} {
		b.Run(fmt.Sprint("partial=", partial), func(b *testing.B) {
			var g snapshotter
			for b.Loop() {
				b.StopTimer()
				nextFrame()
				if !partial {
					g.partialsLeft = 0
				}
				b.StartTimer()
				g.take(run)
			}
		})
	}
}
