package probe_test

import (
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/probe"
)

func TestAPoolsFlowIsMeasuredOverItsRecentSamples(t *testing.T) {
	watcher := probe.NewWatcher(probe.Target{})
	report := func(second, completed, queued int) watch.Flow {
		watcher.Report(watch.Snapshot{
			At:           time.Duration(second) * time.Second,
			Capabilities: &watch.Capabilities{},
			Pools: []watch.Pool{{
				Name:      "orders",
				Active:    watch.Known(4),
				Orphans:   watch.Known(1),
				Queued:    watch.Known(queued),
				Completed: watch.Known(int64(completed)),
			}},
		})
		return watcher.Snapshot().Pools[0].Flow
	}
	steps := []struct {
		what                      string
		second, completed, queued int
		want                      watch.Flow
	}{
		{"one sample", 0, 100, 10, watch.Flow{}},
		{"a growing queue", 2, 110, 30, watch.Flow{
			Over: 2 * time.Second, Arrivals: 15, Completions: 5, Useful: 3, FirstQueued: 10, MostQueued: 30,
		}},
		{"the first sample is too old", 12, 160, 20, watch.Flow{
			Over: 10 * time.Second, Arrivals: 4, Completions: 5, Useful: 3, FirstQueued: 30, MostQueued: 30,
		}},
		{"a restart", 13, 2, 0, watch.Flow{}},
		{"samples further apart than the window", 73, 62, 0, watch.Flow{
			Over: time.Minute, Arrivals: 1, Completions: 1, Useful: 3,
		}},
	}
	for _, step := range steps {
		if got := report(step.second, step.completed, step.queued); got != step.want {
			t.Errorf("%s: got %+v, want %+v", step.what, got, step.want)
		}
	}

	watcher.Publish(&watch.Event{Kind: watch.Changed, Text: "purge orders"})
	if got := report(74, 63, 0); got != (watch.Flow{}) {
		t.Errorf("a flow was measured across a change: %+v", got)
	}
}

func TestTheFlowOfAServiceThatReportsItsCallsIsMeasuredToo(t *testing.T) {
	watcher := probe.NewWatcher(probe.Target{})
	for second := range int64(3) {
		pool := watch.Pool{Active: watch.Known(1), Queued: watch.Known(0), Completed: watch.Known(10 * second)}
		watcher.Report(watch.Snapshot{At: time.Duration(second) * time.Second, Pools: []watch.Pool{pool}})
	}
	if last := watcher.Snapshot(); !last.Has().Calls || last.Pools[0].Flow.Arrivals != 10 {
		t.Errorf("got %+v", last)
	}
}
