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
	"github.com/pooltop/pooltop/internal/tui/page"
	"github.com/pooltop/pooltop/internal/tui/filter"
	"github.com/pooltop/pooltop/internal/tui/theme"
	"github.com/pooltop/pooltop/internal/tui/timeline"
)

// The callsTab lists the recent calls, the latest last. It follows them until the user
// picks one, and again once they go past the end.
type callsTab struct {
	selected, top int64 // IDs
	picked        bool
	waterfall     timeline.Waterfall
	story         page.Page
}

func (*callsTab) hints(*model) []*action {
	return []*action{viewsKey, selectKey, enterKey, filterKey, pauseKey, cancelKey}
}

func (m *model) wantedCalls() []*watch.Call { return m.filter.Calls(m.timeline.Calls(), m.snapshot.At) }

func indexOf(calls []*watch.Call, id int64) int {
	return max(0, slices.IndexFunc(calls, func(c *watch.Call) bool { return c.ID == id }))
}

func (t *callsTab) move(m *model, rows int) {
	if calls := m.wantedCalls(); len(calls) > 0 {
		i := max(0, indexOf(calls, t.selected)+rows)
		t.selected, t.picked = calls[min(i, len(calls)-1)].ID, i < len(calls)
	}
}

func (t *callsTab) enter(m *model) error {
	c := m.timeline.Call(t.selected)
	if c == nil {
		return errors.New("there is no call")
	}
	m.overlay = &reader{write: func(m *model, p *page.Page) { writeCall(p, c, m.snapshot.At) }}
	return nil
}

func (t *callsTab) draw(m *model, area canvas.Area) {
	calls, now := m.wantedCalls(), m.snapshot.At
	m.drawTabs(area.CutTop(1), m.filterNote(len(calls), len(m.timeline.Calls())))
	if len(calls) == 0 {
		area.Inset(1).Paragraph(canvas.Styled(theme.Dim, "No calls to show."))
		return
	}
	selected := len(calls) - 1
	if t.picked {
		selected = indexOf(calls, t.selected)
	}
	if t.selected = calls[selected].ID; area.Height >= legendHeight {
		t.story.Begin(area.Width)
		writeCall(&t.story, calls[selected], now)
		t.story.Draw(area.CutBottom(7))
		area.CutBottom(1).Print(1, timeline.WaterfallLegend(area.Width-2)...)
	}
	titles := area.CutTop(1)
	top := max(0, min(max(indexOf(calls, t.top), selected-area.Height+1), selected, len(calls)-area.Height))
	shown := calls[top:min(top+area.Height, len(calls))]
	t.top = calls[top].ID
	m.onClick(area.Sub(0, 0, area.Width, len(shown)), func(_, y int) { t.selected, t.picked = shown[y].ID, true })

	var longest time.Duration
	for _, c := range shown {
		longest = max(longest, c.Span(now))
	}
	dim := func(text string) canvas.Span { return canvas.Styled(theme.Dim, text) }
	t.waterfall.Fit(drawCallColumns(titles, false, dim("CALL"), dim("CALLER"), dim("TO"), dim("OUTCOME"), dim("WHY")), longest)
	for y, c := range shown {
		lane := drawCallColumns(area.Row(y), c.ID == t.selected, plain(fmt.Sprint("#", c.ID)), plain(c.Caller), plain(c.Target), outcomeOf(c), dim(c.Why))
		t.waterfall.Draw(lane, c, now)
	}
}

// drawCallColumns returns the part of the line that is left for the waterfall.
func drawCallColumns(line canvas.Area, selected bool, id, caller, target, outcome, why canvas.Span) canvas.Area {
	width := line.Width
	drawName(&line, 7, id.Text, selected)
	line.CutLeft(min(width/7, 20)).Inset(1).PrintTail(caller)
	line.CutLeft(min(width/8, 16)).PrintTail(target)
	line.CutLeft(len(" short_circuited")).Print(1, outcome)
	line.CutLeft(1)
	if width < storyWidth {
		return line
	}
	lane := line.CutLeft(line.Width / 2)
	line.Print(1, why)
	return lane
}

func outcomeOf(c *watch.Call) canvas.Span {
	switch state := filter.CallState(c); {
	case !c.Returned.Known, c.Outcome == watch.Success && c.Work == watch.WorkUnfinished:
		return canvas.Styled(theme.Dim, state)
	case state == string(watch.Success):
		return canvas.Styled(theme.Good, state)
	case c.Outcome == watch.Timeout:
		return canvas.Styled(theme.Fallback, state)
	default:
		return canvas.Styled(theme.Problem, state)
	}
}

// writeCall tells a call's story in words.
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
		work = append(work, "queued "+between(c.At, c.Started), "ran "+between(c.Started.Value, c.Ended)+" on "+c.Worker.Name)
	} else if c.Work == watch.WorkUnfinished {
		work = append(work, "queued "+between(c.At, c.Started))
	}
	item(p, "Work", theme.Plain, strings.Join(work, ", "))
	if c.FallbackStarted.Known {
		item(p, "Fallback", theme.Fallback, fmt.Sprintf("ran %s on %s: %s", between(c.FallbackStarted.Value, c.FallbackEnded), c.FallbackWorker.Name, cmp.Or(c.Fallback, watch.Unfinished)))
	}
	if c.Orphaned.Known {
		item(p, "Orphaned", theme.Orphan, between(c.Orphaned.Value, c.Ended))
	}
}
