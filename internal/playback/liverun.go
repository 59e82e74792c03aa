package playback

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/procstat"
	"github.com/pooltop/pooltop/internal/record"
	"github.com/pooltop/pooltop/internal/tui"
	"github.com/pooltop/pooltop/scenarios"
)

var errRealTime = errors.New("real time only goes on; C restarts on the virtual clock")

// A LiveRun is a scenario's run as the interface sees it: its snapshots have findings, this process's footprint
// and, after the run has ended, a verdict. It is safe for concurrent use.
type LiveRun struct {
	*scenarios.Run
	Scenario *scenarios.Scenario

	launcher *Launcher
	options  scenarios.Options
	observed *Observed
	recorder *record.Recorder

	driving sync.Mutex // held while the run is being stepped
	closed  context.Context
	close   context.CancelFunc

	trials      trials
	snapshotter snapshotter

	report atomic.Pointer[scenarios.Report]
	ending atomic.Pointer[watch.Ending]
	notice atomic.Pointer[string]
}

// Outcome returns the report of a run that has ended by itself, or nil.
func (l *LiveRun) Outcome() *scenarios.Report { return l.report.Load() }

// SetNotice puts a notice on the screen. An empty notice removes the last.
func (l *LiveRun) SetNotice(notice string) { l.notice.Store(&notice) }

// Note implements tui.Annotator.
func (l *LiveRun) Note(at time.Duration, text string) (recording string, err error) {
	l.AddNote(at, text)
	if l.recorder == nil {
		return "", nil
	}
	return l.recorder.Note(at, text)
}

// play calls drive, which must return when the run has ended or been closed. It concludes a run that has ended.
func (l *LiveRun) play(drive func()) {
	l.driving.Lock()
	defer l.driving.Unlock()
	if l.closed.Err() != nil {
		return
	}
	drive()
	if l.closed.Err() != nil {
		return
	}
	l.conclude(untriedReport(l.Run, l.options.Calls)) // so that the screen does not wait for the trials
	report := FinalReport(l.closed, l.Run, l.options.Calls)
	l.endRecording(report)
	l.conclude(report)
}

func (l *LiveRun) conclude(report *scenarios.Report) {
	l.report.Store(report)
	l.ending.Store(endingOf(report, l.Err(), l.Script().Changes() > 0))
}

func (l *LiveRun) endRecording(report *scenarios.Report) {
	if l.recorder != nil {
		_ = l.recorder.End(report, l.Err()) // the series keeps the error
	}
}

// Close implements tui.Playback.
func (l *LiveRun) Close() {
	l.close()
	l.driving.Lock()
	defer l.driving.Unlock()
	l.Stop()
	l.trials.wait()
	if l.recorder != nil {
		report := untriedReport(l.Run, l.options.Calls)
		report.Expectations = report.Expectations[:0] // a run that the user leaves is not judged
		l.endRecording(report)
	}
}

// Snapshot implements watch.Source.
func (l *LiveRun) Snapshot() watch.Snapshot {
	s := l.snapshotter.take(l.Run)
	s.Footprint = l.launcher.Footprint()
	if report := l.report.Load(); report != nil {
		s.Findings = report.Findings
	} else {
		s.Findings = l.triedFindings(&s)
	}
	s.Ending = l.ending.Load() // in place of the run's own ending, which has no verdict
	if notice := l.notice.Load(); notice != nil {
		s.Notice = *notice
	}
	if l.recorder != nil && l.recorder.Err() != nil {
		s.Notice = l.recorder.Err().Error()
	}
	return s
}

// realTime is a run on the real clock.
type realTime struct{ *LiveRun }

func (r realTime) Play() {
	r.play(func() { _ = r.observed.FinishInRealTime(r.closed) }) // a recorder keeps its own error
}

// Seek implements tui.Seeker. Real time only goes on, so the past of a run that has ended is simulated.
func (r realTime) Seek(instant time.Duration) (tui.Playback, error) {
	switch {
	case !r.Ended():
		return nil, errRealTime
	case instant >= r.Now():
		return r, nil
	}
	run, err := r.Script().Virtual().Start()
	if err != nil {
		return nil, err
	}
	return r.rewind(run, instant, 1), nil
}

// rewind returns the playback of a run that repeats l on the virtual clock. It pauses at the instant.
func (l *LiveRun) rewind(again *scenarios.Run, instant time.Duration, speed float64) *simulated {
	options := l.options
	options.Virtual = true
	rewound := newSimulated(l.launcher.register(l.Scenario, again, options))
	rewound.reached = l.Now()
	rewound.fastForward(instant, tui.Pace{Speed: speed, Paused: true})
	rewound.inheritComparison(l)
	return rewound
}

// Stack implements tui.Stacker.
func (r realTime) Stack(pool, thread string) []watch.Frame { return procstat.WorkerStack(pool, thread) }
