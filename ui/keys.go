package ui

import (
	"math"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
)

// An action is a key, what it does, and how it is described. Key handling, the
// key bar and the help all read the same actions, so they cannot disagree.
type action struct {
	key.Binding
	// hint is its entry in the key bar, if it has one.
	hint hint
	do   func(*model) tea.Cmd
}

type hint struct{ keys, word string }

func on(label, help string, do func(*model), keys ...string) action {
	return command(label, help, func(m *model) tea.Cmd { do(m); return nil }, keys...)
}

func command(label, help string, do func(*model) tea.Cmd, keys ...string) action {
	return action{Binding: key.NewBinding(key.WithKeys(keys...), key.WithHelp(label, help)), do: do}
}

func (a action) hinted(keys, word string) action {
	a.hint = hint{keys, word}
	return a
}

func quit() action {
	return command("q", "quit", func(*model) tea.Cmd { return tea.Quit }, "q", "ctrl+c").hinted("q", "quit")
}

func back(keys ...string) action {
	return on("esc", "go back", func(m *model) { m.view = mainView{} }, append(keys, "esc")...).hinted("esc", "back")
}

func (mainView) actions(current *model) []action {
	move := func(rows int) func(*model) { return func(m *model) { m.move(rows) } }
	page := func(direction int) func(*model) { return func(m *model) { m.move(direction * m.timeline.Page()) } }
	resize := func(by int) func(*model) { return func(m *model) { m.resize(by) } }
	cancel := on("c", "cancel its work", (*model).cancel, "c")
	if len(current.snapshot.ProcessPools) > 0 {
		cancel = cancel.hinted("c", "cancel")
	}
	return []action{
		on("]", "grow selected pool", resize(+1), "]").hinted("[ ]", "resize pool"),
		on("[", "shrink it", resize(-1), "["),
		on("}", "grow it by 10", resize(+10), "}"),
		on("{", "shrink it by 10", resize(-10), "{"),
		on("↓ j", "next row", move(+1), "down", "j").hinted("↑↓", "select"),
		on("↑ k", "previous row", move(-1), "up", "k"),
		on("pgdn", "next page", page(+1), "pgdown"),
		on("pgup", "previous page", page(-1), "pgup"),
		on("G", "last row", move(math.MaxInt32), "G", "end"),
		on("g", "first row", move(-math.MaxInt32), "g", "home"),
		cancel,
		command("r", "restart", func(m *model) tea.Cmd { return m.open(m.entry) }, "r").hinted("r", "restart"),
		on("tab", "next pool", func(m *model) { m.nextPanel(+1) }, "tab").hinted("tab", "pool"),
		on("S-tab", "previous pool", func(m *model) { m.nextPanel(-1) }, "shift+tab"),
		on("p", "pick a scenario", (*model).pick, "p").hinted("p", "scenarios"),
		on("+", "zoom in", func(m *model) { m.timeline.Zoom(-1) }, "+", "=").hinted("+ -", "zoom"),
		on("-", "zoom out", func(m *model) { m.timeline.Zoom(+1) }, "-"),
		on("?", "this help", func(m *model) { m.view = &helpView{} }, "?").hinted("?", "help"),
		quit(),
	}
}
