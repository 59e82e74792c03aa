package playback

import (
	"context"
	"math"
	"sync/atomic"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/record"
	"github.com/pooltop/pooltop/internal/tui"
	"github.com/pooltop/pooltop/scenarios"
)

// A Launcher starts the runs that the interface shows: the first, and another for each restart, pick or rewind.
type Launcher struct {
	// Footprint measures this process.
	Footprint func() watch.Footprint
	// Recordings, if not nil, records every run.
	Recordings *record.Series
	// OnRun, if not nil, is called with each run as it begins.
	OnRun func(watch.Source)

	current atomic.Pointer[LiveRun]
	// currentLineup is nil unless a lineup was opened after the current run.
	currentLineup atomic.Pointer[lineupPlayback]
}

// Outcomes returns those of the run or the lineup that was opened last, if it has ended by itself.
func (l *Launcher) Outcomes() []Outcome {
	if lineup := l.currentLineup.Load(); lineup != nil {
		return lineup.outcomes()
	}
	if last := l.Current(); last != nil && last.Outcome() != nil {
		return []Outcome{{last.Outcome(), last.Err()}}
	}
	return nil
}

// Current returns the run that was opened last.
func (l *Launcher) Current() *LiveRun { return l.current.Load() }

// Open starts a run. On the virtual clock its playback is a tui.Forker and a tui.TimeController.
func (l *Launcher) Open(scenario *scenarios.Scenario, options scenarios.Options) (tui.Playback, error) {
	run, err := scenario.Start(options)
	if err != nil {
		return nil, err
	}
	return playbackOf(l.register(scenario, run, options)), nil
}

func playbackOf(live *LiveRun) tui.Playback {
	if live.options.Virtual {
		return newSimulated(live)
	}
	return realTime{live}
}

// register makes a run the current run, and begins its recording.
func (l *Launcher) register(scenario *scenarios.Scenario, run *scenarios.Run, options scenarios.Options) *LiveRun {
	live := &LiveRun{Run: run, Scenario: scenario, launcher: l, options: options, observed: Observe(run)}
	live.closed, live.close = context.WithCancel(context.Background())
	live.recorder = l.Recordings.Next()
	if live.recorder != nil {
		live.observed = Observe(run, live.recorder)
		Record(live.recorder, scenario, run, options)
	}
	l.current.Store(live)
	l.currentLineup.Store(nil)
	if l.OnRun != nil {
		l.OnRun(run)
	}
	return live
}

// Record begins the recording of a run.
func Record(recorder *record.Recorder, s *scenarios.Scenario, run *scenarios.Run, options scenarios.Options) {
	header := record.Header{Name: s.Name(), About: s.About(), Story: s.Story(), Seed: s.Seed()}
	recorder.Begin(run, header, Backlog(options))
}

// Backlog returns how many unread events an observer of a run may keep. Simulated time waits for
// its observers after every step, so it needs no limit.
func Backlog(options scenarios.Options) int {
	if options.Virtual {
		return math.MaxInt
	}
	return limits.UnreadEvents.Max
}
