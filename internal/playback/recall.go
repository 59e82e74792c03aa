package playback

import (
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/tui"
)

const (
	// keepEvery is the most simulated time between two snapshots for the history, of a run with few threads.
	keepEvery = time.Second
	// keepEveryPerWeight spaces out the snapshots of a crowd, which would otherwise slow a fast run down.
	keepEveryPerWeight = 2 * time.Millisecond
)

var _ tui.Recaller = (*simulated)(nil)

// Snapshot implements watch.Source. The history gets each snapshot that has every thread as it was.
func (s *simulated) Snapshot() watch.Snapshot {
	pace := s.Pace() // first, so that a snapshot from the way is never taken for one of the goal
	snapshot := s.LiveRun.Snapshot()
	if !pace.Seeking {
		s.history.forgetAfter(snapshot.At) // from here on, the user may change the run
	}
	s.keep(s.snapshotter.latestWhole(), pace)
	return snapshot
}

// keepIfDue is called after each step. Between the frames of a run that is fast, it fills the history and looks for
// findings. A rewound run has both already, so it adds only the last stretch of its seek.
func (s *simulated) keepIfDue(pace tui.Pace) {
	now := s.Now()
	if now-time.Duration(s.keptAt.Load()) < time.Duration(s.keptFor.Load()) {
		return
	}
	isRepeat := s.history.goesBeyond(now)
	isFarFromGoal := pace.Seeking && now < pace.Goal-lastStretch
	if isRepeat && isFarFromGoal {
		return
	}
	snapshot := s.Run.Snapshot()
	s.keep(snapshot, pace)
	if !isRepeat && snapshot.Ending == nil {
		s.passed.add(&snapshot)
	}
}

func (s *simulated) keep(snapshot watch.Snapshot, pace tui.Pace) {
	s.keptAt.Store(int64(snapshot.At))
	s.keptFor.Store(int64(max(keepEvery, time.Duration(weightOf(&snapshot))*keepEveryPerWeight)))
	focus := snapshot.At
	if pace.Seeking {
		focus = pace.Goal
	}
	if snapshot.Ending == nil {
		s.history.add(snapshot, focus)
	}
}

// Recall implements tui.Recaller.
func (s *simulated) Recall(instant time.Duration) []*watch.Snapshot {
	past := s.history.upTo(instant)
	if len(past) == 0 {
		return nil
	}
	last := *past[len(past)-1]
	last.Findings = withAdviceOf(nil, findings.Of(&last))
	last.Footprint = s.launcher.Footprint()
	past[len(past)-1] = &last
	return past
}

// PassedUpTo implements tui.Recaller.
func (s *simulated) PassedUpTo(instant time.Duration) []watch.Snapshot {
	return s.passed.takeUpTo(instant)
}
