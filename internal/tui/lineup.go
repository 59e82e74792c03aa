package tui

import (
	"errors"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/lineup"
	"github.com/pooltop/pooltop/internal/tui/theme"
	"github.com/pooltop/pooltop/internal/tui/view"
)

var errLineup = errors.New("first open one run, with enter")

// lineupView is the only view of a [Lineup].
type lineupView struct{ *lineup.Screen }

func (lineupView) Tab(*view.State) string { return "Timeline" }

func (v lineupView) Draw(s *view.State, area canvas.Area) { v.Screen.Draw(area, !s.Keyless) }

func (v lineupView) Move(_ *view.State, rows int) { v.Screen.Move(rows) }

func (v lineupView) Enter(*view.State) (view.Request, error) {
	return view.OpenMember{Index: v.Selected()}, nil
}

// followLineup gives each member of a lineup its panel. The panels outlast a rewind, and so do their notes.
func (s *session) followLineup(members []Member) {
	if s.lineup == nil {
		s.lineup = &lineup.Screen{}
		for _, member := range members {
			s.lineup.Panels = append(s.lineup.Panels, &lineup.Panel{About: member.About})
		}
	}
	for i, member := range members {
		s.lineup.Panels[i].Follow(member, backlog)
	}
}

// lineupHints returns the actions that the key bar offers for a lineup, most useful first.
func lineupHints() []*action {
	return []*action{
		selectKey, enterKey, pauseKey, rewindKey, restartKey, pickKey, exportKey, stepKey,
		paletteKey, helpKey, quitKey,
	}
}

// openAlone replaces the lineup with one of its runs. On the virtual clock, the run goes on from the same instant.
func (m *model) openAlone(index int) error {
	together, now := m.entry.Name, m.Snapshot.At
	resumes := m.Snapshot.Clock == watch.VirtualClock && m.Snapshot.Ending == nil
	if err := m.open(m.entry.Members[index], m.clock); err != nil {
		return err
	}
	m.notify(theme.Key, "p leads back to "+together+".")
	if resumes {
		return m.seek(now)
	}
	return nil
}
