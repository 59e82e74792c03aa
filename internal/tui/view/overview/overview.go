// Package overview is the main view: the pools and their figures, the lanes of the threads, and the latest events.
// Its panes take their places from the size of the screen and from what the source has, never from the moment.
package overview

import (
	"errors"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/stats"
	"github.com/pooltop/pooltop/internal/tui/view"
	"github.com/pooltop/pooltop/internal/tui/view/events"
	"github.com/pooltop/pooltop/internal/tui/view/system"
)

// A View is the main view. The selection of its lanes is the shared timeline's.
type View struct {
	log       *events.View
	callMap   *system.View
	processes processList
	rates     stats.Rates
	// lanesWidth is the width for which the timeline's rows were laid out.
	lanesWidth int
	begun      bool
}

// New returns a view that shows the end of a log of events, and the sick path of a map.
func New(log *events.View, callMap *system.View) *View {
	return &View{log: log, callMap: callMap, rates: stats.Rates{}}
}

// Tab implements view.View.
func (*View) Tab(*view.State) string { return "Timeline" }

// TakeOver implements view.Follower.
func (v *View) TakeOver(other view.View) { v.rates = other.(*View).rates }

// Forget implements view.Follower.
func (v *View) Forget() { v.rates = stats.Rates{} }

// Follow implements view.Follower.
func (v *View) Follow(s *view.State, _ []watch.Event, _ int) {
	if !v.begun {
		v.begun = true
		v.processes.focused = len(s.Snapshot.ProcessPools) > 0
	}
	v.processes.show(s.Snapshot.Processes)
	v.rates.Add(&s.Snapshot)
}

// Move implements view.View.
func (v *View) Move(s *view.State, rows int) {
	if v.processes.focused {
		v.processes.move(rows)
	} else {
		s.Timeline.Move(rows)
	}
}

// NextPanel moves the focus through the pools, and then to the list of processes if the source has process pools.
func (v *View) NextPanel(s *view.State, direction int) {
	if v.processes.focused {
		v.processes.focused = false
		s.Timeline.SelectOuterPool(direction)
		return
	}
	wrapped := s.Timeline.NextPool(direction)
	v.processes.focused = wrapped && len(s.Snapshot.ProcessPools) > 0
}

// Selection implements view.Selector.
func (v *View) Selection(s *view.State) view.Selection {
	if process := v.processes.current(); v.processes.focused && process != nil {
		return view.Selection{
			Pool:   s.Snapshot.Pool(process.Pool),
			Call:   s.Timeline.Call(process.Call),
			Cancel: process.Call,
		}
	}
	return s.TimelineSelection()
}

// Enter opens the selected process, thread or pool.
func (v *View) Enter(s *view.State) (view.Request, error) {
	process := v.processes.current()
	switch {
	case v.processes.focused && process != nil:
		return processPage(process.Call), nil
	case s.Timeline.Thread() != nil:
		return view.OpenThread{Thread: s.Timeline.Thread().ThreadRef}, nil
	case s.Timeline.Pool() != nil:
		return view.OpenPool{}, nil
	default:
		return nil, errors.New("select a worker first")
	}
}
