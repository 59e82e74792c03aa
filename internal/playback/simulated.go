package playback

import (
	"errors"
	"sync/atomic"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui"
	"github.com/pooltop/pooltop/scenarios"
)

// simulated is a run on the virtual clock. It goes back in time by running again.
type simulated struct {
	*Live
	*pacer
	// reached is how far the run had come before it was rewound.
	reached time.Duration
	// earlier, after a fork, is the run as it went before, kept level with this one.
	earlier atomic.Pointer[scenarios.Run]
}

func newSimulated(l *Live) *simulated { return &simulated{Live: l, pacer: newPacer(l.observed)} }

func (s *simulated) Play() { s.Live.play(func() { s.pacer.play(s.closed, s.catchUp) }) }

func (s *simulated) catchUp() (behind bool) {
	earlier := s.earlier.Load()
	behind = earlier != nil
	for began := time.Now(); behind && s.closed.Err() == nil && (s.Ended() || time.Since(began) < paceEvery); {
		behind = earlier.Step(s.closed, s.Now())
	}
	return behind
}

func (s *simulated) Close() {
	s.Live.Close()
	if earlier := s.earlier.Load(); earlier != nil {
		earlier.Stop()
	}
}

// Earlier implements tui.Comparer.
func (s *simulated) Earlier() *watch.Snapshot {
	if earlier := s.earlier.Load(); earlier != nil {
		return new(earlier.Snapshot())
	}
	return nil
}

// Seek implements tui.Traveller.
func (s *simulated) Seek(instant time.Duration) (tui.Playback, error) {
	if instant >= s.Now() {
		s.hurry(instant, s.Pace())
		return s, nil
	}
	run, err := s.Again()
	if err != nil {
		return nil, err
	}
	rewound := newSimulated(s.stage.adopt(s.Scenario, run, s.options))
	rewound.reached = max(s.reached, s.Now())
	rewound.hurry(instant, tui.Pace{Speed: s.Pace().Speed, Paused: true})
	if earlier := s.earlier.Load(); earlier != nil {
		again, _ := earlier.Again() // as the run just did
		rewound.earlier.Store(again)
	}
	return rewound, nil
}

// Set implements watch.Controls.
func (s *simulated) Set(changes ...watch.Change) error {
	return s.fork(func() error { return s.Live.Set(changes...) })
}

// Do implements watch.Controls.
func (s *simulated) Do(action watch.Action) error {
	return s.fork(func() error { return s.Live.Do(action) })
}

// Cancel implements watch.Controls.
func (s *simulated) Cancel(call int64) error {
	return s.fork(func() error { return s.Live.Cancel(call) })
}

// fork keeps the run as it was, if the change is made to its past.
func (s *simulated) fork(change func() error) error {
	defer s.nudge()
	if s.Pace().Seeking {
		return errors.New("it is still on its way to that time")
	}
	if s.Now() >= s.reached {
		return change()
	}
	unchanged, err := s.Again()
	if err != nil {
		return err
	}
	if err = change(); err == nil {
		unchanged, s.reached = s.earlier.Swap(unchanged), 0
	}
	if unchanged != nil {
		unchanged.Stop()
	}
	return err
}
