package tui

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/page"
	"github.com/pooltop/pooltop/internal/tui/theme"
	"github.com/pooltop/pooltop/internal/tui/timeline"
)

const orphanMeaning = "An orphan is a worker that is still busy for a caller that stopped waiting. " +
	"It holds its place in the pool, and nobody will read its result."

func writeHelp(m *model, p *page.Page) {
	p.Title(m.entry.Name)
	p.Paragraph(theme.Plain, cmp.Or(m.entry.Story, m.entry.About))
	p.Title("The timeline")
	p.Paragraph(theme.Plain, orphanMeaning)
	for _, line := range timeline.Legend(&m.snapshot, p.Width()) {
		p.Line(line...)
	}
	const columnWidth = 26
	for _, group := range keyTable {
		p.Title(group.title)
		for row := range slices.Chunk(group.actions, max(p.Width()/columnWidth, 1)) {
			var line []canvas.Span
			for _, a := range row {
				line = append(line,
					canvas.Styled(theme.Key, fmt.Sprintf("%-6s", a.Help().Key)),
					plain(fmt.Sprintf("%-20s", a.Help().Desc)),
				)
			}
			p.Line(line...)
		}
	}
}

func (m *model) showHelp() { m.overlay = &pager{write: writeHelp} }
