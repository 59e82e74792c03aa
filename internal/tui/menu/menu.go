// Package menu is a list that the user searches by typing, for the palette and the picker of scenarios.
package menu

import (
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/sahilm/fuzzy"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/field"
	"github.com/pooltop/pooltop/internal/tui/text"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// An Item is one choice.
type Item struct {
	// Name matches a search whose letters it has in order.
	Name string
	// Tag is a short note after the name, such as a key or a value.
	Tag string
	// About is one line on the item, and Story is a paragraph. They match a search that they contain.
	About, Story string
}

// A Menu is some items, a search and a selection.
type Menu struct {
	title         string
	items         []Item
	search        field.Field
	matches       []int // indexes of items, the best first
	selected, top int
}

// New returns a menu of all the items, with one of them selected.
func New(title string, items []Item, selected int) *Menu {
	return &Menu{title: title, items: items, search: field.New(""), matches: Search(items, ""), selected: selected}
}

// Search returns the indexes of the items that match a query, best first: the names that contain every word of the
// query, then the names that have its letters in order, and then the items that only mention the query.
func Search(items []Item, query string) (matches []int) {
	words := strings.Fields(strings.ToLower(query))
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = item.Name
	}
	listed := make([]bool, len(items))
	list := func(i int) {
		if !listed[i] {
			listed[i] = true
			matches = append(matches, i)
		}
	}
	for i, name := range names {
		if containsAll(name, words) {
			list(i)
		}
	}
	for _, match := range fuzzy.Find(strings.Join(words, ""), names) {
		list(match.Index)
	}
	for i, item := range items {
		if containsAll(item.About+" "+item.Story, words) {
			list(i)
		}
	}
	return matches
}

func containsAll(phrase string, words []string) bool {
	phrase = strings.ToLower(phrase)
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(phrase, word) })
}

// Type edits the search, and selects the best match.
func (m *Menu) Type(pressed tea.KeyMsg) {
	m.search.Type(pressed)
	m.matches = Search(m.items, strings.TrimPrefix(m.search.Text(), "/"))
	m.selected = 0
}

// Move moves the selection one row down for +1, or up for -1, and goes round at the ends.
func (m *Menu) Move(direction int) {
	m.selected = (m.selected + direction + len(m.matches)) % max(len(m.matches), 1)
}

// Chosen returns the index of the selected item. found is false if nothing matches the search.
func (m *Menu) Chosen() (index int, found bool) {
	if len(m.matches) == 0 {
		return 0, false
	}
	return m.matches[m.selected], true
}

// Draw fills an area with a pane that has the search and the matches.
func (m *Menu) Draw(area canvas.Area) {
	pane := area.Pane(m.title, true)
	pane.Note(text.Dim(fmt.Sprintf("%d of %d", len(m.matches), len(m.items))))
	line := pane.CutTop(1)
	m.search.Draw(line, line.Print(2, text.Dim("Type to search: ")))
	nameWidth, tagWidth := 0, 0
	for _, item := range m.items {
		nameWidth = min(max(nameWidth, canvas.Width(text.Plain(item.Name))), pane.Width/2)
		tagWidth = min(max(tagWidth, canvas.Width(text.Plain(item.Tag))), pane.Width/8)
	}
	m.top = canvas.ScrollTo(m.selected, m.top, pane.Height, len(m.matches))
	shown := m.matches[min(m.top, len(m.matches)):min(m.top+pane.Height, len(m.matches))]
	pane.Sub(0, 0, pane.Width, len(shown)).OnClick(func(_, y int) { m.selected = m.top + y })
	for y, i := range shown {
		row := pane.Row(y)
		text.DrawName(&row, nameWidth, m.items[i].Name, m.top+y == m.selected)
		if tagWidth > 0 {
			row.CutLeft(tagWidth+2).Print(2, canvas.Styled(theme.Key, m.items[i].Tag))
		}
		row.Print(2, text.Dim(m.items[i].About))
	}
}
