package playback

import (
	"context"
	"slices"
	"sync"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/fixes"
	"github.com/pooltop/pooltop/internal/tui"
)

// trials is the work that a LiveRun does on copies of itself, in the background, and the results of that work.
type trials struct {
	// isSeeking, if not nil, reports whether the run is only passing through its present state.
	isSeeking func() bool
	running   sync.WaitGroup

	mu sync.Mutex
	// advised has the findings that have been tried since the run's last change, which was its changes-th.
	advised []watch.Finding
	changes int

	advice     tui.Advice
	comparison *comparison

	advising, asking, comparing job
}

// A job is one kind of background work, of which only the latest counts.
type job struct {
	stop context.CancelFunc // nil unless the work is under way
}

func (j *job) cancel() {
	if j.stop != nil {
		j.stop()
		j.stop = nil
	}
}

// start runs work in the background, in place of the job's earlier work. The lock must be held. It is held again for
// the function that work returns, which is called only if the work has been neither replaced nor cancelled.
func (t *trials) start(ctx context.Context, j *job, work func(context.Context) (publish func())) {
	j.cancel()
	if ctx.Err() != nil {
		return
	}
	ctx, j.stop = context.WithCancel(ctx)
	t.running.Go(func() {
		publish := work(ctx)
		t.update(ctx, func() {
			publish()
			j.cancel()
		})
	})
}

// update calls change with the lock held, unless ctx is done.
func (t *trials) update(ctx context.Context, change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if ctx.Err() == nil {
		change()
	}
}

// wait returns once all background work has ended. The run must have been closed.
func (t *trials) wait() {
	t.mu.Lock()
	t.advising.cancel()
	t.asking.cancel()
	t.comparing.cancel()
	t.mu.Unlock() // any later start finds the run closed
	t.running.Wait()
}

// triedFindings returns a snapshot's findings with the advice that has been tried so far. It begins the trials
// for any finding that is new.
func (l *LiveRun) triedFindings(s *watch.Snapshot) []watch.Finding {
	found := slices.Clone(s.Findings)
	if len(found) == 0 {
		return found
	}
	t := &l.trials
	isPassing := s.Ending != nil || t.isSeeking != nil && t.isSeeking()
	changes := l.Script().Changes()
	t.mu.Lock()
	defer t.mu.Unlock()
	if changes != t.changes {
		t.changes = changes
		t.advised = nil
		t.advising.cancel()
	}
	untried := slices.DeleteFunc(slices.Clone(found), func(f watch.Finding) bool { return indexOf(t.advised, f) >= 0 })
	if len(untried) > 0 && t.advising.stop == nil && !isPassing {
		newCase := fixes.NewCase(l.Run, s, untried)
		t.start(l.closed, &t.advising, func(ctx context.Context) func() {
			result := newCase.TryFromStart(ctx, nil)
			return func() { t.advised = append(t.advised, result.Findings...) }
		})
	}
	return withAdviceOf(t.adviceToShow(), found)
}

// adviceToShow leaves out that no setting helps a finding, unless the user's latest change is known not to help either.
// What is left over after a fix, such as an orphan from before it, is no reason to deny the fix. The lock must be held.
func (t *trials) adviceToShow() []watch.Finding {
	if c := t.comparison; c == nil || c.verdict != "" && !c.better {
		return t.advised
	}
	return slices.DeleteFunc(slices.Clone(t.advised), func(f watch.Finding) bool { return len(f.Fixes) == 0 })
}

// withAdviceOf gives each finding the advice of the same finding among those that were tried, or else no setting.
func withAdviceOf(tried, found []watch.Finding) []watch.Finding {
	for i := range found {
		f := &found[i]
		*f = fixes.Untried(*f)
		if same := indexOf(tried, *f); same >= 0 {
			f.Fix = tried[same].Fix
			f.Setting = tried[same].Setting
			f.Try = tried[same].Try
			f.Fixes = tried[same].Fixes
		}
	}
	return found
}

// indexOf compares subjects by their text, which is all that a recorded report has of them.
func indexOf(found []watch.Finding, wanted watch.Finding) int {
	return slices.IndexFunc(found, func(f watch.Finding) bool {
		return f.ID == wanted.ID && f.Subject.String() == wanted.Subject.String()
	})
}
