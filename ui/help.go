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

type helpView struct{}

func (helpView) actions() []action { return []action{back("?", "enter"), quit()} }

func (helpView) draw(m *model, area canvas.Area) {
	section := func(title string) canvas.Area {
		area.CutTop(min(1, area.Height/roomyHeight))
		area.CutTop(1).Rule(title)
		return area.Inset(1).Sub(0, 0, readableWidth, area.Height)
	}
	area.CutTop(drawKeys(section("Keys"), mainView{}.actions()))
	area.CutTop(section("The timeline").Paragraph(canvas.Styled(theme.Plain, orphanMeaning)))
	area.CutTop(timeline.DrawLegend(area.Inset(1).Sub(0, 0, readableWidth, area.Height)))
	section(m.entry.Name).Paragraph(canvas.Styled(theme.Plain, cmp.Or(m.entry.Story, m.entry.About)))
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
