package tui

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/filter"
)

// A picker lists the entries that match what is typed, and shows the selected entry's story.
type picker struct {
	search   field
	matches  []Entry
	selected int
}

func (m *model) pick() {
	m.overlay = &picker{
		search:   newField(""),
		matches:  m.entries,
		selected: max(0, slices.IndexFunc(m.entries, func(e Entry) bool { return e.Name == m.entry.Name })),
	}
}

func (p *picker) actions() []*action {
	move := func(by int) func(*model) {
		return func(*model) { p.selected = (p.selected + by + len(p.matches)) % max(len(p.matches), 1) }
	}
	return []*action{
		bind("↓", "go down", move(+1), "down", "tab").withHint("↑↓", "select"),
		bind("↑", "go up", move(-1), "up", "shift+tab"),
		bindChecked("enter", "run it", func(m *model) error {
			if len(p.matches) == 0 {
				return errors.New("nothing matches")
			}
			return m.open(p.matches[p.selected], m.clock)
		}).withHint("enter", "run"),
		back(),
	}
}

// typeKey edits the search. The entries whose names match come before the entries that only mention the text.
func (p *picker) typeKey(m *model, pressed tea.KeyMsg) {
	p.search.typeKey(pressed)
	wanted := filter.Filter{Text: strings.TrimPrefix(p.search.text(), "/")}
	var byName, byStory []Entry
	for _, e := range m.entries {
		if wanted.Matches(false, e.Name) {
			byName = append(byName, e)
		} else if wanted.Matches(false, e.About, e.Story) {
			byStory = append(byStory, e)
		}
	}
	p.matches = slices.Concat(byName, byStory)
	p.selected = 0
}

func (p *picker) draw(m *model, area canvas.Area) {
	area.CutTop(1).Rule(fmt.Sprintf("Scenarios, %d of %d", len(p.matches), len(m.entries)))
	line := area.CutTop(1)
	p.search.draw(line, line.Print(2, dim("Type to search: ")))
	nameWidth := 0
	for _, e := range m.entries {
		nameWidth = min(max(nameWidth, canvas.Width(plain(e.Name))), area.Width/2)
	}
	list := area.CutTop(min(len(m.entries), max(area.Height*3/5, 1)))
	first := max(0, p.selected+1-list.Height)
	shown := p.matches[min(first, len(p.matches)):min(first+list.Height, len(p.matches))]
	m.onClick(list.Sub(0, 0, list.Width, len(shown)), func(_, y int) { p.selected = first + y })
	for i, e := range shown {
		line := list.Row(i)
		drawName(&line, nameWidth, e.Name, first+i == p.selected)
		line.Print(2, dim(e.About))
	}
	if len(p.matches) > 0 {
		const readableWidth = 100
		chosen := p.matches[p.selected]
		area.CutTop(1).Rule(chosen.Name)
		area.Inset(1).Sub(0, 0, readableWidth, area.Height).Paragraph(plain(cmp.Or(chosen.Story, chosen.About)))
	}
}
