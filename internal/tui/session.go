package tui

import (
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/caption"
	"github.com/pooltop/pooltop/internal/tui/lineup"
	"github.com/pooltop/pooltop/internal/tui/poollist"
	"github.com/pooltop/pooltop/internal/tui/timeline"
	"github.com/pooltop/pooltop/internal/tui/trace"
	"github.com/pooltop/pooltop/internal/tui/view"
)

// backlog is how many events may arrive between two frames before some are skipped.
const backlog = 50_000

// A session is one run of an entry, and all that the screen has learnt of it. Going
// back in time gives the session another playback.
type session struct {
	view.State
	entry        Entry
	playback     Playback
	feed         *watch.Feed
	tabs         []tab
	traces       trace.Log
	captions     caption.Track
	tapeRecorder tapeRecorder
	// recent is kept only for a Recaller.
	recent recentEvents
	// catchUp is nil unless the screen is drawn from history.
	catchUp *catchUp
	// isBackground is true for the session that follows the run out of sight, during a catch-up.
	isBackground bool
	// lineup is nil unless the playback is a Lineup.
	lineup *lineup.Screen
	// comparison is nil until the user has changed a setting.
	comparison *Comparison

	// frozen stops the view of a source whose time cannot be stopped.
	frozen bool
	// furthest is the latest instant that has been seen.
	furthest time.Duration
	// endedAt is when the source was last seen to end. It outlasts a rewind, so that the scrub bar keeps its scale.
	endedAt watch.Maybe[time.Duration]

	// original has the values that the settings began with.
	original []watch.Setting
	undoable []undo
	// mayChange is true once the user has agreed to a change of a JVM.
	mayChange bool
	// suggested are the changes that the story invites the user to try.
	suggested []watch.Change
}

func newSession(entry Entry, playback Playback) *session {
	s := &session{entry: entry, tabs: newTabs(), suggested: suggestedBy(entry.Story)}
	s.follow(playback)
	if !s.external() {
		s.Story = entry.Story
	}
	if controls, ok := playback.(watch.Controls); ok {
		s.original = controls.Settings()
	}
	return s
}

// follow subscribes to a playback. It clears the history, which the playback's events will fill again.
func (s *session) follow(playback Playback) {
	s.playback = playback
	s.feed = playback.Subscribe(backlog)
	if controller, ok := playback.(TimeController); ok {
		controller.WaitFor(s.feed)
	}
	s.catchUp = nil
	s.recent = recentEvents{}
	s.forgetRecords()
	s.captions.Rewind()
	s.tapeRecorder = tapeRecorder{}
	if members := MembersOf(playback); members != nil {
		s.followLineup(members)
	}
	s.refresh()
}

// forgetRecords drops what the lanes, the traces and the views have made of the events.
func (s *session) forgetRecords() {
	s.Timeline.History = timeline.History{}
	s.traces = trace.Log{}
	for _, t := range s.tabs {
		if follower, ok := t.View.(view.Follower); ok {
			follower.Forget()
		}
	}
}

// refresh takes a snapshot and then reads the events, in that order so that no worker is shown without its call.
func (s *session) refresh() {
	if s.frozen {
		return
	}
	if s.catchUp != nil {
		s.refreshCatchUp()
		return
	}
	s.Snapshot = s.playback.Snapshot()
	events, skipped := s.feed.Read()
	if s.isBackground && skipped > 0 { // nobody would see the rest, and reading them would keep the keys waiting
		skipped += len(events)
		events = nil
	}
	if forker, ok := s.playback.(Forker); ok {
		s.Earlier = forker.Earlier()
		s.Ghost.Follow(forker.EarlierFeed(), s.Earlier)
	}
	if comparer, ok := s.playback.(Comparer); ok {
		s.comparison = comparer.Comparison()
	}
	if !s.Snapshot.Has().Calls {
		s.Snapshot.Pools = poollist.SickFirst(&s.Snapshot)
	}
	s.furthest = max(s.furthest, s.Snapshot.At)
	if s.Snapshot.Ending != nil {
		s.endedAt = watch.Known(s.Snapshot.At)
	}
	if recaller, recalls := s.playback.(Recaller); recalls {
		s.recent.add(events, skipped > 0, s.Snapshot.At)
		s.addPassedFindings(recaller)
	}
	if s.keepsTape() {
		s.tapeRecorder.add(&s.Snapshot, events)
	}
	s.Incidents.Add(&s.Snapshot, events)
	s.captions.Add(events)
	if chaptered, ok := s.playback.(Chaptered); ok {
		s.captions.Plan(chaptered.Chapters())
	}
	if s.lineup != nil {
		s.lineup.Refresh()
		return
	}
	s.record(events, skipped)
	s.showLanes()
}

// addPassedFindings records the findings between the last frame and this frame.
func (s *session) addPassedFindings(recaller Recaller) {
	if s.isBackground { // the findings wait for the session on screen, whose incidents outlast a rewind
		return
	}
	for _, passed := range recaller.PassedUpTo(s.Snapshot.At) {
		s.Incidents.Add(&passed, nil)
	}
}

// record gives the lanes, the traces and the views the events that led to the snapshot.
func (s *session) record(events []watch.Event, skipped int) {
	lost := skipped > 0 || slices.ContainsFunc(events, func(e watch.Event) bool { return e.Kind == watch.Skipped })
	s.Timeline.Add(events, lost, &s.Snapshot)
	s.traces.Add(events, lost)
	for _, t := range s.tabs {
		if follower, ok := t.View.(view.Follower); ok {
			follower.Follow(&s.State, events, skipped)
		}
	}
}

// showLanes lays the lanes out for the snapshot, with the sickest pool first in line for the cursor.
func (s *session) showLanes() {
	if sick := poollist.Sickest(&s.Snapshot); sick != "" {
		s.Timeline.Prefer(sick)
	}
	s.applyFilter()
}

func (s *session) applyFilter() { s.Timeline.Show(&s.Snapshot, s.Filter) }

// pace returns the zero Pace for a source that is not a TimeController.
func (s *session) pace() Pace {
	if controller, ok := s.playback.(TimeController); ok {
		return controller.Pace()
	}
	return Pace{}
}

// external reports whether the source is another process, rather than a scenario.
func (s *session) external() bool {
	return !s.Snapshot.Has().Calls || s.Snapshot.Clock == watch.LiveClock
}

// motionless reports whether nothing on screen will move until a key is pressed.
func (s *session) motionless() bool {
	return s.frozen || s.Snapshot.Ending != nil || s.Snapshot.Clock == watch.DumpClock || s.pace().Stopped()
}
