package playback

import (
	"errors"
	"math"
	"sync/atomic"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui"
	"github.com/pooltop/pooltop/scenarios"
)

// simulated is a run on the virtual clock. It goes back in time by running the scenario again.
type simulated struct {
	*LiveRun
	*pacer
	// reached is how far the run had come before it was rewound. A change before that instant is a fork.
	reached time.Duration
	// earlier is set by a fork. It is the run without the change, and is kept at the same instant as this run.
	earlier     atomic.Pointer[scenarios.Run]
	earlierFeed atomic.Pointer[watch.Feed]
	// earlierSnapshotter takes the earlier run's snapshots.
	earlierSnapshotter snapshotter

	history *history
	passed  passedFindings
	// keptAt is the instant of the history's latest snapshot of this run, and keptFor how long that snapshot will do.
	keptAt, keptFor atomic.Int64
}

func newSimulated(l *LiveRun) *simulated {
	s := &simulated{LiveRun: l, pacer: newPacer(l.observed), history: &history{}}
	s.afterStep = s.keepIfDue
	s.restsInSeeks = true
	l.trials.isSeeking = func() bool { return s.Pace().Seeking || s.Pace().UntilTrouble }
	return s
}

func (s *simulated) Play() { s.LiveRun.play(func() { s.pacer.play(s.closed, s.catchUp) }) }

// catchUp steps the earlier run towards this run's instant, for up to paceInterval unless this run has ended.
func (s *simulated) catchUp() (behind bool) {
	earlier := s.earlier.Load()
	if earlier == nil {
		return false
	}
	began := time.Now()
	for s.closed.Err() == nil && (s.Ended() || time.Since(began) < paceInterval) {
		if more := earlier.Step(s.closed, s.Now()); !more {
			return false
		}
	}
	return true
}

func (s *simulated) Close() {
	s.LiveRun.Close()
	if earlier := s.earlier.Load(); earlier != nil {
		earlier.Stop()
	}
}

// Earlier implements tui.Forker.
func (s *simulated) Earlier() *watch.Snapshot {
	if earlier := s.earlier.Load(); earlier != nil {
		return new(s.earlierSnapshotter.take(earlier))
	}
	return nil
}

// EarlierFeed implements tui.Forker.
func (s *simulated) EarlierFeed() *watch.Feed { return s.earlierFeed.Load() }

// keepEarlier makes a run that has yet to be stepped the earlier run, in place of any other.
func (s *simulated) keepEarlier(run *scenarios.Run) {
	s.earlierFeed.Store(run.Subscribe(math.MaxInt))
	if replaced := s.earlier.Swap(run); replaced != nil {
		replaced.Stop()
	}
}

// Seek implements tui.TimeController.
func (s *simulated) Seek(instant time.Duration) (tui.Playback, error) {
	if instant >= s.Now() {
		if !s.Ended() {
			s.fastForward(instant, s.Pace())
		}
		return s, nil
	}
	run, err := s.Again()
	if err != nil {
		return nil, err
	}
	rewound := s.rewind(run, instant, s.Pace().Speed)
	rewound.history = s.history
	rewound.reached = max(s.reached, rewound.reached)
	if earlier := s.earlier.Load(); earlier != nil {
		again, _ := earlier.Again() // it starts as this run has just started, so it cannot fail
		rewound.keepEarlier(again)
	}
	return rewound, nil
}

// Set implements watch.Controls.
func (s *simulated) Set(changes ...watch.Change) error {
	return s.fork(func() error { return s.LiveRun.Set(changes...) })
}

// Do implements watch.Controls.
func (s *simulated) Do(action watch.Action) error {
	return s.fork(func() error { return s.LiveRun.Do(action) })
}

// Cancel implements watch.Controls.
func (s *simulated) Cancel(call int64) error {
	return s.fork(func() error { return s.LiveRun.Cancel(call) })
}

// fork makes a change. If the run has been rewound, fork first keeps a copy of the run without the change.
func (s *simulated) fork(change func() error) error {
	defer s.wake()
	if s.Pace().Seeking {
		return errors.New("the run is still on its way to that time")
	}
	if s.Now() >= s.reached {
		return change()
	}
	unchanged, err := s.Again()
	if err != nil {
		return err
	}
	if err := change(); err != nil {
		unchanged.Stop()
		return err
	}
	s.reached = 0
	s.keepEarlier(unchanged)
	return nil
}
