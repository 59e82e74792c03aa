package tui

import (
	"cmp"
	"errors"
	"slices"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/menu"
	"github.com/pooltop/pooltop/internal/tui/text"

	tea "github.com/charmbracelet/bubbletea"
)

// A chooser is an overlay in which the user searches a menu, and chooses one item.
type chooser struct {
	*menu.Menu
	choose func(m *model, index int) error
}

func (c chooser) actions() []*action {
	move := func(direction int) func(*model) { return func(*model) { c.Move(direction) } }
	return []*action{
		bind("↓", "go down", move(+1), "down", "tab").withHint("↑↓", "select"),
		bind("↑", "go up", move(-1), "up", "shift+tab"),
		bindChecked("enter", "run it", func(m *model) error {
			if i, found := c.Chosen(); found {
				return c.choose(m, i)
			}
			return errors.New("nothing matches")
		}).withHint("enter", "run"),
		back(),
	}
}

func (c chooser) typeKey(_ *model, pressed tea.KeyMsg) { c.Type(pressed) }

// A picker lists the entries in teaching order, and shows the selected entry's story.
type picker struct {
	chooser
	entries []Entry
}

func (m *model) pick() {
	byLesson := func(a, b Entry) int { return cmp.Compare(a.Lesson, b.Lesson) }
	entries := slices.SortedStableFunc(slices.Values(m.entries), byLesson)
	items := make([]menu.Item, len(entries))
	for i, e := range entries {
		items[i] = menu.Item{Name: e.Name, About: e.About, Story: e.Story}
	}
	current := slices.IndexFunc(entries, func(e Entry) bool { return e.Name == m.entry.Name })
	open := func(m *model, i int) error { return m.open(entries[i], m.clock) }
	m.overlay = picker{chooser{menu.New("Scenarios", items, current), open}, entries}
}

func (p picker) draw(_ *model, area canvas.Area) {
	const frameAndSearch, readableWidth = 3, 100
	p.Draw(area.CutTop(min(len(p.entries)+frameAndSearch, area.Height*3/4)))
	if i, found := p.Chosen(); found {
		chosen := p.entries[i]
		story := area.Pane(chosen.Name, false).Inset(1)
		story.Sub(0, 0, readableWidth, story.Height).Paragraph(text.Plain(cmp.Or(chosen.Story, chosen.About)))
	}
}
