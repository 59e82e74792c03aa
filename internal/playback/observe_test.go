package playback_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/pooltop/pooltop/internal/playback"
	"github.com/pooltop/pooltop/scenarios"
)

// A poll is one call of an observer.
type poll struct {
	now     time.Duration
	settled bool
}

type observerFunc func(poll) error

func (f observerFunc) Poll(now time.Duration, settled bool) error { return f(poll{now, settled}) }

func start(t *testing.T, yaml string) *scenarios.Run {
	t.Helper()
	run, err := parse(t, yaml).Start(scenarios.Options{Virtual: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(run.Stop)
	return run
}

func TestASimulatedRunSettlesAtEachTickUntilItIsQuiet(t *testing.T) {
	var settled []time.Duration
	observer := observerFunc(func(p poll) error {
		if p.settled {
			settled = append(settled, p.now)
		}
		return nil
	})
	run := start(t, `{drain: 2h, loads: {l: {at: [0s], do: [sleep: 1h]}}}`)
	if err := playback.Observe(run, observer).Finish(t.Context()); err != nil {
		t.Fatal(err)
	}
	if !slices.Contains(settled, 100*time.Millisecond) || !slices.Contains(settled, time.Second) {
		t.Errorf("the run did not settle at each tick: %v", settled)
	}
	if len(settled) > 30 || settled[len(settled)-1] != time.Hour {
		t.Errorf("a quiet hour settled %d times, last at %v", len(settled), settled[len(settled)-1])
	}
}

func TestAnObserversErrorEndsTheRun(t *testing.T) {
	broken := errors.New("broken pipe")
	run := start(t, overloaded)
	err := playback.Observe(run, observerFunc(func(poll) error { return broken })).Finish(t.Context())
	if !errors.Is(err, broken) || run.Now() > time.Second {
		t.Errorf("got %v at %v", err, run.Now())
	}
}
