package tui

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/filter"
	"github.com/pooltop/pooltop/internal/tui/page"
	"github.com/pooltop/pooltop/internal/tui/theme"
	"github.com/pooltop/pooltop/internal/tui/timeline"
)

// The callsTab lists the recent calls, the latest last. Its selection follows the latest call until the user
// selects a call, and again once the user moves past the end.
type callsTab struct {
	selected, top int64 // call IDs
	userSelected  bool
	waterfall     timeline.Waterfall
	details       page.Page
}

func (*callsTab) hints(*model) []*action {
	return []*action{viewsKey, selectKey, enterKey, filterKey, pauseKey, cancelKey}
}

func (m *model) filteredCalls() []*watch.Call {
	return m.filter.Calls(m.timeline.Calls(), m.snapshot.At)
}

// indexOf returns the index of the call with that ID, or 0 if that call is not listed.
func indexOf(calls []*watch.Call, id int64) int {
	return max(0, slices.IndexFunc(calls, func(c *watch.Call) bool { return c.ID == id }))
}

func (t *callsTab) move(m *model, rows int) {
	if calls := m.filteredCalls(); len(calls) > 0 {
		i := max(0, indexOf(calls, t.selected)+rows)
		t.selected = calls[min(i, len(calls)-1)].ID
		t.userSelected = i < len(calls)
	}
}

func (t *callsTab) enter(m *model) error {
	c := m.timeline.Call(t.selected)
	if c == nil {
		return errors.New("there is no call")
	}
	m.overlay = &pager{write: func(m *model, p *page.Page) { writeCall(p, c, m.snapshot.At) }}
	return nil
}

func (t *callsTab) draw(m *model, area canvas.Area) {
	const detailsHeight = 7
	calls := m.filteredCalls()
	now := m.snapshot.At
	m.drawTabs(area.CutTop(1), m.filterNote(len(calls), len(m.timeline.Calls())))
	if len(calls) == 0 {
		area.Inset(1).Paragraph(dim("No calls to show."))
		return
	}
	selected := len(calls) - 1
	if t.userSelected {
		selected = indexOf(calls, t.selected)
	}
	t.selected = calls[selected].ID
	if area.Height >= legendHeight {
		t.details.Begin(area.Width)
		writeCall(&t.details, calls[selected], now)
		t.details.Draw(area.CutBottom(detailsHeight))
		area.CutBottom(1).Print(1, timeline.WaterfallLegend(area.Width-2)...)
	}

	titleLine := area.CutTop(1)
	top := canvas.ScrollTo(selected, indexOf(calls, t.top), area.Height, len(calls))
	t.top = calls[top].ID
	shown := calls[top:min(top+area.Height, len(calls))]
	m.onClick(area.Sub(0, 0, area.Width, len(shown)), func(_, y int) {
		t.selected = shown[y].ID
		t.userSelected = true
	})

	var longest time.Duration
	for _, c := range shown {
		longest = max(longest, c.Span(now))
	}
	titles := callRow{id: "CALL", caller: dim("CALLER"), target: dim("TO"), outcome: dim("OUTCOME"), why: dim("WHY")}
	t.waterfall.Fit(titles.draw(titleLine, false), longest)
	for y, c := range shown {
		row := callRow{
			id:      fmt.Sprint("#", c.ID),
			caller:  plain(c.Caller),
			target:  plain(c.Target),
			outcome: outcomeOf(c),
			why:     dim(c.Why),
		}
		t.waterfall.Draw(row.draw(area.Row(y), c.ID == t.selected), c, now)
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
	drawName(&line, len("#999999"), r.id, selected)
	line.CutLeft(min(width/7, 20)).Inset(1).PrintTail(r.caller)
	line.CutLeft(min(width/8, 16)).PrintTail(r.target)
	line.CutLeft(len(" short_circuited")).Print(1, r.outcome)
	line.CutLeft(1)
	if width < storyWidth {
		return line
	}
	lane := line.CutLeft(line.Width / 2)
	line.Print(1, r.why)
	return lane
}

func outcomeOf(c *watch.Call) canvas.Span {
	switch state := filter.CallState(c); {
	case !c.Returned.Known, c.Outcome == watch.Success && c.Work == watch.WorkUnfinished:
		return dim(state)
	case state == string(watch.Success):
		return canvas.Styled(theme.Good, state)
	case c.Outcome == watch.Timeout:
		return canvas.Styled(theme.Fallback, state)
	default:
		return canvas.Styled(theme.Problem, state)
	}
}

// writeCall describes a call in words: its caller's wait, its work, and any fallback and orphaned time.
func writeCall(p *page.Page, c *watch.Call, now time.Duration) {
	between := func(from time.Duration, to watch.Maybe[time.Duration]) string {
		if !to.Known {
			return watch.Brief(now-from) + " so far"
		}
		return watch.Brief(to.Value - from)
	}
	p.Title(fmt.Sprintf("#%d, %s %s at %s", c.ID, c.Step, c.Target, stamp(c.At)))
	caller := fmt.Sprintf("%s waited %s", cmp.Or(c.Caller, "It"), between(c.At, c.Returned))
	switch {
	case c.Outcome == watch.Success && filter.CallState(c) != string(watch.Success):
		caller += ", and went on without the result"
	case c.Returned.Known:
		caller += ": " + string(c.Outcome)
	}
	item(p, "Caller", theme.Plain, caller)
	item(p, "Why", theme.Strong, c.Why)
	work := []string{cmp.Or(string(c.Work), "never admitted")}
	if c.Started.Known {
		work = append(work, "queued "+between(c.At, c.Started))
		work = append(work, "ran "+between(c.Started.Value, c.Ended)+" on "+c.Worker.Name)
	} else if c.Work == watch.WorkUnfinished {
		work = append(work, "queued "+between(c.At, c.Started))
	}
	item(p, "Work", theme.Plain, strings.Join(work, ", "))
	if c.FallbackStarted.Known {
		took := between(c.FallbackStarted.Value, c.FallbackEnded)
		outcome := cmp.Or(c.Fallback, watch.Unfinished)
		item(p, "Fallback", theme.Fallback, fmt.Sprintf("ran %s on %s: %s", took, c.FallbackWorker.Name, outcome))
	}
	if c.Orphaned.Known {
		item(p, "Orphaned", theme.Orphan, between(c.Orphaned.Value, c.Ended))
	}
}
