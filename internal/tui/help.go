package tui

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/page"
	"github.com/pooltop/pooltop/internal/tui/text"
	"github.com/pooltop/pooltop/internal/tui/theme"
	"github.com/pooltop/pooltop/internal/tui/timeline"
	"github.com/pooltop/pooltop/internal/tui/view"
)

const orphanMeaning = "An orphan is a worker that is still busy for a caller that stopped waiting. " +
	"It holds its place in the pool, and nobody will read its result."

func (m *model) showHelp() { m.overlay = &pager{title: "Help", write: m.writeHelp} }

// writeHelp lists the keys that can act on this source, and explains the marks that this source has.
func (m *model) writeHelp(s *view.State, p *page.Page) {
	if story := cmp.Or(m.entry.Story, m.entry.About); story != "" {
		p.Paragraph(theme.Plain, story)
		p.Line()
	}
	p.Text(canvas.Styled(theme.Key, ": "), text.Plain("finds any action or setting by its name."))
	for _, group := range keyTable {
		actions := slices.DeleteFunc(slices.Clone(group.actions), func(a *action) bool { return !a.suits(m) })
		if len(actions) > 0 {
			p.Title(group.title)
			writeKeys(p, actions)
		}
	}
	p.Title("The timeline")
	p.Paragraph(theme.Plain, orphanMeaning)
	for _, line := range timeline.Legend(&s.Snapshot, p.Width()) {
		p.Line(line...)
	}
}

func writeKeys(p *page.Page, actions []*action) {
	const keyWidth, helpWidth = 6, 26
	for row := range slices.Chunk(actions, max(p.Width()/(keyWidth+helpWidth), 1)) {
		var line []canvas.Span
		for _, a := range row {
			line = append(line,
				canvas.Styled(theme.Key, fmt.Sprintf("%-*s", keyWidth, a.Help().Key)),
				text.Plain(fmt.Sprintf("%-*s", helpWidth, a.Help().Desc)),
			)
		}
		p.Line(line...)
	}
}
