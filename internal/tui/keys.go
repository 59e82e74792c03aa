package tui

import (
	"math"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

func quit(m *model) { m.commands = append(m.commands, tea.Quit) }

var (
	forceQuit  = bind("ctrl+c", "quit", quit)
	suspendKey = bindChecked("ctrl+z", "suspend", (*model).suspend)
	quitKey    = bind("q", "quit", quit).withHint("q", "quit")
)

// The actions that a tab's key bar may offer. The key table refers to the tabs, and the tabs
// refer to these actions, so init sets them: an initialiser would be a cycle.
var enterKey, selectKey, nextPoolKey, zoomKey, filterKey, resizeKey, editKey, fixKey, undoKey, cancelKey, agentKey,
	pauseKey, stepKey, rewindKey, forkKey, restartKey, tryKey, saveKey, exportKey, pickKey, paletteKey,
	helpKey *action

type keyGroup struct {
	title   string
	actions []*action
}

var keyTable []keyGroup

func init() {
	keyTable = []keyGroup{
		{"See", viewKeys()},
		{"Move", moveKeys()},
		{"Change", forOneRun(changeKeys()...)},
		{"Time", timeKeys()},
		{"Run", runKeys()},
	}
}

func allActions() (all []*action) {
	for _, group := range keyTable {
		all = append(all, group.actions...)
	}
	return all
}

func viewKeys() []*action {
	enterKey = bindChecked("enter", "open the row", (*model).enter).withHint("enter", "open")
	filterKey = bind("/", "filter; ! negates", (*model).askFilter).withHint("/", "filter")
	return slices.Concat(
		forOneRun(tabKeys()...),
		[]*action{enterKey},
		forOneRun(
			filterKey,
			bind("o", "show orphans only", (*model).toggleOrphansOnly),
			bind("s", "sort another way", (*model).nextOrder),
			bind("S", "reverse the order", (*model).reverseOrder),
			bind("esc", "show all, and now", (*model).showAll),
		),
		[]*action{bind("t", "switch the theme", (*model).switchTheme)},
	)
}

func moveKeys() []*action {
	move := func(rows int) func(*model) { return func(m *model) { m.view().Move(&m.State, rows) } }
	page := func(direction int) func(*model) {
		return func(m *model) { m.view().Move(&m.State, direction*max(m.height/2, 1)) }
	}
	selectKey = bind("↓ j", "go down", move(+1), "down", "j").withHint("↑↓", "select")
	nextPoolKey = bind("tab", "go to the next pool", func(m *model) { m.nextPool(+1) }).withHint("tab", "pool")
	zoomKey = bind("+", "zoom in", func(m *model) { m.zoom(-1) }, "+", "=").withHint("+ -", "zoom")
	amongRows := []*action{
		selectKey,
		bind("↑ k", "go up", move(-1), "up", "k"),
		bind("pgdn", "go down a page", page(+1), "pgdown"),
		bind("pgup", "go up a page", page(-1)),
		bind("G", "go to the last row", move(math.MaxInt32), "G", "end"),
		bind("g", "go to the first row", move(-math.MaxInt32), "g", "home"),
	}
	return append(amongRows, forOneRun(
		nextPoolKey,
		bind("S-tab", "go to the pool before", func(m *model) { m.nextPool(-1) }, "shift+tab"),
		bind("← h", "pan back", func(m *model) { m.Timeline.Pan(-1) }, "left", "h"),
		bind("→ l", "pan forward", func(m *model) { m.Timeline.Pan(+1) }, "right", "l"),
		zoomKey,
		bind("-", "zoom out", func(m *model) { m.zoom(+1) }),
	)...)
}

func changeKeys() []*action {
	resize := func(by int) func(*model) error {
		return throughAgent(func(m *model) error { return m.resize(by) })
	}
	fire := func(count int) func(*model) error { return func(m *model) error { return m.fire(count) } }
	fixKey = bindChecked("!", "fix what is wrong", throughAgent((*model).fixFirst)).withHint("!", "fix").
		needing(changeable)
	editKey = bindChecked("e", "edit the settings", throughAgent((*model).editSelected)).withHint("e", "edit").
		needing(changeable)
	undoKey = bindChecked("u", "undo a setting", (*model).undo).withHint("u", "undo").needing(changeable)
	resizeKey = bindChecked("]", "grow the pool", resize(+1)).withHint("[ ]", "resize").needing(changeable)
	cancelKey = bindChecked("c", "cancel the work", (*model).cancel).withHint("c", "cancel").needing(changesCalls)
	agentKey = bindChecked("L", "load the JVM agent", (*model).loadAgent).withHint("L", "load the agent").
		needing(lacksAgent)
	return onceCaughtUp(
		fixKey,
		editKey,
		undoKey,
		resizeKey,
		bindChecked("[", "shrink the pool", resize(-1)).needing(changeable),
		bindChecked("}", "grow the pool by 10", resize(+10)).needing(changeable),
		bindChecked("{", "shrink the pool by 10", resize(-10)).needing(changeable),
		bindChecked("a", "fire a request", fire(1)).needing(hasLoad),
		bindChecked("A", "fire a burst of 20", fire(20)).needing(hasLoad),
		bindChecked("z", "slow the backend", (*model).slowBackend).needing(hasSimulatedBackend),
		bindChecked("Z", "hang the backend", (*model).hangBackend).needing(hasSimulatedBackend),
		bindChecked("H", "heal the backend", (*model).healBackend).needing(hasSimulatedBackend),
		bindChecked("i", "interrupt a worker", (*model).interrupt).needing(changesCalls),
		cancelKey,
		bindChecked("b", "force the breaker", (*model).forceBreaker).needing(hasCommand),
		bindChecked("P", "purge the queue", throughAgent((*model).purge)).needing(changeable),
		bindChecked("N", "add a pool", (*model).askPool).needing(changesScenario),
		bindChecked("D", "shut the pool down", (*model).askShutdown).needing(changesScenario),
		agentKey,
	)
}

func timeKeys() []*action {
	seek := func(direction time.Duration) func(*model) error {
		return func(m *model) error { return m.seek(m.destination() + direction*m.seekStep()) }
	}
	pauseKey = bindChecked("space", "pause or resume", (*model).togglePause, " ").withHint("space", "pause").
		needing(moves)
	stepKey = bindChecked(".", "step one event", (*model).step).withHint(". n", "step").
		needing(implements[TimeController])
	rewindKey = bindChecked("(", "rewind", seek(-1)).withHint("( )", "seek").needing(hasPast)
	forkKey = bindChecked("f", "fork the run", (*model).fork).withHint("f", "fork").needing(implements[Forker])
	troubleKey := bindChecked("n", "run to next trouble", (*model).runToTrouble).needing(implements[TimeController])
	noteKey := bind("m", "add a note here", (*model).askNote)
	onceCaughtUp(stepKey, troubleKey, noteKey, forkKey)
	return []*action{
		pauseKey,
		stepKey,
		troubleKey,
		bindChecked(">", "go faster", func(m *model) error { return m.changeSpeed(+1) }).
			needing(implements[TimeController]),
		bindChecked("<", "go slower", func(m *model) error { return m.changeSpeed(-1) }).
			needing(implements[TimeController]),
		rewindKey,
		bindChecked(")", "skip ahead", seek(+1)).needing(hasPast),
		bindChecked("0", "rewind to the start", func(m *model) error { return m.seek(0) }).needing(hasPast),
		bindChecked("J", "go to next chapter", (*model).nextChapter).needing(hasChapters),
		bindChecked("K", "go back a chapter", (*model).previousChapter).needing(hasChapters),
		noteKey,
		forkKey,
	}
}

func runKeys() []*action {
	restartKey = bindChecked("r", "restart", (*model).restart).withHint("r", "restart").needing(restarts)
	tryKey = bindChecked("T", "try the story's change", (*model).trySuggestion).withHint("T", "try it").
		needing(hasSuggestion)
	saveKey = bindChecked("w", "save as a scenario", (*model).askSave).withHint("w", "draft").
		needing(implements[Saver])
	exportKey = bindChecked("x", "export what is shown", (*model).askExport).withHint("x", "export").needing(exports)
	pickKey = bind("p", "pick a scenario", (*model).pick).withHint("p", "scenarios").needing(hasOtherEntries)
	paletteKey = bind(":", "find an action", (*model).showPalette).withHint(":", "find")
	helpKey = bind("?", "show this help", (*model).showHelp).withHint("?", "help")
	onceCaughtUp(tryKey, saveKey, exportKey)
	return []*action{
		restartKey,
		tryKey,
		bindChecked("C", "use the other clock", (*model).switchClock).needing(isScenario),
		saveKey,
		exportKey,
		pickKey,
		paletteKey,
		helpKey,
		quitKey,
	}
}
