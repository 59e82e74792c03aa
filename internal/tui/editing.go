package tui

import (
	"cmp"
	"errors"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/editor"

	tea "github.com/charmbracelet/bubbletea"
)

// editing is the overlay that binds keys to an editor, and draws the editor beside the view.
type editing struct {
	*editor.Editor
	controls watch.Controls
	// closeAfterChange leaves the editor after one change, so that the user sees the change's effect.
	closeAfterChange bool
}

// edit opens the editor on the first setting whose path begins with prefix.
func (m *model) edit(prefix watch.Path) (*editing, error) {
	controls, err := m.controls()
	if err != nil {
		return nil, err
	}
	settings := controls.Settings()
	if len(settings) == 0 {
		return nil, errors.New("this source has no settings")
	}
	e := &editing{Editor: editor.New(settings, prefix), controls: controls}
	m.overlay = e
	return e, nil
}

func (m *model) editSelected() error {
	if controls, err := m.controls(); err == nil && m.selection().Pool != nil {
		if err := m.checkSettable(m.selection().Pool, controls.Settings()); err != nil {
			return err
		}
	}
	var path watch.Path
	if p := m.selection().Pool; p != nil && strings.Contains(p.Name, ".") {
		path = watch.Path(p.Name).Key("") // a loader or a command, which goes by its path
	} else if p != nil {
		path = watch.PoolSection.Entry(p.Name).Key("")
	}
	_, err := m.edit(path)
	return err
}

// editOne opens the editor to change one setting. If suggestion is empty, it suggests the present value.
func (m *model) editOne(path watch.Path, suggestion string) error {
	e, err := m.edit(path)
	if err == nil && e.Select(path) {
		e.closeAfterChange = true
		e.BeginChange(cmp.Or(suggestion, e.Current().Value))
	}
	return err
}

func (e *editing) actions() []*action {
	move := func(rows int) func(*model) { return func(*model) { e.Move(rows) } }
	change := bind("enter", "change it", func(*model) { e.BeginChange(e.Current().Value) }).withHint("enter", "change")
	switch e.Mode() {
	case editor.Changing:
		return []*action{
			bind("tab", "offer the next choice", func(*model) { e.OfferNextChoice() }),
			bind("enter", "apply it", e.apply).withHint("enter", "apply"),
			bind("esc", "leave it as it is", e.cancel).withHint("esc", "keep the old value"),
		}
	case editor.Searching:
		return []*action{
			bind("↓", "go down", move(+1), "down").withHint("↑↓", "select"),
			bind("↑", "go up", move(-1), "up"),
			change,
			bind("esc", "show all", func(*model) { e.ClearSearch() }).withHint("esc", "show all"),
		}
	default:
		return []*action{
			bind("↓ j", "go down", move(+1), "down", "j").withHint("↑↓", "select"),
			bind("↑ k", "go up", move(-1), "up", "k"),
			bind("pgdn", "go down a page", move(+10), "pgdown"),
			bind("pgup", "go up a page", move(-10)),
			bind("/", "search", func(*model) { e.BeginSearch() }).withHint("/", "search"),
			bind("tab", "go to the next entry", func(*model) { e.NextEntry(+1) }).withHint("tab", "next entry"),
			bind("S-tab", "go to the one before", func(*model) { e.NextEntry(-1) }, "shift+tab"),
			change,
			undoKey,
			back("e"),
			quitKey,
		}
	}
}

func (e *editing) typeKey(_ *model, pressed tea.KeyMsg) { e.Type(pressed) }

// changesFor returns the changes that a typed change stands for.
func (e *editing) changesFor(m *model, typed watch.Change) []watch.Change {
	if m.external() {
		return withRoomForCore(typed, e.controls.Settings())
	}
	return []watch.Change{typed}
}

func (e *editing) apply(m *model) {
	if typed, isNew := e.Typed(); isNew && m.mustAsk() {
		m.notifyFailure("change it", m.askBeforeSet(e.changesFor(m, typed), func(m *model) error {
			m.overlay = e
			e.apply(m)
			return nil
		}))
		return
	}
	e.Apply(func(change watch.Change) error {
		if err := m.set(e.changesFor(m, change)...); err != nil {
			return errors.New(messageOf(err))
		}
		return nil
	})
	e.Show(e.controls.Settings())
	if e.closeAfterChange && e.Mode() != editor.Changing {
		m.overlay = nil
	}
}

func (e *editing) cancel(m *model) {
	e.EndChange()
	if e.closeAfterChange {
		m.overlay = nil
	}
}

// draw puts the editor to the right of the view or, on a narrow screen, below the view.
func (e *editing) draw(m *model, area canvas.Area) {
	const editorWidth, minViewWidth, minEditorHeight = 46, 70, 8
	if e.Mode() == editor.Browsing {
		e.Show(e.controls.Settings()) // the scenario's own changes go on
	}
	var place canvas.Area
	if area.Width >= minViewWidth+editorWidth {
		place = area.CutRight(max(editorWidth, area.Width/3))
	} else {
		place = area.CutBottom(max(area.Height/2, minEditorHeight))
	}
	m.drawBehind(area)
	e.Draw(place)
}
