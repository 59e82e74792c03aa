package tui

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/pooltop/pooltop/engine/watch"
)

// An editor lists every setting, and changes one at a time.
type editor struct {
	settings      []watch.Setting
	selected, top int
	// value is nil unless the selected setting is being changed.
	value   *field
	problem string
	// oldValues has the values from before this editor changed them.
	oldValues map[watch.Path]string
	// closeAfterChange leaves the editor after one change, so that the user sees the change's effect.
	closeAfterChange bool
}

// edit opens the editor on the first setting whose path begins with prefix.
func (m *model) edit(prefix watch.Path) (*editor, error) {
	controls, err := m.controls()
	if err != nil {
		return nil, err
	}
	e := &editor{settings: controls.Settings(), oldValues: map[watch.Path]string{}}
	if len(e.settings) == 0 {
		return nil, errors.New("this source has no settings")
	}
	hasPrefix := func(s watch.Setting) bool { return strings.HasPrefix(string(s.Path), string(prefix)) }
	e.selected = max(0, slices.IndexFunc(e.settings, hasPrefix))
	e.top = e.selected
	m.overlay = e
	return e, nil
}

func (m *model) editSelected() error {
	var path watch.Path
	if p := m.selectedPool(); p != nil && strings.Contains(p.Name, ".") {
		path = watch.Path(p.Name).Key("") // a loader or a command, which goes by its path
	} else if p != nil {
		path = watch.PoolSection.Entry(p.Name).Key("")
	}
	_, err := m.edit(path)
	return err
}

func (m *model) fixFirst() error {
	if len(m.snapshot.Findings) == 0 {
		return errors.New("nothing is wrong")
	}
	return m.fix(m.snapshot.Findings[0])
}

// fix opens the editor on the setting that a finding names, with the value that the finding suggests.
func (m *model) fix(f watch.Finding) error {
	if f.Setting == "" {
		return errors.New("no setting would cure this. " + strings.TrimSuffix(f.Fix, "."))
	}
	e, err := m.edit(f.Setting)
	if err == nil && e.current().Path == f.Setting {
		e.closeAfterChange = true
		e.begin(cmp.Or(f.Try, e.current().Value))
	}
	return err
}

func (e *editor) current() watch.Setting { return e.settings[e.selected] }

// begin starts to change the selected setting, with text as a suggestion.
func (e *editor) begin(text string) {
	e.value = new(newField(text))
	e.value.suggested = true
	e.problem = ""
}

// finish ends the change of the selected setting, whether or not it was applied.
func (e *editor) finish(m *model) {
	e.value = nil
	e.problem = ""
	if e.closeAfterChange {
		m.overlay = nil
	}
}

func (e *editor) actions() []*action {
	if e.value != nil {
		return []*action{
			bind("tab", "offer the next choice", func(*model) { e.cycle() }),
			bind("enter", "apply it", e.apply).withHint("enter", "apply"),
			bind("esc", "leave it as it is", e.finish).withHint("esc", "keep the old value"),
		}
	}
	move := func(by int) func(*model) { return func(*model) { e.move(by) } }
	undo := func(m *model) error {
		defer e.reread(m)
		return m.undo()
	}
	return []*action{
		bind("↓ j", "go down", move(+1), "down", "j").withHint("↑↓", "select"),
		bind("↑ k", "go up", move(-1), "up", "k"),
		bind("pgdn", "go down a page", move(+10), "pgdown"),
		bind("pgup", "go up a page", move(-10)),
		bind("tab", "go to the next entry", func(*model) { e.nextEntry(+1) }).withHint("tab", "next entry"),
		bind("S-tab", "go to the one before", func(*model) { e.nextEntry(-1) }, "shift+tab"),
		bind("enter", "change it", func(*model) { e.begin(e.current().Value) }).withHint("enter", "change"),
		bindChecked("u", "undo a setting", undo).withHint("u", "undo"),
		back("e"),
		quitKey,
	}
}

func (e *editor) move(by int) { e.selected = max(0, min(e.selected+by, len(e.settings)-1)) }

// entryOf returns the first two parts of a path, such as pools.query, and the rest.
func entryOf(path watch.Path) (entry, key string) {
	section, name, key := path.Split()
	if section == "" || key == "" {
		return "", string(path)
	}
	return string(section.Entry(name)), key
}

func (e *editor) startsEntry(i int) bool {
	if i == 0 {
		return true
	}
	this, _ := entryOf(e.settings[i].Path)
	before, _ := entryOf(e.settings[i-1].Path)
	return this != before
}

func (e *editor) nextEntry(direction int) {
	for {
		e.selected = (e.selected + direction + len(e.settings)) % len(e.settings)
		if e.startsEntry(e.selected) {
			break
		}
	}
	e.top = e.selected
}

// typeKey edits the value. A digit also begins a change, without enter.
func (e *editor) typeKey(_ *model, pressed tea.KeyMsg) {
	if e.value == nil && strings.Trim(pressed.String(), "0123456789") == "" {
		e.begin("")
	}
	if e.value != nil {
		e.problem = ""
		e.value.typeKey(pressed)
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

func (e *editor) cycle() {
	if choices := choicesOf(e.current()); choices != nil {
		e.begin(choices[(slices.Index(choices, e.value.text())+1)%len(choices)])
	}
}

func (e *editor) apply(m *model) {
	old := e.current()
	text := e.value.text()
	if text != old.Value {
		if err := m.set(watch.Change{Path: old.Path, Value: text}); err != nil {
			e.problem = messageOf(err)
			return
		}
		if _, changedBefore := e.oldValues[old.Path]; !changedBefore {
			e.oldValues[old.Path] = old.Value
		}
	}
	e.finish(m)
	e.reread(m)
}

// reread lists the settings again. The selection stays on its setting, though others may have come or gone.
func (e *editor) reread(m *model) {
	path := e.current().Path
	e.settings = m.playback.(watch.Controls).Settings()
	e.selected = max(0, slices.IndexFunc(e.settings, func(s watch.Setting) bool { return s.Path == path }))
}
