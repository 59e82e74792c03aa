package ui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/pooltop/pooltop/ui/internal/canvas"
	"github.com/pooltop/pooltop/ui/internal/theme"
)

// A picker lists the entries, and tells the selected one's story.
type picker struct{ selected int }

func (m *model) pick() {
	m.view = &picker{selected: max(0, slices.IndexFunc(m.entries, func(e Entry) bool { return e.Name == m.entry.Name }))}
}

func (p *picker) actions(*model) []action {
	move := func(by int) func(*model) {
		return func(m *model) { p.selected = (p.selected + by + len(m.entries)) % len(m.entries) }
	}
	return []action{
		on("↓ j", "next", move(+1), "down", "j", "tab").hinted("↑↓", "select"),
		on("↑ k", "previous", move(-1), "up", "k", "shift+tab"),
		command("enter", "run it", func(m *model) tea.Cmd { return m.open(m.entries[p.selected]) }, "enter").hinted("enter", "run"),
		back("p"),
		quit(),
	}
}

func (p *picker) draw(m *model, area canvas.Area) {
	area.CutTop(1).Rule("Scenarios")
	nameWidth := 0
	for _, e := range m.entries {
		nameWidth = min(max(nameWidth, canvas.Width(canvas.Styled(theme.Plain, e.Name))), area.Width/2)
	}
	list := area.CutTop(min(len(m.entries), max(area.Height*2/3, 1)))
	first := max(0, p.selected+1-list.Height)
	for i, e := range m.entries[first : first+list.Height] {
		line, style := list.Row(i), theme.Plain
		marker, name := line.CutLeft(2), line.CutLeft(nameWidth)
		if first+i == p.selected {
			style = theme.Selected
			marker.Set(0, ">", theme.Key)
			name.Fill(" ", style)
		}
		name.Print(0, canvas.Styled(style, e.Name))
		line.Print(2, canvas.Styled(theme.Dim, e.About))
	}
	chosen := m.entries[p.selected]
	area.CutTop(1).Rule(chosen.Name)
	drawPair(readable(area), canvas.Styled(theme.Strong, chosen.About), canvas.Styled(theme.Plain, chosen.Story))
}
