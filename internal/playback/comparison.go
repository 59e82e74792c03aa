package playback

import (
	"context"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/fixes"
	"github.com/pooltop/pooltop/internal/tui"
	"github.com/pooltop/pooltop/scenarios"
)

// oneGo is how close together changes must be to be judged as one, as those of a key that is pressed repeatedly are.
const oneGo = 3 * time.Second

// A comparison is the user's latest changes of settings, and what they do.
type comparison struct {
	before, after scenarios.Script
	// first and last are when the changes were made.
	first, last time.Duration
	// settings are as they were before the changes.
	settings []watch.Setting
	changes  []watch.Change

	verdict string
	better  bool
}

var _ tui.Comparer = (*LiveRun)(nil)

// Set implements watch.Controls, and begins to work out what the changes do.
func (l *LiveRun) Set(changes ...watch.Change) error {
	c := comparison{before: l.Script(), settings: l.Settings(), first: l.Now()}
	if err := l.Run.Set(changes...); err != nil {
		return err
	}
	now := l.Now()
	if previous := l.latestComparison(); previous != nil && previous.last <= now && now-previous.last <= oneGo {
		c = comparison{before: previous.before, settings: previous.settings, first: previous.first}
		changes = slices.Concat(previous.changes, changes)
	}
	c.after = l.Script()
	c.last = now
	for _, setting := range l.Settings() { // which have the values as they were understood
		if slices.ContainsFunc(changes, func(change watch.Change) bool { return change.Path.EqualFold(setting.Path) }) {
			c.changes = append(c.changes, watch.Change{Path: setting.Path, Value: setting.Value})
		}
	}
	l.compare(&c)
	return nil
}

// latestComparison returns a copy, or nil.
func (l *LiveRun) latestComparison() *comparison {
	l.trials.mu.Lock()
	defer l.trials.mu.Unlock()
	if l.trials.comparison == nil {
		return nil
	}
	return new(*l.trials.comparison)
}

// compare makes c the run's comparison, and works out its verdict unless it has one.
func (l *LiveRun) compare(c *comparison) {
	t := &l.trials
	t.mu.Lock()
	defer t.mu.Unlock()
	t.comparison = c
	if c.verdict != "" {
		return
	}
	t.start(l.closed, &t.comparing, func(ctx context.Context) func() {
		verdict, better := fixes.Compare(ctx, c.before, c.after, c.first)
		return func() {
			c.verdict = verdict
			c.better = better
		}
	})
}

// inheritComparison takes over the comparison of the run that l repeats.
func (l *LiveRun) inheritComparison(repeated *LiveRun) {
	if c := repeated.latestComparison(); c != nil {
		l.compare(c)
	}
}

// Comparison implements tui.Comparer. It also returns nil while the run is rewound to before the change, and once the
// change has been undone.
func (l *LiveRun) Comparison() *tui.Comparison {
	c := l.latestComparison()
	if c == nil || l.Now() < c.first {
		return nil
	}
	change := fixes.Summary(c.settings, c.changes)
	if change == "" {
		return nil
	}
	return &tui.Comparison{At: c.first, Change: change, Verdict: c.verdict, Better: c.better}
}
