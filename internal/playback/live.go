package playback

import (
	"context"
	"math"
	"sync"
	"sync/atomic"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/procstat"
	"github.com/pooltop/pooltop/internal/record"
	"github.com/pooltop/pooltop/internal/tui"
	"github.com/pooltop/pooltop/scenarios"
)

// A Stage is what the runs of one sitting at the interface share.
type Stage struct {
	// Footprint measures this process.
	Footprint func() watch.Footprint
	// Recordings, if not nil, gets every run.
	Recordings *record.Series
	// OnRun, if not nil, is told of each run as it begins.
	OnRun func(watch.Source)

	current atomic.Pointer[Live]
}

// Current returns the run that was opened last.
func (s *Stage) Current() *Live { return s.current.Load() }

// Open starts a run for the interface.
func (s *Stage) Open(scenario *scenarios.Scenario, options scenarios.Options) (tui.Playback, error) {
	run, err := scenario.Start(options)
	if err != nil {
		return nil, err
	}
	l := s.adopt(scenario, run, options)
	if options.Virtual {
		return newSimulated(l), nil
	}
	return realTime{l}, nil
}

func (s *Stage) adopt(scenario *scenarios.Scenario, run *scenarios.Run, options scenarios.Options) *Live {
	l := &Live{Run: run, Scenario: scenario, stage: s, options: options, observed: Observe(run)}
	l.closed, l.close = context.WithCancel(context.Background())
	s.current.Store(l)
	l.recorder = s.Recordings.Next()
	if l.recorder != nil {
		l.observed = Observe(run, l.recorder)
		Record(l.recorder, scenario, run, options)
	}
	if s.OnRun != nil {
		s.OnRun(run)
	}
	return l
}

// Record begins the recording of a run.
func Record(recorder *record.Recorder, s *scenarios.Scenario, run *scenarios.Run, options scenarios.Options) {
	recorder.Begin(run, record.Header{Name: s.Name(), About: s.About(), Story: s.Story(), Seed: s.Seed()}, Backlog(options))
}

// Backlog is how many events an observer may have to keep. Simulated time waits for
// it after every step, so that needs no limit.
func Backlog(options scenarios.Options) int {
	if options.Virtual {
		return math.MaxInt
	}
	return limits.UnreadEvents.Max
}

// Live is a run as the interface sees it: with findings, this process's figures, and in
// the end a verdict.
type Live struct {
	*scenarios.Run
	Scenario *scenarios.Scenario

	stage    *Stage
	options  scenarios.Options
	observed *Observed
	recorder *record.Recorder

	driving sync.Mutex
	closed  context.Context
	close   context.CancelFunc

	report atomic.Pointer[scenarios.Report]
	ending atomic.Pointer[watch.Ending]
	notice atomic.Pointer[string]
}

// Outcome returns the report of a run that has ended by itself, or nil.
func (l *Live) Outcome() *scenarios.Report { return l.report.Load() }

// Tell puts a notice on the screen, or with an empty one takes it off.
func (l *Live) Tell(notice string) { l.notice.Store(&notice) }

func (l *Live) play(drive func()) {
	l.driving.Lock()
	defer l.driving.Unlock()
	if l.closed.Err() != nil {
		return
	}
	if drive(); l.closed.Err() == nil {
		report := Conclude(l.Run, l.options.Calls)
		l.endRecording(report)
		l.report.Store(report)
		l.ending.Store(endingOf(report, l.Err()))
	}
}

func (l *Live) endRecording(report *scenarios.Report) {
	if l.recorder != nil {
		_ = l.recorder.End(report, l.Err()) // the series keeps the error
	}
}

// Close implements tui.Playback.
func (l *Live) Close() {
	l.close()
	l.driving.Lock()
	defer l.driving.Unlock()
	if l.Stop(); l.recorder != nil {
		report := Conclude(l.Run, l.options.Calls)
		report.Expectations = report.Expectations[:0] // a run that the user leaves is not judged
		l.endRecording(report)
	}
}

// Snapshot implements watch.Source.
func (l *Live) Snapshot() watch.Snapshot {
	s := l.Run.Snapshot()
	s.Footprint, s.Findings = l.stage.Footprint(), findings.Of(&s)
	s.Ending = l.ending.Load() // so that it comes with its verdict
	if notice := l.notice.Load(); notice != nil {
		s.Notice = *notice
	}
	if l.recorder != nil && l.recorder.Err() != nil {
		s.Notice = l.recorder.Err().Error()
	}
	return s
}

// realTime is a run on the real clock.
type realTime struct{ *Live }

func (r realTime) Play() {
	r.play(func() { _ = r.observed.FinishInRealTime(r.closed) }) // a recorder keeps its own error
}

// Stack implements tui.Stacker.
func (r realTime) Stack(pool, thread string) []watch.Frame { return procstat.WorkerStack(pool, thread) }
