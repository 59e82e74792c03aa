package tui

import (
	"math"
	"time"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
)

// An action is a key, what it does, and how it is described. Key handling, the key bar,
// the help and the docs all read the same actions, so they cannot disagree.
type action struct {
	key.Binding
	// hint is its entry in the key bar, if it has one.
	hint hint
	// do returns why it could not be done.
	do func(*model) error
}

type hint struct{ keys, word string }

// try binds keys to something that may be refused. help reads on from "Cannot".
func try(label, help string, do func(*model) error, keys ...string) *action {
	if len(keys) == 0 {
		keys = []string{label}
	}
	return &action{Binding: key.NewBinding(key.WithKeys(keys...), key.WithHelp(label, help)), do: do}
}

func on(label, help string, do func(*model), keys ...string) *action {
	return try(label, help, func(m *model) error { do(m); return nil }, keys...)
}

func (a *action) hinted(keys, word string) *action {
	a.hint = hint{keys, word}
	return a
}

func quit(m *model) { m.commands = append(m.commands, tea.Quit) }

var (
	forceQuit  = on("ctrl+c", "quit", quit)
	suspendKey = try("ctrl+z", "suspend", (*model).suspend)
	quitKey    = on("q", "quit", quit).hinted("q", "quit")
)

// The actions that a tab's key bar may offer. The table refers to the views, and they
// to these, so it is filled in once they exist.
var viewsKey, enterKey, selectKey, nextPoolKey, zoomKey, filterKey, resizeKey, editKey, fixKey, undoKey, cancelKey,
	pauseKey, stepKey, backKey, forkKey, restartKey, saveKey, pickKey, helpKey *action

type keyGroup struct {
	title   string
	actions []*action
}

var keyTable []keyGroup

func init() {
	keyTable = []keyGroup{{"See", seeingKeys()}, {"Move", movingKeys()}, {"Change", changingKeys()}, {"Time", timeKeys()}, {"Run", runKeys()}}
}

func everyAction() (all []*action) {
	for _, group := range keyTable {
		all = append(all, group.actions...)
	}
	return all
}

func seeingKeys() []*action {
	show := func(tab int) func(*model) { return func(m *model) { m.tab = tab } }
	viewsKey = on("1", "show the timeline", show(0)).hinted("1-4", "views")
	enterKey = try("enter", "open the row", func(m *model) error { return m.view().enter(m) }).hinted("enter", "open")
	filterKey = on("/", "filter; ! negates", (*model).askFilter).hinted("/", "filter")
	return []*action{
		viewsKey, on("2", "show the charts", show(1)), on("3", "show calls, stacks", show(2)), on("4", "show the findings", show(3)),
		enterKey, filterKey,
		on("o", "show orphans only", func(m *model) { m.filter.OrphansOnly = !m.filter.OrphansOnly; m.applyFilter() }),
		on("s", "sort another way", func(m *model) { m.filter.Order = m.filter.Order.Next(); m.applyFilter() }),
		on("S", "reverse the order", func(m *model) { m.filter.Reversed = !m.filter.Reversed; m.applyFilter() }),
		on("esc", "show all, and now", (*model).showAll),
		on("t", "switch the theme", (*model).switchTheme),
	}
}

func movingKeys() []*action {
	move := func(rows int) func(*model) { return func(m *model) { m.view().move(m, rows) } }
	page := func(direction int) func(*model) { return func(m *model) { move(direction * max(m.height/2, 1))(m) } }
	selectKey = on("↓ j", "go down", move(+1), "down", "j").hinted("↑↓", "select")
	nextPoolKey = on("tab", "go to the next pool", func(m *model) { m.nextPanel(+1) }).hinted("tab", "pool")
	zoomKey = on("+", "zoom in", func(m *model) { m.zoom(-1) }, "+", "=").hinted("+ -", "zoom")
	return []*action{
		selectKey, on("↑ k", "go up", move(-1), "up", "k"),
		on("pgdn", "go down a page", page(+1), "pgdown"), on("pgup", "go up a page", page(-1)),
		on("G", "go to the last row", move(math.MaxInt32), "G", "end"), on("g", "go to the first", move(-math.MaxInt32), "g", "home"),
		nextPoolKey, on("S-tab", "or the one before", func(m *model) { m.nextPanel(-1) }, "shift+tab"),
		on("← h", "pan back", func(m *model) { m.timeline.Pan(-1) }, "left", "h"),
		on("→ l", "pan forward", func(m *model) { m.timeline.Pan(+1) }, "right", "l"),
		zoomKey, on("-", "zoom out", func(m *model) { m.zoom(+1) }),
	}
}

func changingKeys() []*action {
	resize := func(by int) func(*model) error { return func(m *model) error { return m.resize(by) } }
	fire := func(count int) func(*model) error { return func(m *model) error { return m.fire(count) } }
	fixKey = try("!", "fix what is wrong", (*model).fixFirst).hinted("!", "fix")
	editKey = try("e", "edit the settings", (*model).editSelected).hinted("e", "edit")
	undoKey = try("u", "undo a setting", (*model).undo).hinted("u", "undo")
	resizeKey = try("]", "grow the pool", resize(+1)).hinted("[ ]", "resize")
	cancelKey = try("c", "cancel the work", (*model).cancel).hinted("c", "cancel")
	return []*action{
		fixKey, editKey, undoKey,
		resizeKey, try("[", "shrink the pool", resize(-1)), try("}", "grow it by 10", resize(+10)), try("{", "shrink it by 10", resize(-10)),
		try("a", "fire a request", fire(1)), try("A", "fire a burst of 20", fire(20)),
		try("z", "slow the backend", (*model).slowBackend), try("Z", "hang the backend", (*model).hangBackend),
		try("H", "heal the backend", (*model).healBackend),
		try("i", "interrupt a worker", (*model).interrupt), cancelKey, try("b", "force the breaker", (*model).forceBreaker),
		try("P", "purge the queue", (*model).purge), try("N", "add a pool", (*model).askPool), try("D", "shut the pool down", (*model).askShutdown),
	}
}

func timeKeys() []*action {
	seek := func(direction time.Duration) func(*model) error {
		return func(m *model) error { return m.seek(m.destination() + direction*m.stride()) }
	}
	pauseKey = try("space", "pause or resume", (*model).togglePause, " ").hinted("space", "pause")
	stepKey = try(".", "step one event", (*model).step).hinted(". n", "step")
	backKey = try("(", "rewind", seek(-1)).hinted("( )", "seek")
	forkKey = try("f", "fork the run", (*model).fork).hinted("f", "fork")
	return []*action{
		pauseKey, stepKey, try("n", "run to next trouble", (*model).runToTrouble),
		try(">", "go faster", func(m *model) error { return m.changeSpeed(+1) }), try("<", "go slower", func(m *model) error { return m.changeSpeed(-1) }),
		backKey, try(")", "skip ahead", seek(+1)), try("0", "rewind to the start", func(m *model) error { return m.seek(0) }), forkKey,
	}
}

func runKeys() []*action {
	restartKey = try("r", "restart", func(m *model) error { return m.open(m.entry, m.clock) }).hinted("r", "restart")
	saveKey = try("w", "save as a scenario", (*model).askSave).hinted("w", "draft")
	pickKey = on("p", "pick a scenario", (*model).pick).hinted("p", "scenarios")
	helpKey = on("?", "show this help", func(m *model) { m.overlay = &reader{write: writeHelp} }).hinted("?", "help")
	return []*action{
		restartKey, try("C", "use the other clock", (*model).switchClock), saveKey, pickKey, helpKey, quitKey,
	}
}
