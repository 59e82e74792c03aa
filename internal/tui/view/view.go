// Package view is the contract between the interface and its views, each of which is a package below this one.
// A [View] owns its selection and its scroll position. It is given a [State] and an area, and it answers enter with
// a [Request], so it knows nothing of the playback or of the other views.
package view

import (
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
)

// A View is one of the screens on the number keys.
type View interface {
	// Tab returns the view's name in the row of tabs.
	Tab(s *State) string
	// Draw fills an area, which may be of any size, with the view's panes.
	Draw(s *State, area canvas.Area)
	// Move moves the selection down by a number of rows, or up if the number is negative.
	Move(s *State, rows int)
	// Enter says what opening the selection means, or why it cannot be opened.
	Enter(s *State) (Request, error)
}

// A Follower is a view that keeps its own record of the events, also while it is not on screen.
type Follower interface {
	// Follow takes the events that led to the state. skipped is how many others were lost.
	Follow(s *State, events []watch.Event, skipped int)
	// Forget drops the record, because the events will be played again from the start.
	Forget()
	// TakeOver replaces the record with that of another view of the same type, which is not used again.
	TakeOver(other View)
}

// A Zoomer is a view that has a time scale of its own.
type Zoomer interface {
	// Zoom shows more time for a positive number of levels, and less for a negative number.
	Zoom(levels int)
}

// A Selector is a view whose selection, rather than the timeline's, is what the keys act on.
type Selector interface {
	Selection(s *State) Selection
}

// A Selection is what the keys act on. Any part of it may be missing.
type Selection struct {
	Pool   *watch.Pool
	Thread *watch.Thread
	// Call is the call under way, or else the latest call.
	Call *watch.Call
	// Cancel is the ID of the call that the user would cancel, or 0.
	Cancel int64
}
