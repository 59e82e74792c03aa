package scenarios

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/scheduler"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
)

// asWritten begins a file's caption once the run differs from the file, because the caption may then be untrue.
const asWritten = "As written: "

// A captioner publishes a run's captions when they are due. It is apart from the changeScheduler, because a caption
// must neither keep a run going nor count as a change.
type captioner struct {
	run *Run

	mu    sync.Mutex
	notes []*spec.Change
}

// startCaptioner schedules the scenario's captions, and the notes of an earlier run.
func startCaptioner(r *Run, notes []*spec.Change) *captioner {
	c := &captioner{run: r, notes: slices.Clone(notes)}
	for _, say := range r.scenario.captions() {
		c.schedule(say, func() string {
			if r.scenario.overridden() || len(r.changes.journal.soFar()) > 0 {
				return qualified(say.Text)
			}
			return say.Text
		})
	}
	for _, note := range notes {
		c.schedule(note, func() string { return note.Text })
	}
	return c
}

func (c *captioner) schedule(say *spec.Change, text func() string) {
	due := say.At
	timer := &scheduler.Timer{Rank: captionRank, Daemon: true}
	timer.Alarm = scheduler.AlarmFunc(func() {
		c.run.engine.Publish(context.Background(), &watch.Event{Kind: watch.Caption, Text: text()})
		due = scheduler.Later(due, say.Every)
		if say.Every > 0 && c.run.ending.arrivalsContinueAt(due) {
			c.run.clock.At(timer, due)
		}
	})
	c.run.clock.At(timer, due)
}

func (c *captioner) allNotes() []*spec.Change {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.notes)
}

func qualified(caption string) string { return asWritten + strings.TrimPrefix(caption, asWritten) }

// AddNote adds a caption at an instant that has passed, even if the run has ended. The run itself does not
// publish the note, but every run that repeats it does, and [Run.Export] writes it as a say.
func (r *Run) AddNote(at time.Duration, text string) {
	r.captions.mu.Lock()
	defer r.captions.mu.Unlock()
	r.captions.notes = append(r.captions.notes, spec.SayChange(at, text))
}

// Chapters returns the instant at which each of the scenario's captions is next due, in no order.
// A run that has ended has none.
func (r *Run) Chapters() []time.Duration {
	if r.Ended() {
		return nil
	}
	now := r.Now()
	var instants []time.Duration
	for _, say := range r.scenario.captions() {
		switch {
		case say.At >= now:
			instants = append(instants, say.At)
		case say.Every > 0:
			if due := scheduler.Later(now-(now-say.At)%say.Every, say.Every); r.ending.arrivalsContinueAt(due) {
				instants = append(instants, due)
			}
		}
	}
	return instants
}

func (s *Scenario) captions() []*spec.Change {
	return slices.DeleteFunc(slices.Clone(s.spec.Changes), func(c *spec.Change) bool { return c.Action != spec.Say })
}

// overridden reports whether an override has changed more than the seed and the duration.
func (s *Scenario) overridden() bool {
	return slices.ContainsFunc(s.overrides, func(c watch.Change) bool {
		return c.Path != "seed" && c.Path != "duration"
	})
}

// withCaptionsAfter returns the scenario's file, with its captions worded as a run with that journal has them.
func (s *Scenario) withCaptionsAfter(journal []*spec.Change) *spec.Scenario {
	file := s.spec.Clone()
	file.Changes = slices.Clone(file.Changes)
	for i, c := range file.Changes {
		followsAChange := len(journal) > 0 && (c.At >= journal[0].At || c.Every > 0)
		if c.Action == spec.Say && (followsAChange || s.overridden()) {
			file.Changes[i] = c.WithText(qualified(c.Text))
		}
	}
	return file
}
