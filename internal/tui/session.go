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
// back in time gives it another playback.
type session struct {
	entry    Entry
	playback Playback
	feed     *watch.Feed

	snapshot watch.Snapshot
	earlier  *watch.Snapshot // after a fork
	// frozen stops the view of a source whose time cannot be stopped.
	frozen bool
	// furthest is the latest instant that has been seen.
	furthest time.Duration

	timeline  timeline.Timeline
	log       eventLog
	processes processList
	rates     rates
	filter     filter.Filter

	// original has the values that the settings began with.
	original []watch.Setting
	undoable []undo
}

func newSession(entry Entry, playback Playback) *session {
	s := &session{entry: entry}
	s.follow(playback)
	s.processes.focused = len(s.snapshot.ProcessPools) > 0
	if controls, steerable := playback.(watch.Controls); steerable {
		s.original = controls.Settings()
	}
	return s
}

// follow forgets the past, which the playback is going to tell again.
func (s *session) follow(playback Playback) {
	s.playback, s.feed = playback, playback.Subscribe(backlog)
	s.timeline.History, s.log, s.rates = timeline.History{}, eventLog{}, rates{}
	s.refresh()
}

// refresh reads the events last, so that no worker is on screen without its call.
func (s *session) refresh() {
	if s.frozen {
		return
	}
	s.snapshot = s.playback.Snapshot()
	events, skipped := s.feed.Read()
	if comparer, forks := s.playback.(Forker); forks {
		s.earlier = comparer.Earlier()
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

// pace is the zero one for a source that is no TimeController.
func (s *session) pace() Pace {
	if traveller, travels := s.playback.(TimeController); travels {
		return traveller.Pace()
	}
	return Pace{}
}

// outside reports whether the source is another process, rather than a scenario.
func (s *session) outside() bool { return !s.snapshot.Has().Calls || s.snapshot.Clock == watch.LiveClock }

// still reports whether nothing on screen will move until a key is pressed.
func (s *session) still() bool {
	pace := s.pace()
	return s.frozen || s.snapshot.Ending != nil || s.snapshot.Clock == watch.DumpClock || pace.Paused && !pace.Seeking && !pace.UntilTrouble
}

// nextPanel goes through the pools, and then to the processes if there may be any.
func (s *session) nextPanel(direction int) {
	switch {
	case s.processes.focused:
		s.processes.focused = false
		s.timeline.SelectOuterPool(direction)
	case s.timeline.NextPool(direction) && len(s.snapshot.ProcessPools) > 0:
		s.processes.focused = true
	}
}
