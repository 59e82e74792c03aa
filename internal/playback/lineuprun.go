package playback

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/base/scheduler"
	"github.com/pooltop/pooltop/internal/tui"
	"github.com/pooltop/pooltop/scenarios"
)

// lockstep is how far one run of a lineup may be ahead of another, on the virtual clock.
const lockstep = 10 * time.Millisecond

// A lineupRun is the runs of a lineup as one source, which has all their events and findings but none of their pools.
// It is a tui.Lineup and, on the virtual clock, a Stepper. It is safe for concurrent use.
type lineupRun struct {
	watch.Hub
	*scenarios.Lineup
	options scenarios.Options
	members []*member

	mu sync.Mutex // guards reached, and the reading of the members' feeds
	// reached is the instant up to which every run has been stepped.
	reached time.Duration
}

// A member is one run of a lineup. Its fixes are tried only for an export, since the screen offers none.
type member struct {
	*scenarios.Run
	feed        *watch.Feed
	snapshotter snapshotter
	// outcome must not be called until the run has ended.
	outcome func() Outcome
}

func startLineup(lineup *scenarios.Lineup, options scenarios.Options) (*lineupRun, error) {
	l := &lineupRun{Lineup: lineup, options: options}
	for _, scenario := range lineup.Scenarios {
		run, err := scenario.Start(options)
		if err != nil {
			l.stop()
			return nil, err
		}
		l.members = append(l.members, &member{
			Run:     run,
			feed:    run.Subscribe(limits.UnreadEvents.Max),
			outcome: sync.OnceValue(func() Outcome { return Outcome{untriedReport(run, false), run.Err()} }),
		})
	}
	return l, nil
}

func (m *member) Snapshot() watch.Snapshot {
	s := m.snapshotter.take(m.Run)
	if s.Ending != nil {
		outcome := m.outcome()
		s.Findings = outcome.Report.Findings
		s.Ending = endingOf(outcome.Report, outcome.Limit, false)
	}
	return s
}

func (l *lineupRun) stop() {
	for _, m := range l.members {
		m.Stop()
	}
}

// Members implements tui.Lineup.
func (l *lineupRun) Members() []tui.Member {
	members := make([]tui.Member, len(l.members))
	for i, m := range l.members {
		members[i] = tui.Member{Source: m, About: l.Scenarios[i].About()}
	}
	return members
}

// Chapters implements tui.Chaptered.
func (l *lineupRun) Chapters() (instants []time.Duration) {
	for _, m := range l.members {
		instants = append(instants, m.Chapters()...)
	}
	return instants
}

// Step implements Stepper. It lets one event of one run happen, or moves every run on by up to lockstep.
func (l *lineupRun) Step(ctx context.Context, limit time.Duration) (more bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	defer l.forward()
	goal := min(limit, scheduler.Later(l.reached.Truncate(lockstep), lockstep))
	for _, m := range l.members {
		if m.Step(ctx, goal) {
			return true
		}
	}
	l.reached = max(l.reached, goal)
	return goal < limit && !l.Ended()
}

// forward publishes the members' latest events, each text under its run's name. The caller holds mu.
func (l *lineupRun) forward() {
	for i, m := range l.members {
		events, _ := m.feed.Read() // the members' own subscribers learn of a loss from their own feeds
		for _, e := range events {
			if e.Text != "" {
				e.Text = l.Scenarios[i].Name() + ": " + e.Text
			}
			l.Publish(&e)
		}
	}
}

// Now returns the time of the run that has come furthest.
func (l *lineupRun) Now() (now time.Duration) {
	for _, m := range l.members {
		now = max(now, m.Now())
	}
	return now
}

// Ended reports whether every run has ended.
func (l *lineupRun) Ended() bool {
	return !slices.ContainsFunc(l.members, func(m *member) bool { return !m.Ended() })
}

// Snapshot implements watch.Source.
func (l *lineupRun) Snapshot() watch.Snapshot {
	s := watch.Snapshot{Name: l.Name}
	var symptoms []watch.Finding // what only a run's users met, which comes after any run's causes
	each := make([]watch.Snapshot, len(l.members))
	for i, m := range l.members {
		each[i] = m.Snapshot()
	}
	allEnded := !slices.ContainsFunc(each, func(own watch.Snapshot) bool { return own.Ending == nil })
	for _, own := range each {
		s.At = max(s.At, own.At)
		s.Clock = own.Clock
		if own.Ending != nil && !allEnded {
			continue // its findings sum up its whole run, and are no trouble at this instant
		}
		for _, f := range own.Findings {
			f.Why = own.Name + ": " + f.Why
			f.Fixes = slices.Clone(f.Fixes)
			for i := range f.Fixes {
				f.Fixes[i].Effect = "in " + own.Name + ", " + f.Fixes[i].Effect
			}
			if f.Subject.Kind == watch.LoadSubject {
				symptoms = append(symptoms, f)
			} else {
				s.Findings = append(s.Findings, f)
			}
		}
	}
	s.Findings = append(s.Findings, symptoms...)
	if allEnded {
		s.Ending = joinEndings(each)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.forward()
	return s
}

// joinEndings returns one ending for runs that have all ended. Its reason is the first that is not done.
func joinEndings(ended []watch.Snapshot) *watch.Ending {
	joined := &watch.Ending{By: watch.EndedDone}
	var verdicts, lessons []string
	for _, s := range ended {
		verdicts = append(verdicts, s.Name+": "+s.Ending.Verdict)
		lessons = append(lessons, s.Name+": "+cmp.Or(s.Ending.Lesson, s.Ending.Verdict))
		joined.Checks = append(joined.Checks, s.Ending.Checks...)
		if joined.By == watch.EndedDone {
			joined.By = s.Ending.By
		}
	}
	joined.Verdict = strings.Join(verdicts, " ")
	joined.Lesson = strings.Join(lessons, " ")
	return joined
}
