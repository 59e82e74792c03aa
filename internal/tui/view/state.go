package view

import (
	"fmt"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/filter"
	"github.com/pooltop/pooltop/internal/tui/incident"
	"github.com/pooltop/pooltop/internal/tui/series"
	"github.com/pooltop/pooltop/internal/tui/theme"
	"github.com/pooltop/pooltop/internal/tui/timeline"
)

// State is what the interface knows of a source, and what its views share.
type State struct {
	Snapshot watch.Snapshot
	// Earlier is the state that a forked run would have without the fork's change. It is nil before any fork.
	Earlier *watch.Snapshot
	// Ghost has the history of that earlier run.
	Ghost series.Ghost
	// Timeline has the source's history. Its selected row is also the cursor in the list of pools.
	Timeline timeline.Timeline
	// Incidents has the findings so far, with their times.
	Incidents incident.Log
	Filter    filter.Filter
	// Story says what to watch in a scenario. It is empty for any other source.
	Story string
	// Keyless is true for a screen that is exported, where a hint at a key would lead nowhere.
	Keyless bool
}

// TimelineSelection returns the selected row of the timeline.
func (s *State) TimelineSelection() Selection {
	selection := Selection{Pool: s.Timeline.Pool(), Thread: s.Timeline.Thread(), Call: s.Timeline.LastCall()}
	if selection.Thread != nil {
		selection.Cancel = selection.Thread.Call
	}
	return selection
}

// FilterNote says how a list is filtered and sorted, for the edge of the list's pane.
func (s *State) FilterNote(shown, all int) canvas.Span {
	if !s.Filter.Hides() {
		return canvas.Styled(theme.Queue, s.Filter.String())
	}
	return canvas.Styled(theme.Queue, fmt.Sprintf("%s: %d of %d", s.Filter, shown, all))
}
