package tui

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// An editor lists every setting, and changes one at a time.
type editor struct {
	settings      []watch.Setting
	selected, top int
	// value is nil unless the selected one is being changed.
	value   *field
	problem string
	// was has the values from before this editor changed them, by path.
	was map[watch.Path]string
	// once leaves the editor after one change, to show what it did.
	once bool
}

// edit opens the editor on the first setting whose path begins so.
func (m *model) edit(path watch.Path) (*editor, error) {
	controls, err := m.controls()
	if err != nil {
		return nil, err
	}
	e := &editor{settings: controls.Settings(), was: map[watch.Path]string{}}
	if len(e.settings) == 0 {
		return nil, errors.New("this source has no settings")
	}
	e.selected = max(0, slices.IndexFunc(e.settings, func(s watch.Setting) bool { return strings.HasPrefix(string(s.Path), string(path)) }))
	e.top, m.overlay = e.selected, e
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
		return errors.New("nothing is")
	}
	return m.fix(m.snapshot.Findings[0])
}

func (m *model) fix(f watch.Finding) error {
	if f.Setting == "" {
		return errors.New("no setting would cure this. " + strings.TrimSuffix(f.Fix, "."))
	}
	e, err := m.edit(f.Setting)
	if err == nil && e.current().Path == f.Setting {
		e.once = true
		e.begin(cmp.Or(f.Try, e.current().Value))
	}
	return err
}

func (e *editor) current() watch.Setting { return e.settings[e.selected] }

func (e *editor) begin(text string) {
	e.value, e.problem = new(newField(text)), ""
	e.value.offered = true
}

func (e *editor) actions() []*action {
	if e.value != nil {
		return []*action{
			on("tab", "offer the next choice", func(*model) { e.cycle() }),
			on("enter", "apply it", e.apply).hinted("enter", "apply"),
			on("esc", "leave it as it is", func(m *model) {
				if e.value, e.problem = nil, ""; e.once {
					m.overlay = nil
				}
			}).hinted("esc", "keep the old value"),
		}
	}
	move := func(by int) func(*model) { return func(*model) { e.move(by) } }
	return []*action{
		on("↓ j", "go down", move(+1), "down", "j").hinted("↑↓", "select"), on("↑ k", "go up", move(-1), "up", "k"),
		on("pgdn", "go down a page", move(+10), "pgdown"), on("pgup", "go up a page", move(-10)),
		on("tab", "go to the next entry", func(*model) { e.nextEntry(+1) }).hinted("tab", "next entry"),
		on("S-tab", "go to the one before", func(*model) { e.nextEntry(-1) }, "shift+tab"),
		on("enter", "change it", func(*model) { e.begin(e.current().Value) }).hinted("enter", "change"),
		try("u", "undo a setting", func(m *model) error { defer e.reread(m); return m.undo() }).hinted("u", "undo"),
		back("e"), quitKey,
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
	for found := false; !found; found = e.startsEntry(e.selected) {
		e.selected = (e.selected + direction + len(e.settings)) % len(e.settings)
	}
	e.top = e.selected
}

// typed lets a number begin a change without enter.
func (e *editor) typed(_ *model, pressed tea.KeyMsg) {
	if e.value == nil && strings.Trim(pressed.String(), "0123456789") == "" {
		e.begin("")
	}
	if e.value != nil {
		e.problem = ""
		e.value.typed(pressed)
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
	old, text := e.current(), e.value.text()
	if text != old.Value {
		if err := m.set(watch.Change{Path: old.Path, Value: text}); err != nil {
			e.problem = messageOf(err)
			return
		}
		if _, changedBefore := e.was[old.Path]; !changedBefore {
			e.was[old.Path] = old.Value
		}
	}
	if e.value = nil; e.once {
		m.overlay = nil
	}
	e.reread(m)
}

// reread keeps the selection on its setting, though a change can add and remove others.
func (e *editor) reread(m *model) {
	path := e.current().Path
	e.settings = m.playback.(watch.Controls).Settings()
	e.selected = max(0, slices.IndexFunc(e.settings, func(s watch.Setting) bool { return s.Path == path }))
}

func (e *editor) draw(m *model, area canvas.Area) {
	if e.value == nil {
		e.reread(m) // the scenario's own changes go on
	}
	if area.Height >= eventsHeight {
		m.drawTop(&area, area.Height/4)
	}
	area.CutTop(1).Rule("Settings")
	e.drawAdvice(area.CutBottom(min(3, area.Height/3)))
	e.top = max(0, min(max(e.top, e.selected-area.Height+1), e.selected, len(e.settings)-area.Height))
	shown := min(area.Height, len(e.settings)-e.top)
	if e.value == nil {
		m.onClick(area.Sub(0, 0, area.Width, shown), func(_, y int) { e.selected = e.top + y })
	}
	for y := range shown {
		e.drawRow(area.Row(y), e.top+y)
	}
}

func (e *editor) drawRow(line canvas.Area, i int) {
	s := e.settings[i]
	entry, key := entryOf(s.Path)
	if place := line.CutLeft(min(line.Width/4, 24)); e.startsEntry(i) || i == e.top {
		place.Inset(1).PrintTail(canvas.Styled(theme.Strong, entry))
	}
	drawName(&line, min(line.Width/3, len("await_termination")), key, i == e.selected)
	arrow := canvas.Styled(theme.Dim, " → ")
	switch old, changed := e.was[s.Path]; {
	case i == e.selected && e.value != nil:
		e.value.draw(line, line.Sub(0, 0, line.Width/2, 1).Print(2, canvas.Styled(theme.Dim, s.Value), arrow))
	case changed && old != s.Value:
		line.Print(2, canvas.Styled(theme.Dim, old), arrow, canvas.Styled(theme.Good, s.Value))
	case s.Default:
		line.Print(2, canvas.Styled(theme.Dim, strings.TrimSpace(s.Value+" (default)")))
	default:
		line.Print(2, plain(s.Value))
	}
}

func (e *editor) drawAdvice(area canvas.Area) {
	s := e.current()
	area.CutTop(1).Rule(string(s.Path))
	switch choices := choicesOf(s); {
	case e.problem != "":
		area.Inset(1).Paragraph(canvas.Styled(theme.Problem, "Refused: "+e.problem))
	case choices != nil:
		area.Inset(1).Paragraph(plain(s.Help), canvas.Styled(theme.Dim, "Tab offers "+strings.Join(choices, ", ")+"."))
	default:
		area.Inset(1).Paragraph(plain(s.Help))
	}
}
