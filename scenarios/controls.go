package scenarios

import (
	"context"
	"errors"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
)

// maxStepsToAChange bounds the steps that a change from outside waits for its millisecond, since a
// run can have any number of events at one instant.
const maxStepsToAChange = 2_000_000

var (
	errEnded = errors.New("the run has ended")
	errBusy  = errors.New("the run has too much to do at this instant to take a change")
)

// Settings implements watch.Controls.
func (r *Run) Settings() []watch.Setting { return r.system.settings() }

// Set implements watch.Controls. On the virtual clock, any change from outside first
// moves the run on to the next whole millisecond, where a file's change would be made.
func (r *Run) Set(changes ...watch.Change) error {
	return r.change(spec.SetChange(spec.Assignments(changes)))
}

// Cancel implements watch.Controls.
func (r *Run) Cancel(call int64) error { return r.Do(watch.CancelAction(call)) }

// Do implements watch.Controls.
func (r *Run) Do(action watch.Action) error {
	c, err := r.scenario.spec.ActionChange(action)
	if err != nil {
		return err
	}
	return r.change(c)
}

func (r *Run) change(c *spec.Change) error {
	if err := r.system.checkChange(c); err != nil {
		return err
	}
	return r.applyExternal(func(now time.Duration) ([]*spec.Change, error) {
		if err := r.changes.apply(c, now); err != nil {
			return nil, err
		}
		return []*spec.Change{c}, nil
	})
}

// Reload takes up a newer version of the run's scenario. It changes the settings that differ from the
// last version, and adds the pools that are new. If any of those is refused, Reload changes nothing.
// It returns the other differences, which take a new run.
func (r *Run) Reload(saved *Scenario) (postponed []string, err error) {
	if err := r.options.check(saved.spec); err != nil {
		return nil, err
	}
	err = r.applyExternal(func(now time.Duration) ([]*spec.Change, error) {
		defer r.ending.updateArrivalsEnd()
		revision, err := r.system.reload(saved.spec, now)
		postponed = revision.NeedRestart
		return revision.Changes(), err
	})
	return postponed, err
}

// applyExternal calls act to make changes from outside, and adds the changes that act returns to the
// journal.
func (r *Run) applyExternal(act func(now time.Duration) ([]*spec.Change, error)) error {
	r.stepLock.Lock()
	defer r.stepLock.Unlock()
	if r.Ended() {
		return errEnded
	}
	result := errBusy
	applyAndRecord := func(now time.Duration) {
		var made []*spec.Change
		made, result = act(now)
		r.changes.journal.add(made, now)
	}
	if !r.options.Virtual {
		applyAndRecord(r.clock.Now())
		return result
	}
	pending := r.changes.schedule(r.nextChangeInstant(), applyAndRecord)
	// If the change is given up on, it must not be made later.
	defer func() { pending.act = func(time.Duration) {} }()
	for steps := 0; !pending.made && steps < maxStepsToAChange; steps++ {
		r.step(context.Background(), clock.Forever)
		if r.Ended() && !pending.made {
			return errEnded
		}
	}
	return result
}

// nextChangeInstant returns the first whole millisecond at which nothing but changes has happened yet.
func (r *Run) nextChangeInstant() time.Duration {
	now := r.clock.Now()
	if r.steps.Load() == r.changes.lastStep && now%time.Millisecond == 0 {
		return now
	}
	return now.Truncate(time.Millisecond) + time.Millisecond
}

// Again returns a new run of the same scenario, which will make the changes that r was given from
// outside, at their times. On the virtual clock the new run repeats r exactly. A change from outside
// forks the new run, and drops those of r's changes that are still to come.
func (r *Run) Again() (*Run, error) {
	return r.scenario.start(r.options, r.changes.journal.all(), r.captions.allNotes())
}

// Export returns a scenario file that repeats the run so far. The file's changes include those that
// the run was given from outside, and its notes.
func (r *Run) Export() ([]byte, error) {
	journal := r.changes.journal.all()
	s := r.scenario.withCaptionsAfter(journal)
	if now := r.Now(); r.scenario.endless() && now > spec.HeadlessDuration {
		s = s.WithDuration(now.Truncate(time.Second) + time.Second) // or a headless run would end too soon
	}
	return s.Write(append(journal, r.captions.allNotes()...))
}
