// Package events is the view of a source's events, told as a service's log would tell them. Repeats are folded into
// one line with a count. The main view shows the end of the same log.
package events

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/page"
	"github.com/pooltop/pooltop/internal/tui/text"
	"github.com/pooltop/pooltop/internal/tui/view"
)

// A View is the log of events, and a selection that follows the latest line until the user moves it.
// The zero value is empty.
type View struct {
	log
	// selected is the serial number of the selected line, or 0 for the latest line.
	selected int
	top      int
}

// Tab implements view.View.
func (*View) Tab(*view.State) string { return "Events" }

// TakeOver implements view.Follower.
func (v *View) TakeOver(other view.View) { *v = *other.(*View) }

// Forget implements view.Follower.
func (v *View) Forget() { *v = View{} }

// Follow implements view.Follower.
func (v *View) Follow(s *view.State, events []watch.Event, skipped int) {
	v.add(&s.Snapshot, events, skipped)
}

// listed returns the lines that pass the filter, and the index of the selected line among them.
func (v *View) listed(s *view.State) (lines []line, selected int) {
	lines = v.lines(&s.Snapshot)
	if s.Filter.Hides() {
		lines = slices.DeleteFunc(slices.Clone(lines), func(l line) bool {
			return !s.Filter.Matches(l.latest.Kind == watch.Orphaned, l.thread, l.message, l.latest.Pool)
		})
	}
	if v.selected == 0 {
		return lines, len(lines) - 1
	}
	return lines, max(0, slices.IndexFunc(lines, func(l line) bool { return l.serial == v.selected }))
}

// Move implements view.View. Moving past the end follows the latest line again.
func (v *View) Move(s *view.State, rows int) {
	lines, selected := v.listed(s)
	v.selected = 0
	if next := max(selected+rows, 0); next < len(lines) {
		v.selected = lines[next].serial
	}
}

// Enter opens the request of the selected line's latest event or, if there is no such request, the whole line.
func (v *View) Enter(s *view.State) (view.Request, error) {
	lines, selected := v.listed(s)
	if len(lines) == 0 {
		return nil, errors.New("there is no event")
	}
	chosen := lines[selected]
	if call := callOf(s, &chosen.latest); call != nil {
		return view.OpenCall{Call: call}, nil
	}
	return view.OpenPage{Title: "Event", Write: func(_ *view.State, p *page.Page) { chosen.write(p) }}, nil
}

// callOf returns an event's call, or else any call of the event's request, or nil.
func callOf(s *view.State, e *watch.Event) *watch.Call {
	for _, c := range s.Timeline.Calls() {
		if c.ID == e.Call || e.Call == 0 && e.Origin.Request != 0 && c.Origin == e.Origin {
			return c
		}
	}
	return nil
}

// Draw implements view.View.
func (v *View) Draw(s *view.State, area canvas.Area) {
	const detailsHeight = 6
	lines, selected := v.listed(s)
	if area.Height >= 3*detailsHeight {
		details := area.CutBottom(detailsHeight).Pane("Event", false)
		if len(lines) > 0 {
			var p page.Page
			p.Begin(details.Width)
			lines[selected].write(&p)
			p.Draw(details.Area)
		}
	}
	pane := area.Pane(v.title(&s.Snapshot), true)
	pane.Note(s.FilterNote(len(lines), len(v.lines(&s.Snapshot))))
	if len(lines) == 0 {
		pane.Print(1, text.Dim("No events to show."))
		return
	}
	v.top = canvas.ScrollTo(selected, v.top, pane.Height, len(lines))
	shown := lines[v.top:min(v.top+pane.Height, len(lines))]
	pane.Sub(0, 0, pane.Width, len(shown)).OnClick(func(_, y int) { v.selected = shown[y].serial })
	stampWidth := len(text.Stamp(max(s.Snapshot.At, 10*time.Minute))) // so that the column seldom moves
	for y := range shown {
		row := pane.Row(y)
		text.DrawName(&row, stampWidth, text.Stamp(shown[y].firstAt), v.top+y == selected)
		row.CutLeft(min(row.Width/5, 24)).Inset(1).PrintTail(text.Dim(shown[y].source()))
		row.Print(0, shown[y].spans()...)
	}
}

// DrawLatest fills an area with a pane of the latest lines. A long line wraps.
func (v *View) DrawLatest(s *view.State, area canvas.Area) {
	pane := area.Pane(v.title(&s.Snapshot), false)
	lines := v.lines(&s.Snapshot)
	var p page.Page
	p.BeginWide(pane.Width)
	var starts []int
	for _, l := range mostRecent(lines, pane.Height) {
		starts = append(starts, p.Len())
		spans := slices.Insert(l.spans(), 0, text.Dim("["+l.source()+"]"))
		p.Text(text.Dim(fmt.Sprintf("%5s ", text.Stamp(l.firstAt))), spans...)
	}
	// The pane begins with a whole line, and blank rows make up for the part of a line that it leaves out.
	if i := slices.IndexFunc(starts, func(start int) bool { return p.Len()-start <= pane.Height }); i >= 0 {
		for p.Len() < starts[i]+pane.Height {
			p.Line()
		}
	}
	p.Scroll(p.Len())
	p.Draw(pane.Area)
}
