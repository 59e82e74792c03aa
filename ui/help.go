package ui

import (
	"cmp"

	"github.com/pooltop/pooltop/ui/internal/canvas"
	"github.com/pooltop/pooltop/ui/internal/theme"
	"github.com/pooltop/pooltop/ui/internal/timeline"
)

const (
	readableWidth = 100
	orphanMeaning = "An orphan is a worker that is still busy for a caller that stopped waiting. " +
		"It holds its place in the pool, and nobody will read its result."
)

// A helpView scrolls by whole sections.
type helpView struct{ first int }

var helpSections = []func(*model, *canvas.Area){
	func(m *model, area *canvas.Area) { area.CutTop(drawKeys(section(area, "Keys"), mainView{}.actions(m))) },
	func(_ *model, area *canvas.Area) {
		area.CutTop(section(area, "The timeline").Paragraph(canvas.Styled(theme.Plain, orphanMeaning)))
		area.CutTop(timeline.DrawLegend(readable(*area)))
	},
	func(m *model, area *canvas.Area) {
		section(area, m.entry.Name).Paragraph(canvas.Styled(theme.Plain, cmp.Or(m.entry.Story, m.entry.About)))
	},
}

func (h *helpView) actions(*model) []action {
	scroll := func(by int) func(*model) {
		return func(*model) { h.first = max(0, min(h.first+by, len(helpSections)-1)) }
	}
	return []action{
		on("↓ j", "scroll down", scroll(+1), "down", "j", "pgdown").hinted("↑↓", "scroll"),
		on("↑ k", "scroll up", scroll(-1), "up", "k", "pgup"),
		back("?", "enter"),
		quit(),
	}
}

func (h *helpView) draw(m *model, area canvas.Area) {
	for _, draw := range helpSections[h.first:] {
		draw(m, &area)
	}
}

// section takes a title off the top of area, and returns the room for its text.
func section(area *canvas.Area, title string) canvas.Area {
	area.CutTop(min(1, area.Height/roomyHeight))
	area.CutTop(1).Rule(title)
	return readable(*area)
}

func readable(area canvas.Area) canvas.Area {
	return area.Inset(1).Sub(0, 0, readableWidth, area.Height)
}

// drawKeys fills columns from the top down, and returns how many rows it took.
func drawKeys(area canvas.Area, actions []action) int {
	const keyWidth, columnWidth = 6, 26
	columns := max(area.Width/columnWidth, 1)
	rows := (len(actions) + columns - 1) / columns
	for i, a := range actions {
		cell := area.Sub(i/rows*columnWidth, i%rows, columnWidth, 1)
		cell.Print(0, canvas.Styled(theme.Key, a.Help().Key))
		cell.Print(keyWidth, canvas.Styled(theme.Plain, a.Help().Desc))
	}
	return rows
}
