package tui

import (
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// An Adviser is a playback that tries fixes on copies of itself before it offers them. No method waits for a trial.
type Adviser interface {
	// TryFixes begins to try fixes for what is wrong now, in place of any earlier trials.
	TryFixes()
	// Advice returns how far the latest TryFixes has come. Call it for each frame until the advice is Done.
	Advice() Advice
	// NothingHelps reports whether all of the findings have been tried in the background, and no fix was found.
	NothingHelps(found []watch.Finding) bool
	// RunAgain returns a new playback, on the same clock, that has the changes from its start. The caller must close
	// this playback, and play the new playback in its place.
	RunAgain(changes ...watch.Change) (Playback, error)
}

// Advice is the progress and the result of trying fixes.
type Advice struct {
	// Tried counts the Candidates that have been tried.
	Tried, Candidates int
	// Done is true once the fields below are set.
	Done bool
	// Fixes are the candidates that helped, best first.
	Fixes []watch.TriedFix
	// FromStart is true if the fixes are for RunAgain, because the run has ended or it is too late for them.
	// Otherwise they are for watch.Controls.Set.
	FromStart bool
	// Verdict is one sentence, such as "No setting helps: the cause is db."
	Verdict string
}

// A Comparer is a playback that says what the user's latest change of settings did.
type Comparer interface {
	// Comparison returns nil until a setting has been changed.
	Comparison() *Comparison
}

// A Comparison sets a run beside the same run without a change.
type Comparison struct {
	// At is when the change was made.
	At time.Duration
	// Change gives the old and the new values, such as "hikari.max 10 → 30".
	Change string
	// Verdict is one sentence, such as "Fixed: 0 orphans, 0 rejected (were 8 and 8)". It is empty while it is being
	// worked out, so keep drawing frames until it is set.
	Verdict string
	// Better is true if the change helps.
	Better bool
}
