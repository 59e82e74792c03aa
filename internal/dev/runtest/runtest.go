// Package runtest plays a scenario on the virtual clock, for the tests of whatever follows a source.
package runtest

import (
	"math"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios"
)

// A Run is a scenario that moves only when its test moves it.
type Run struct {
	*scenarios.Run
	tb   testing.TB
	feed *watch.Feed
}

// Start starts a scenario, which is stopped when the test ends.
func Start(tb testing.TB, yaml string) *Run {
	tb.Helper()
	scenario, err := scenarios.Parse("test.yaml", []byte(yaml))
	if err != nil {
		tb.Fatal(err)
	}
	run, err := scenario.Start(scenarios.Options{Virtual: true})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(run.Stop)
	return &Run{Run: run, tb: tb, feed: run.Subscribe(math.MaxInt)}
}

// Until plays on to an instant, or to the end. It returns the events on the way, and the state that they led to.
func (r *Run) Until(instant time.Duration) ([]watch.Event, *watch.Snapshot) {
	for more := true; more; {
		more = r.Step(r.tb.Context(), instant)
	}
	events, _ := r.feed.Read()
	return events, new(r.Snapshot())
}
