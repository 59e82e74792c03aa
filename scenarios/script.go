package scenarios

import (
	"cmp"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
)

// A Script is all that it takes to repeat a run: its scenario, its options, and the changes and notes that it was
// given from outside. A Script never changes, so any goroutine may start it, any number of times.
type Script struct {
	scenario *Scenario
	options  Options
	journal  []*spec.Change
	notes    []*spec.Change
}

// Script returns the script of the run so far.
func (r *Run) Script() Script {
	return Script{r.scenario, r.options, r.changes.journal.soFar(), r.captions.allNotes()}
}

// With returns a script that also changes settings at an instant, after its other changes of that instant.
// A run that cannot make the changes then publishes why, and goes on without them.
func (s Script) With(at time.Duration, changes ...watch.Change) Script {
	s.journal = append(slices.Clone(s.journal), spec.SetChange(spec.Assignments(changes)).WithTime(at))
	slices.SortStableFunc(s.journal, func(a, b *spec.Change) int { return cmp.Compare(a.At, b.At) })
	return s
}

// Virtual returns the script with the virtual clock in place of its own.
func (s Script) Virtual() Script {
	s.options.Virtual = true
	return s
}

// Changes counts the changes from outside.
func (s Script) Changes() int { return len(s.journal) }

// Endless reports whether a run of the script goes on until it is stopped.
func (s Script) Endless() bool { return !s.options.Headless && s.scenario.endless() }

// Start begins a run of the script, as [Scenario.Start] does.
func (s Script) Start() (*Run, error) {
	return s.scenario.start(s.options, slices.Clone(s.journal), s.notes)
}
