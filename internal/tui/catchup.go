package tui

import (
	"errors"
	"fmt"
	"time"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/series"
	"github.com/pooltop/pooltop/internal/tui/text"
	"github.com/pooltop/pooltop/internal/tui/view"
)

// errCatchingUp is from an action that needs the run itself. It makes the action wait for the run.
var errCatchingUp = errors.New("the run is still catching up")

// A catchUp lasts while a run that was rewound makes its way from the start to the instant sought. Meanwhile the
// screen shows that instant from history.
type catchUp struct {
	// background follows the run out of sight. The screen takes over that session's records when the run arrives.
	background *session
	// series are the figures over time, as they were before the rewind.
	series series.Set
	// goal is the instant for which the screen was drawn, and callsSince is when its calls begin.
	goal, callsSince time.Duration
}

// rewindTo follows a playback that has gone back in time. If the playback has some way to go, and recalls the instant
// that it seeks, the screen shows that instant at once.
func (s *session) rewindTo(playback Playback) {
	recaller, recalls := playback.(Recaller)
	var pace Pace
	if recalls {
		pace = recaller.Pace()
	}
	var past []*watch.Snapshot
	if pace.Seeking {
		past = recaller.Recall(pace.Goal)
	}
	if len(past) == 0 {
		s.follow(playback)
		return
	}
	if s.catchUp == nil {
		s.catchUp = &catchUp{series: s.Timeline.Series}
	}
	s.playback = playback
	s.catchUp.background = newSession(Entry{}, playback)
	s.catchUp.background.isBackground = true
	s.showPast(past, pace.Goal)
}

// refreshCatchUp follows the run, and shows the run again once it has arrived or has been sent past all history.
func (s *session) refreshCatchUp() {
	pace := s.pace() // first, so that the snapshot of a run that has arrived is of its goal
	s.catchUp.background.refresh()
	switch {
	case !pace.Seeking || pace.Goal > s.furthest:
		s.takeOverFrom(s.catchUp.background)
		s.catchUp = nil
		s.refresh()
	case pace.Goal != s.catchUp.goal:
		s.showPast(s.playback.(Recaller).Recall(pace.Goal), pace.Goal)
	}
}

// showPast shows the last snapshot that was recalled for an instant, with the events that led to that snapshot.
func (s *session) showPast(past []*watch.Snapshot, instant time.Duration) {
	if len(past) == 0 {
		return
	}
	shownAt := past[len(past)-1].At
	events, since := s.recent.upTo(shownAt)
	s.catchUp.goal = instant
	s.catchUp.callsSince = since
	s.forgetRecords()
	for _, snapshot := range past {
		if snapshot.At >= since {
			count := countUpTo(events, snapshot.At)
			s.Snapshot = *snapshot
			s.record(events[:count], 0)
			events = events[count:]
		}
	}
	s.Timeline.Series = s.catchUp.series.Before(shownAt)
	s.Earlier = nil
	s.Ghost = series.Ghost{}
	if s.comparison != nil && s.comparison.At > shownAt {
		s.comparison = nil
	}
	s.showLanes()
}

// takeOverFrom replaces the session's records with those of another session, and keeps what the user has chosen.
func (s *session) takeOverFrom(other *session) {
	s.feed = other.feed
	s.recent = other.recent
	s.Timeline.History = other.Timeline.History
	s.Ghost = other.Ghost
	s.traces = other.traces
	s.captions.RewindTo(other.Snapshot.At)
	for i, t := range s.tabs {
		if follower, ok := t.View.(view.Follower); ok {
			follower.TakeOver(other.tabs[i].View)
		}
	}
}

// onceCaughtUp makes actions wait while the screen is drawn from history.
func onceCaughtUp(actions ...*action) []*action {
	for _, a := range actions {
		do := a.do
		a.do = func(m *model) error {
			if m.catchUp != nil {
				return errCatchingUp
			}
			return do(m)
		}
	}
	return actions
}

// A heldAction waits for the run to catch up. So do the keys that follow it, since they may depend on what it does.
type heldAction struct {
	action    *action
	laterKeys []tea.KeyMsg
}

// holdKey reports whether a key has been used up because an action is held. esc drops that action, and ctrl+c and
// ctrl+z always work. q waits like any letter, since it may be part of a note or a name.
func (m *model) holdKey(pressed tea.KeyMsg) bool {
	const maxLaterKeys = 1000
	switch {
	case m.held == nil || key.Matches(pressed, forceQuit.Binding, suspendKey.Binding):
		return false
	case pressed.Type == tea.KeyEsc:
		m.held = nil
	case len(m.held.laterKeys) < maxLaterKeys:
		m.held.laterKeys = append(m.held.laterKeys, pressed)
	}
	return true
}

// releaseHeld carries out the held action and the later keys, if the run has caught up.
func (m *model) releaseHeld() {
	held := m.held
	if held == nil || m.catchUp != nil {
		return
	}
	m.held = nil
	m.run(held.action)
	for _, pressed := range held.laterKeys {
		m.onKey(pressed)
	}
}

// catchUpNotice says how far the run has come, and either what waits for it or what the screen lacks.
func (m *model) catchUpNotice() string {
	c := m.catchUp
	percent := 100 * c.background.Snapshot.At.Seconds() / c.goal.Seconds()
	progress := fmt.Sprintf("Catching up to %s: %2.0f%%.", text.Stamp(c.goal), min(percent, 99))
	if m.held != nil {
		return progress + " Waiting to " + m.held.action.Help().Desc + "; esc cancels."
	}
	shown := "Showing " + text.Stamp(m.Snapshot.At)
	switch {
	case c.callsSince >= m.Snapshot.At:
		shown += ", with no calls"
	case c.callsSince > 0:
		shown += ", with calls since " + text.Stamp(c.callsSince)
	}
	return progress + " " + shown + "."
}
