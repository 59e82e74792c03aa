package tui

import (
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/filter"
	"github.com/pooltop/pooltop/internal/tui/timeline"
)

// backlog is how many events may arrive between two frames before some are skipped.
const backlog = 50_000

// A session is one run of an entry, and all that the screen has learnt of it. Going
// back in time gives the session another playback.
type session struct {
	entry    Entry
	playback Playback
	feed     *watch.Feed

	snapshot watch.Snapshot
	earlier  *watch.Snapshot // after a fork, the state that the run would have without the change
	// frozen stops the view of a source whose time cannot be stopped.
	frozen bool
	// furthest is the latest instant that has been seen.
	furthest time.Duration

	timeline  timeline.Timeline
	log       eventLog
	processes processList
	rates     rates
	filter    filter.Filter

	// original has the values that the settings began with.
	original []watch.Setting
	undoable []undo
}

func newSession(entry Entry, playback Playback) *session {
	s := &session{entry: entry}
	s.follow(playback)
	s.processes.focused = len(s.snapshot.ProcessPools) > 0
	if controls, ok := playback.(watch.Controls); ok {
		s.original = controls.Settings()
	}
	return s
}

// follow subscribes to a playback. It clears the history, which the playback's events will fill again.
func (s *session) follow(playback Playback) {
	s.playback = playback
	s.feed = playback.Subscribe(backlog)
	s.timeline.History = timeline.History{}
	s.log = eventLog{}
	s.rates = rates{}
	s.refresh()
}

// refresh takes a snapshot and then reads the events, in that order so that no worker is shown without its call.
func (s *session) refresh() {
	if s.frozen {
		return
	}
	s.snapshot = s.playback.Snapshot()
	events, skipped := s.feed.Read()
	if forker, ok := s.playback.(Forker); ok {
		s.earlier = forker.Earlier()
	}
	s.furthest = max(s.furthest, s.snapshot.At)
	lost := skipped > 0 || slices.ContainsFunc(events, func(e watch.Event) bool { return e.Kind == watch.Skipped })
	s.timeline.Add(events, lost, &s.snapshot)
	s.log.add(events, skipped)
	s.processes.show(s.snapshot.Processes)
	s.rates.add(&s.snapshot)
	s.applyFilter()
}

func (s *session) applyFilter() { s.timeline.Show(&s.snapshot, s.filter) }

// pace returns the zero Pace for a source that is not a TimeController.
func (s *session) pace() Pace {
	if controller, ok := s.playback.(TimeController); ok {
		return controller.Pace()
	}
	return Pace{}
}

// external reports whether the source is another process, rather than a scenario.
func (s *session) external() bool {
	return !s.snapshot.Has().Calls || s.snapshot.Clock == watch.LiveClock
}

// motionless reports whether nothing on screen will move until a key is pressed.
func (s *session) motionless() bool {
	return s.frozen || s.snapshot.Ending != nil || s.snapshot.Clock == watch.DumpClock || s.pace().Stopped()
}

// nextPanel moves the focus through the pools, and then to the list of processes if the source has process pools.
func (s *session) nextPanel(direction int) {
	if s.processes.focused {
		s.processes.focused = false
		s.timeline.SelectOuterPool(direction)
		return
	}
	wrapped := s.timeline.NextPool(direction)
	s.processes.focused = wrapped && len(s.snapshot.ProcessPools) > 0
}
