package probe_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/probe"
)

type probeFunc func(context.Context, probe.Sink) error

func (f probeFunc) Follow(ctx context.Context, sink probe.Sink) error { return f(ctx, sink) }

func TestAFailureLeavesTheLastStateAndIsRetriedWithBackoff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var tries []float64
		follow := func(_ context.Context, sink probe.Sink) error {
			tries = append(tries, sink.Now().Seconds())
			if len(tries) == 1 || len(tries) == 8 {
				sink.Report(watch.Snapshot{At: sink.Now(), Pools: []watch.Pool{{Name: "p"}}})
			}
			return errors.New("it has gone")
		}
		w := probe.NewWatcher(probe.Target{Name: "shop", Probe: probeFunc(follow)})
		ctx, stop := context.WithTimeout(t.Context(), 46500*time.Millisecond)
		defer stop()
		w.Run(ctx)
		if want := []float64{0, 0.5, 1.5, 3.5, 7.5, 15.5, 30.5, 45.5, 46}; !slices.Equal(tries, want) {
			t.Errorf("it tried at %v", tries)
		}
		s := w.Snapshot()
		if !s.Stale || s.Name != "shop" || s.Pool("p") == nil || !strings.Contains(s.Notice, "it has gone") {
			t.Errorf("%+v", s)
		}
	})
}

func TestTheClockStartsAtTheOldestBackfilledSnapshot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := probe.NewWatcher(probe.Target{})
		w.Backfill([]watch.Snapshot{{At: time.Minute}, {At: 10 * time.Second}})
		w.Backfill([]watch.Snapshot{{At: time.Hour}})
		history := w.History()
		if len(history) != 2 || history[0].At != 0 || history[1].At != 50*time.Second || w.Now() != time.Minute {
			t.Errorf("at %v the history is %+v", w.Now(), history)
		}
	})
}
