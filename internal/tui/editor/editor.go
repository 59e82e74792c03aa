// Package editor is the list of a source's settings, in which the user searches for a setting and types its new
// value. An [Editor] changes nothing itself: [Editor.Apply] is given the function that does.
package editor

import (
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/field"
	"github.com/pooltop/pooltop/internal/tui/menu"

	tea "github.com/charmbracelet/bubbletea"
)

// A Mode says what the user's keys go to.
type Mode int

// The modes.
const (
	Browsing Mode = iota
	Searching
	Changing
)

// An Editor lists settings, and changes one at a time.
type Editor struct {
	all []watch.Setting
	// listed are the settings that match the search.
	listed   []watch.Setting
	selected int
	top      int // the first line shown

	mode          Mode
	search, value field.Field
	problem       string
	// oldValues has the values from before this editor changed them.
	oldValues map[watch.Path]string
}

// New returns an editor in which the first setting whose path begins with prefix is selected.
func New(settings []watch.Setting, prefix watch.Path) *Editor {
	e := &Editor{all: settings, listed: settings, search: field.New(""), oldValues: map[watch.Path]string{}}
	hasPrefix := func(s watch.Setting) bool { return strings.HasPrefix(string(s.Path), string(prefix)) }
	e.selected = max(0, slices.IndexFunc(settings, hasPrefix))
	e.top = -1
	return e
}

// Mode returns what the user is doing.
func (e *Editor) Mode() Mode { return e.mode }

// Current returns the selected setting, which is empty if no setting matches the search.
func (e *Editor) Current() watch.Setting {
	if len(e.listed) == 0 {
		return watch.Setting{}
	}
	return e.listed[e.selected]
}

// Select selects the setting with that path, and reports whether that setting is listed.
func (e *Editor) Select(path watch.Path) bool {
	i := slices.IndexFunc(e.listed, func(s watch.Setting) bool { return s.Path == path })
	e.selected = max(i, 0)
	return i >= 0
}

// Show lists the settings anew. The selection stays on its setting, though others may have come or gone.
// If that setting has gone, so has any change to it that was being typed.
func (e *Editor) Show(settings []watch.Setting) {
	selected := e.Current().Path
	e.all = settings
	e.list()
	if isListed := e.Select(selected); !isListed && e.mode == Changing {
		e.EndChange()
	}
}

func (e *Editor) list() {
	e.listed = e.all
	if e.search.Text() == "" {
		return
	}
	items := make([]menu.Item, len(e.all))
	for i, s := range e.all {
		items[i] = menu.Item{Name: string(s.Path), About: s.Help}
	}
	e.listed = nil
	for _, i := range menu.Search(items, e.search.Text()) {
		e.listed = append(e.listed, e.all[i])
	}
}

// Move moves the selection down by a number of rows, or up if the number is negative.
func (e *Editor) Move(rows int) { e.selected = max(0, min(e.selected+rows, len(e.listed)-1)) }

// NextEntry selects the nearest setting that begins an entry: below the selection for +1, or above it for -1.
func (e *Editor) NextEntry(direction int) {
	for range e.listed {
		e.selected = (e.selected + direction + len(e.listed)) % len(e.listed)
		if e.startsEntry(e.selected) {
			break
		}
	}
	e.top = -1
}

// entryOf returns the first two parts of a path, such as pools.query, and the rest.
func entryOf(path watch.Path) (entry, key string) {
	section, name, key := path.Split()
	if section == "" || key == "" {
		return "", string(path)
	}
	return string(section.Entry(name)), key
}

func (e *Editor) startsEntry(i int) bool {
	if i == 0 {
		return true
	}
	this, _ := entryOf(e.listed[i].Path)
	before, _ := entryOf(e.listed[i-1].Path)
	return this != before
}

// BeginSearch sends the keys to the search.
func (e *Editor) BeginSearch() { e.mode = Searching }

// ClearSearch lists every setting again.
func (e *Editor) ClearSearch() {
	e.search = field.New("")
	e.mode = Browsing
	e.Show(e.all)
}

// BeginChange starts to change the selected setting, with a suggested value.
func (e *Editor) BeginChange(suggestion string) {
	if len(e.listed) > 0 {
		e.value = field.Suggest(suggestion)
		e.mode = Changing
		e.problem = ""
	}
}

// EndChange leaves the selected setting as it is.
func (e *Editor) EndChange() {
	e.mode = Browsing
	e.problem = ""
}

// Type edits the search or the value. While the user is browsing, a digit begins a change.
func (e *Editor) Type(pressed tea.KeyMsg) {
	if e.mode == Browsing && strings.Trim(pressed.String(), "0123456789") == "" {
		e.BeginChange("")
	}
	switch e.mode {
	case Searching:
		e.search.Type(pressed)
		e.list()
		e.selected = 0
	case Changing:
		e.problem = ""
		e.value.Type(pressed)
	case Browsing:
	}
}

func choicesOf(s watch.Setting) []string {
	if s.Type == "flag" {
		return []string{"true", "false"}
	}
	if choices := strings.Split(s.Type, "|"); len(choices) > 1 {
		return choices
	}
	return nil
}

// OfferNextChoice suggests the next value of a setting that has only a few.
func (e *Editor) OfferNextChoice() {
	if choices := choicesOf(e.Current()); choices != nil {
		e.BeginChange(choices[(slices.Index(choices, e.value.Text())+1)%len(choices)])
	}
}

// Typed returns the change that the user has typed, and whether its value is a new one.
func (e *Editor) Typed() (_ watch.Change, isNew bool) {
	old := e.Current()
	return watch.Change{Path: old.Path, Value: e.value.Text()}, e.value.Text() != old.Value
}

// Apply passes the typed value to set, if it is a new value. If set refuses, the editor shows why, and the user
// goes on changing the value.
func (e *Editor) Apply(set func(watch.Change) error) {
	old := e.Current()
	if typed, isNew := e.Typed(); isNew {
		if err := set(typed); err != nil {
			e.problem = err.Error()
			return
		}
		if _, changedBefore := e.oldValues[old.Path]; !changedBefore {
			e.oldValues[old.Path] = old.Value
		}
	}
	e.EndChange()
}
