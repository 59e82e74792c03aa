package scenarios

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
)

// mostStepsToAChange bounds what is left of a millisecond, since a run can have any
// number of events at one instant.
const mostStepsToAChange = 2_000_000

var (
	errEnded = errors.New("the run has ended")
	errBusy  = errors.New("the run has too much to do at this instant to take a change")
)

// Settings implements watch.Controls.
func (r *Run) Settings() []watch.Setting { return r.world.settings() }

// Set implements watch.Controls. On the virtual clock, any change from outside first
// moves the run on to the next whole millisecond, where a file's change would be made.
func (r *Run) Set(changes ...watch.Change) error {
	return r.change(spec.SetChange(spec.Assignments(changes)))
}

// Cancel implements watch.Controls.
func (r *Run) Cancel(call int64) error {
	return r.Do(watch.Action{Verb: watch.Verb(spec.Cancel), Target: strconv.FormatInt(call, 10)})
}

// Do implements watch.Controls.
func (r *Run) Do(action watch.Action) error {
	c, err := spec.ActionChange(action)
	if err != nil {
		return err
	}
	return r.change(c)
}

func (r *Run) change(c *spec.Change) error {
	if err := r.world.try(c); err != nil {
		return err
	}
	return r.intervene(func(now time.Duration) ([]*spec.Change, error) {
		if err := r.script.make(c, now); err != nil {
			return nil, err
		}
		return []*spec.Change{c}, nil
	})
}

// Reload takes up a newer version of the run's scenario. It changes the settings that
// differ from the last version, and adds the pools that are new; if one of them is
// refused, it does none of that. It returns the other differences, which take a new run.
func (r *Run) Reload(saved *Scenario) (postponed []string, err error) {
	if err := r.options.check(saved.spec); err != nil {
		return nil, err
	}
	err = r.intervene(func(now time.Duration) ([]*spec.Change, error) {
		defer r.ending.reconsider()
		revision, err := r.world.reload(saved.spec, now)
		postponed = revision.Postponed
		return revision.Changes(), err
	})
	return postponed, err
}

// intervene makes a change from outside, and keeps it in the journal.
func (r *Run) intervene(act func(now time.Duration) ([]*spec.Change, error)) error {
	r.turn.Lock()
	defer r.turn.Unlock()
	if r.Ended() {
		return errEnded
	}
	result := errBusy
	done := func(now time.Duration) {
		var made []*spec.Change
		made, result = act(now)
		r.script.journal.add(made, now)
	}
	if !r.options.Virtual {
		done(r.clock.Now())
		return result
	}
	pending := r.script.interject(r.nextOpening(), done)
	defer func() { pending.act = func(time.Duration) {} }()
	for steps := 0; !pending.made && steps < mostStepsToAChange; steps++ {
		if r.step(context.Background(), clock.Forever); r.Ended() && !pending.made {
			return errEnded
		}
	}
	return result
}

// nextOpening is the first whole millisecond at which nothing but changes has happened.
func (r *Run) nextOpening() time.Duration {
	now := r.clock.Now()
	if r.steps == r.script.lastStep && now%time.Millisecond == 0 {
		return now
	}
	return now.Truncate(time.Millisecond) + time.Millisecond
}

// Again returns a new run of the same scenario, which will make the changes that this
// one was given from outside, at their times. On the virtual clock it repeats this one
// exactly, until it is given a change of its own: that forks it, and drops those to come.
func (r *Run) Again() (*Run, error) { return r.scenario.start(r.options, r.script.journal.all()) }

// Export returns a scenario file that repeats the run so far, with its changes from
// outside among the changes.
func (r *Run) Export() ([]byte, error) {
	s := r.scenario.spec
	if now := r.Now(); r.scenario.endless() && now > spec.HeadlessDuration {
		s = s.Lasting(now.Truncate(time.Second) + time.Second) // or a headless run would end too soon
	}
	return s.Write(r.script.journal.all())
}
