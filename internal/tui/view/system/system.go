// Package system is the view of the whole system as a map: who calls whom, how full each one is, and the cause of
// the trouble. The main view shows the sick path of the same map.
package system

import (
	"errors"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/callmap"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/poollist"
	"github.com/pooltop/pooltop/internal/tui/view"
)

// A View is the map and its selection. The zero value is empty.
type View struct{ calls callmap.Map }

// Tab implements view.View.
func (*View) Tab(*view.State) string { return "Map" }

// Follow implements view.Follower.
func (v *View) Follow(s *view.State, events []watch.Event, skipped int) {
	v.calls.Add(events, skipped > 0, &s.Snapshot)
}

// TakeOver implements view.Follower.
func (v *View) TakeOver(other view.View) { *v = *other.(*View) }

// Forget implements view.Follower.
func (v *View) Forget() { *v = View{} }

// Move implements view.View.
func (v *View) Move(_ *view.State, rows int) { v.calls.Move(rows) }

// Selection implements view.Selector. A command stands for the pool that it runs on.
func (v *View) Selection(s *view.State) view.Selection {
	node := v.calls.Selected(&s.Snapshot, &s.Timeline.Series)
	return view.Selection{Pool: s.Snapshot.Pool(poollist.PoolOf(&s.Snapshot, watch.Finding{Subject: node}))}
}

// Enter shows the lanes of the selected pool, or the settings of the selected load or backend.
func (v *View) Enter(s *view.State) (view.Request, error) {
	if pool := v.Selection(s).Pool; pool != nil {
		return view.OpenLanes{Pool: pool.Name}, nil
	}
	node := v.calls.Selected(&s.Snapshot, &s.Timeline.Series)
	section, found := sections[node.Kind]
	if !found {
		return nil, errors.New("select a part of the map first")
	}
	return view.OpenSettings{Entry: section.Entry(node.Name)}, nil
}

var sections = map[watch.SubjectKind]watch.Section{
	watch.LoadSubject:    watch.LoadSection,
	watch.CommandSubject: watch.CommandSection,
	watch.BackendSubject: watch.BackendSection,
}

// Draw implements view.View.
func (v *View) Draw(s *view.State, area canvas.Area) {
	v.calls.Draw(area.Pane("Who calls whom", true).Inset(1), &s.Snapshot, &s.Timeline.Series)
}

// DrawSickPath writes the way from a load to the cause of the trouble, in one line.
func (v *View) DrawSickPath(s *view.State, line canvas.Area) {
	line.Print(0, v.calls.SickPath(&s.Snapshot, &s.Timeline.Series, line.Width)...)
}
