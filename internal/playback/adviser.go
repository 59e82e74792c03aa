package playback

import (
	"context"
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/fixes"
	"github.com/pooltop/pooltop/internal/tui"
)

var _ tui.Adviser = (*LiveRun)(nil)

// TryFixes implements tui.Adviser. If no change helps any more, it tries them all from the start of the run.
func (l *LiveRun) TryFixes() {
	s := l.Run.Snapshot()
	trouble := fixes.NewCase(l.Run, &s, findings.Of(&s))
	ended := s.Ending != nil
	t := &l.trials
	t.mu.Lock()
	defer t.mu.Unlock()
	t.advice = tui.Advice{Candidates: trouble.Candidates()}
	t.start(l.closed, &t.asking, func(ctx context.Context) func() {
		onTried := func() { t.update(ctx, func() { t.advice.Tried++ }) }
		var result fixes.Result
		fromStart := ended
		if ended {
			result = trouble.TryFromStart(ctx, onTried)
		} else {
			result = trouble.TryFromNow(ctx, onTried)
		}
		if !ended && len(result.Fixes) == 0 {
			t.update(ctx, func() { t.advice.Candidates += trouble.Candidates() })
			if earlier := trouble.TryFromStart(ctx, onTried); len(earlier.Fixes) > 0 {
				result = earlier
				result.Verdict = "It is too late for this run. From the start: " + earlier.Verdict
				fromStart = true
			}
		}
		return func() {
			t.advice.Done = true
			t.advice.Fixes = result.Fixes
			t.advice.FromStart = fromStart
			t.advice.Verdict = result.Verdict
			if c := t.comparison; c != nil && c.better && len(result.Fixes) == 0 {
				t.advice.Verdict = "Your change helps, and nothing that was tried adds to it."
			}
		}
	})
}

// Advice implements tui.Adviser.
func (l *LiveRun) Advice() tui.Advice {
	l.trials.mu.Lock()
	defer l.trials.mu.Unlock()
	return l.trials.advice
}

// NothingHelps implements tui.Adviser.
func (l *LiveRun) NothingHelps(found []watch.Finding) bool {
	if l.Outcome() != nil { // the findings are the report's
		return !slices.ContainsFunc(found, func(f watch.Finding) bool { return len(f.Fixes) > 0 })
	}
	t := &l.trials
	t.mu.Lock()
	defer t.mu.Unlock()
	return !slices.ContainsFunc(found, func(f watch.Finding) bool {
		tried := indexOf(t.advised, f)
		return tried < 0 || len(t.advised[tried].Fixes) > 0
	})
}

// RunAgain implements tui.Adviser. On the virtual clock, the new run is a fork of this run.
func (l *LiveRun) RunAgain(changes ...watch.Change) (tui.Playback, error) {
	if _, err := l.Scenario.With(changes...); err != nil {
		return nil, err
	}
	before := l.Script()
	after := before.With(0, changes...)
	run, err := after.Start()
	if err != nil {
		return nil, err
	}
	again := l.launcher.register(l.Scenario, run, l.options)
	again.compare(&comparison{before: before, after: after, settings: l.Settings(), changes: changes})
	next := playbackOf(again)
	if fork, ok := next.(*simulated); ok {
		earlier, _ := before.Start() // it starts as the new run has just started, so it cannot fail
		fork.keepEarlier(earlier)
	}
	return next, nil
}
