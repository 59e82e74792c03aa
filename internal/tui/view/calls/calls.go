// Package calls is the view of the recent calls, each with a waterfall.
package calls

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/detail"
	"github.com/pooltop/pooltop/internal/tui/filter"
	"github.com/pooltop/pooltop/internal/tui/page"
	"github.com/pooltop/pooltop/internal/tui/text"
	"github.com/pooltop/pooltop/internal/tui/theme"
	"github.com/pooltop/pooltop/internal/tui/timeline"
	"github.com/pooltop/pooltop/internal/tui/view"
)

// A View lists the recent calls, the latest last. Its selection follows the latest call until the user
// selects a call, and again once the user moves past the end.
type View struct {
	selected, top int64 // call IDs
	userSelected  bool
	waterfall     timeline.Waterfall
	details       page.Page
}

// Tab implements view.View.
func (*View) Tab(*view.State) string { return "Calls" }

func filtered(s *view.State) []*watch.Call { return s.Filter.Calls(s.Timeline.Calls(), s.Snapshot.At) }

// indexOf returns the index of the call with that ID, or 0 if that call is not listed.
func indexOf(calls []*watch.Call, id int64) int {
	return max(0, slices.IndexFunc(calls, func(c *watch.Call) bool { return c.ID == id }))
}

// selectedIndex returns the index of the selected call among the listed calls, of which there must be some.
func (v *View) selectedIndex(calls []*watch.Call) int {
	if v.userSelected {
		return indexOf(calls, v.selected)
	}
	return len(calls) - 1
}

// selectedCall returns nil if no call is listed.
func (v *View) selectedCall(s *view.State) *watch.Call {
	calls := filtered(s)
	if len(calls) == 0 {
		return nil
	}
	return calls[v.selectedIndex(calls)]
}

// Move implements view.View.
func (v *View) Move(s *view.State, rows int) {
	if calls := filtered(s); len(calls) > 0 {
		i := max(0, v.selectedIndex(calls)+rows)
		v.selected = calls[min(i, len(calls)-1)].ID
		v.userSelected = i < len(calls)
	}
}

// Enter opens the selected call's request.
func (v *View) Enter(s *view.State) (view.Request, error) {
	if c := v.selectedCall(s); c != nil {
		return view.OpenCall{Call: c}, nil
	}
	return nil, errors.New("there is no call")
}

// Selection implements view.Selector.
func (v *View) Selection(s *view.State) view.Selection {
	call := v.selectedCall(s)
	if call == nil {
		return view.Selection{Pool: s.Timeline.Pool()}
	}
	selection := view.Selection{Pool: s.Snapshot.Pool(call.Pool), Call: call, Cancel: call.ID}
	for _, thread := range s.Snapshot.Threads() {
		if thread.Call == call.ID {
			selection.Thread = thread
			break
		}
	}
	return selection
}

// Draw implements view.View.
func (v *View) Draw(s *view.State, area canvas.Area) {
	const detailsHeight = 8
	calls := filtered(s)
	now := s.Snapshot.At
	var details canvas.Pane
	if area.Height >= 2*detailsHeight {
		details = area.CutBottom(detailsHeight).Pane("Call", false)
	}
	pane := area.Pane("Calls", true)
	pane.Note(s.FilterNote(len(calls), len(s.Timeline.Calls())))
	pane.Footer(timeline.WaterfallLegend(pane.Width - 2)...)
	area = pane.Area
	if len(calls) == 0 {
		area.Inset(1).Paragraph(text.Dim("No calls to show."))
		return
	}
	selected := v.selectedIndex(calls)
	v.selected = calls[selected].ID
	if details.Height > 0 {
		v.details.Begin(details.Width)
		detail.WriteCall(&v.details, calls[selected], now)
		v.details.Draw(details.Area)
	}

	titleLine := area.CutTop(1)
	top := canvas.ScrollTo(selected, indexOf(calls, v.top), area.Height, len(calls))
	v.top = calls[top].ID
	shown := calls[top:min(top+area.Height, len(calls))]
	area.Sub(0, 0, area.Width, len(shown)).OnClick(func(_, y int) {
		v.selected = shown[y].ID
		v.userSelected = true
	})

	var longest time.Duration
	for _, c := range shown {
		longest = max(longest, c.Span(now))
	}
	titles := callRow{
		id:      "CALL",
		caller:  text.Dim("CALLER"),
		target:  text.Dim("TO"),
		outcome: text.Dim("OUTCOME"),
		why:     text.Dim("WHY"),
	}
	v.waterfall.Fit(titles.draw(titleLine, false), longest)
	for y, c := range shown {
		row := callRow{
			id:      fmt.Sprint("#", c.ID),
			caller:  text.Plain(c.Caller),
			target:  text.Plain(c.Target),
			outcome: outcomeOf(c),
			why:     text.Dim(c.Why),
		}
		v.waterfall.Draw(row.draw(area.Row(y), c.ID == v.selected), c, now)
	}
}

// A callRow is the text in one line of the list of calls.
type callRow struct {
	id                           string
	caller, target, outcome, why canvas.Span
}

// draw returns the part of the line that is left for the waterfall.
func (r callRow) draw(line canvas.Area, selected bool) canvas.Area {
	width := line.Width
	text.DrawName(&line, len("#999999"), r.id, selected)
	line.CutLeft(min(width/7, 20)).Inset(1).PrintTail(r.caller)
	line.CutLeft(min(width/8, 16)).PrintTail(r.target)
	line.CutLeft(len(" short_circuited")).Print(1, r.outcome)
	line.CutLeft(1)
	const widthForWhy = 110
	if width < widthForWhy {
		return line
	}
	lane := line.CutLeft(line.Width / 2)
	line.Print(1, r.why)
	return lane
}

func outcomeOf(c *watch.Call) canvas.Span {
	switch state := filter.CallState(c); {
	case !c.Returned.Known, c.Outcome == watch.Success && c.Work == watch.WorkUnfinished:
		return text.Dim(state)
	case state == string(watch.Success):
		return canvas.Styled(theme.Good, state)
	case c.Outcome == watch.Timeout:
		return canvas.Styled(theme.Fallback, state)
	default:
		return canvas.Styled(theme.Problem, state)
	}
}
