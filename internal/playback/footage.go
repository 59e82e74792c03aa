package playback

import (
	"context"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/record"
	"github.com/pooltop/pooltop/internal/tui"
	"github.com/pooltop/pooltop/scenarios"
)

var (
	_ tui.Archiver = (*LiveRun)(nil)
	_ tui.Archiver = (*replay)(nil)
	_ tui.Archiver = (*dumps)(nil)
	_ tui.Archiver = (*lineupPlayback)(nil)
)

// ScenarioFootage returns the footage of a whole run of a scenario, on the virtual clock.
func ScenarioFootage(scenario *scenarios.Scenario, options scenarios.Options) tui.Footage {
	options.Virtual = true
	options.Headless = true
	runs := &reruns{start: func() (*scenarios.Run, error) { return scenario.Start(options) }, until: clock.Forever}
	return tui.Footage{Open: runs.open, Settings: settingsOf(scenario)}
}

// settingsOf leaves out the texts that only describe a scenario.
func settingsOf(scenario *scenarios.Scenario) []watch.Setting {
	return slices.DeleteFunc(scenario.Settings(), func(s watch.Setting) bool {
		return s.Path == "name" || s.Path == "about" || s.Path == "story"
	})
}

// HasFootage implements tui.Archiver. A run that calls the user's own server cannot be repeated.
func (l *LiveRun) HasFootage() bool {
	options := l.options
	options.Virtual = true
	return l.options.Virtual || l.Scenario.Allows(options) == nil
}

// Footage implements tui.Archiver, by repeating the run up to now on the virtual clock.
func (l *LiveRun) Footage() tui.Footage {
	script := l.Script().Virtual()
	runs := &reruns{start: script.Start, until: l.Now(), changed: script.Changes() > 0}
	if l.Ended() {
		runs.until = clock.Forever
	}
	footage := tui.Footage{Open: runs.open, Settings: settingsOf(l.Scenario)}
	if runs.changed {
		edited, _ := l.Export() // the footage is whole without the file
		footage.Edited = string(edited)
	}
	return footage
}

// reruns repeats one run on the virtual clock. The first rerun to get to the end tries the fixes, for all later reruns.
type reruns struct {
	start func() (*scenarios.Run, error)
	// until is when a rerun is left, unless it has ended.
	until   time.Duration
	changed bool
	report  *scenarios.Report
}

func (r *reruns) open() (tui.Reel, error) {
	run, err := r.start()
	if err != nil {
		return nil, err
	}
	return &rerun{Run: run, reruns: r}, nil
}

// A rerun is the reel of a run.
type rerun struct {
	*scenarios.Run
	*reruns
	// last is the snapshot at the reel's end, once the reel has got there.
	last *watch.Snapshot
}

func (r *rerun) Advance(ctx context.Context, instant time.Duration) (more bool) {
	if r.last != nil {
		return false
	}
	stepTo(ctx, r.Run, min(instant, r.until))
	if !r.Ended() && instant < r.until {
		return true
	}
	last := r.Snapshot()
	ended := r.Ended()
	if r.report == nil {
		r.report = FinalReport(ctx, r.Run, false)
	}
	if ended {
		last.Findings = r.report.Findings
		last.Ending = endingOf(r.report, r.Err(), r.changed)
	} else {
		last.Findings = withAdviceOf(r.report.Findings, last.Findings)
	}
	r.last = &last
	return false
}

func (r *rerun) Snapshot() watch.Snapshot {
	if r.last != nil {
		return *r.last
	}
	s := r.Run.Snapshot()
	s.Findings = findings.Of(&s)
	if r.report != nil {
		s.Findings = withAdviceOf(r.report.Findings, s.Findings)
	}
	return s
}

func (r *rerun) Close() { r.Stop() }

func stepTo(ctx context.Context, source Stepper, instant time.Duration) {
	for more := true; more && ctx.Err() == nil; {
		more = source.Step(ctx, instant)
	}
}

// LineupFootage returns the footage of whole runs of a lineup, on the virtual clock.
func LineupFootage(lineup *scenarios.Lineup, options scenarios.Options) tui.Footage {
	options.Headless = true
	return lineupFootage(lineup, options, clock.Forever)
}

// HasFootage implements tui.Archiver. If the runs cannot be repeated, opening the footage says why.
func (*lineupPlayback) HasFootage() bool { return true }

// Footage implements tui.Archiver, by repeating the runs up to now on the virtual clock.
func (p *lineupPlayback) Footage() tui.Footage {
	if p.Ended() {
		return lineupFootage(p.Lineup, p.options, clock.Forever)
	}
	return lineupFootage(p.Lineup, p.options, p.Now())
}

func lineupFootage(lineup *scenarios.Lineup, options scenarios.Options, until time.Duration) tui.Footage {
	options.Virtual = true
	tried := make([]*Outcome, len(lineup.Scenarios))
	footage := tui.Footage{Open: func() (tui.Reel, error) {
		runs, err := startLineup(lineup, options)
		if err != nil {
			return nil, err
		}
		return lineupReel{runs, until, tried}, nil
	}}
	for _, scenario := range lineup.Scenarios {
		for _, s := range settingsOf(scenario) {
			s.Path = watch.Path(scenario.Name()+": ") + s.Path
			footage.Settings = append(footage.Settings, s)
		}
	}
	return footage
}

// A lineupReel is the reel of a lineup, which it leaves at the instant until.
type lineupReel struct {
	*lineupRun
	until time.Duration
	// tried has the outcome of each run that has ended, with its fixes tried. All the reels of one footage share it.
	tried []*Outcome
}

func (r lineupReel) Advance(ctx context.Context, instant time.Duration) (more bool) {
	stepTo(ctx, r, min(instant, r.until))
	for i, m := range r.members {
		if !m.Ended() {
			continue
		}
		if r.tried[i] == nil {
			r.tried[i] = &Outcome{FinalReport(ctx, m.Run, false), m.Err()}
		}
		m.outcome = func() Outcome { return *r.tried[i] }
	}
	return !r.Ended() && instant < r.until
}

func (r lineupReel) Close() { r.stop() }

// RecordingFootage returns the footage of a recording, which must stay open while the footage is in use.
func RecordingFootage(recording *record.Recording) tui.Footage {
	return tui.Footage{Open: func() (tui.Reel, error) { return replayFrom(recording, 0), nil }}
}

// HasFootage implements tui.Archiver.
func (*replay) HasFootage() bool { return true }

// Footage implements tui.Archiver.
func (r *replay) Footage() tui.Footage { return RecordingFootage(r.recording) }

// Advance implements tui.Reel, for a replay that is not being played.
func (r *replay) Advance(ctx context.Context, instant time.Duration) (more bool) {
	stepTo(ctx, r.Replay, max(instant, r.recording.Start))
	r.troubles.anyNew() // so that its feed does not grow
	return !r.Ended()
}

// DumpFootage returns the footage of a series, and sets each snapshot's findings. The series must not be empty.
func DumpFootage(series []watch.Snapshot) tui.Footage { return Dumps(series).(*dumps).Footage() }

// HasFootage implements tui.Archiver.
func (*dumps) HasFootage() bool { return true }

// Footage implements tui.Archiver.
func (d *dumps) Footage() tui.Footage {
	var sightings probe.SampleEvents
	tape := make(tui.Tape, d.shown+1)
	for i, s := range d.series[:d.shown+1] {
		tape[i].Snapshot = s
		sightings.Publish(&s, func(e *watch.Event) { tape[i].Events = append(tape[i].Events, *e) })
	}
	return tape.Footage()
}
