package tui

import (
	"strings"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

func (e *editor) draw(m *model, area canvas.Area) {
	if e.value == nil {
		e.reread(m) // the scenario's own changes go on
	}
	if area.Height >= eventsHeight {
		m.drawTop(&area, area.Height/4)
	}
	area.CutTop(1).Rule("Settings")
	e.drawAdvice(area.CutBottom(min(3, area.Height/3)))
	e.top = canvas.ScrollTo(e.selected, e.top, area.Height, len(e.settings))
	shown := min(area.Height, len(e.settings)-e.top)
	if e.value == nil {
		m.onClick(area.Sub(0, 0, area.Width, shown), func(_, y int) { e.selected = e.top + y })
	}
	for y := range shown {
		e.drawRow(area.Row(y), e.top+y)
	}
}

func (e *editor) drawRow(line canvas.Area, i int) {
	s := e.settings[i]
	entry, key := entryOf(s.Path)
	entryColumn := line.CutLeft(min(line.Width/4, 24))
	if e.startsEntry(i) || i == e.top {
		entryColumn.Inset(1).PrintTail(canvas.Styled(theme.Strong, entry))
	}
	drawName(&line, min(line.Width/3, len("await_termination")), key, i == e.selected)
	arrow := dim(" → ")
	switch old, changed := e.oldValues[s.Path]; {
	case i == e.selected && e.value != nil:
		x := line.Sub(0, 0, line.Width/2, 1).Print(2, dim(s.Value), arrow)
		e.value.draw(line, x)
	case changed && old != s.Value:
		line.Print(2, dim(old), arrow, canvas.Styled(theme.Good, s.Value))
	case s.Default:
		line.Print(2, dim(strings.TrimSpace(s.Value+" (default)")))
	default:
		line.Print(2, plain(s.Value))
	}
}

func (e *editor) drawAdvice(area canvas.Area) {
	s := e.current()
	area.CutTop(1).Rule(string(s.Path))
	switch choices := choicesOf(s); {
	case e.problem != "":
		area.Inset(1).Paragraph(canvas.Styled(theme.Problem, "Refused: "+e.problem))
	case choices != nil:
		area.Inset(1).Paragraph(plain(s.Help), dim("Tab offers "+strings.Join(choices, ", ")+"."))
	default:
		area.Inset(1).Paragraph(plain(s.Help))
	}
}
