package tui

import (
	"errors"
	"os"
	"time"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

const (
	refreshEvery = 100 * time.Millisecond
	// A screen that has been still for a few ticks dozes, and only looks for news such as a saved file.
	settlingTicks = 3
	dozeFor       = time.Second
	noticeTicks   = 30
)

// A tab is one of the views on the number keys. They share the key table.
type tab interface {
	draw(m *model, area canvas.Area)
	move(m *model, rows int)
	enter(m *model) error
	// hints names the actions that the key bar should offer, most useful first.
	hints(m *model) []*action
}

// An overlay takes the keys, and some or all of the screen, until it is left.
type overlay interface {
	draw(m *model, area canvas.Area)
	actions() []*action
}

// A typist is an overlay that also takes the keys that none of its actions has.
type typist interface {
	typed(m *model, pressed tea.KeyMsg)
}

// model routes messages to the current view. Ticks only ask for a new snapshot:
// the source owns time.
type model struct {
	*session
	entries []Entry
	options Options
	clock   watch.Clock // as the user has chosen it

	tabs    [len(tabNames)]tab
	stacks  stacksTab
	tab     int
	overlay overlay

	// notice answers the last key, in the key bar's place, for a few ticks.
	notice      canvas.Span
	noticeLasts int
	// commands are for Bubble Tea, once the message is dealt with.
	commands []tea.Cmd

	width, height int
	canvas        canvas.Canvas
	palette       *theme.Palette
	zones         []zone
	// frame is the last one drawn, or empty if it is out of date.
	frame      string
	ticksStill int
	// doze numbers the one under way, or is 0.
	doze, dozes int
}

// A tickMsg is stale if it ends a doze that a key has ended already.
type tickMsg struct{ doze int }

func newModel(entries []Entry, options Options) (*model, error) {
	if len(entries) == 0 {
		return nil, errors.New("there is nothing to show")
	}
	playback, err := entries[0].Open("")
	if err != nil {
		return nil, err
	}
	m := &model{entries: entries, options: options, palette: theme.NewPalette(options.Light, os.Environ())}
	m.begin(entries[0], playback)
	return m, nil
}

func (m *model) begin(entry Entry, playback Playback) {
	m.session, m.overlay = newSession(entry, playback), nil
	m.timeline.Resize(m.width)
	m.tabs = [...]tab{timelineTab{}, &poolsTab{}, &callsTab{}, &findingsTab{}}
	m.play()
}

// play runs the playback as a command, so that Bubble Tea sees its panics.
func (m *model) play() {
	playback := m.playback
	m.commands = append(m.commands, func() tea.Msg {
		playback.Play()
		return nil
	})
}

// open replaces the session, unless the new one cannot be opened.
func (m *model) open(entry Entry, clock watch.Clock) error {
	playback, err := entry.Open(clock)
	if err != nil {
		return err
	}
	m.playback.Close()
	m.clock = clock
	m.begin(entry, playback)
	return nil
}

// view is the tab on screen. A source that is only sampled has stacks in place of calls.
func (m *model) view() tab {
	if _, lists := m.tabs[m.tab].(*callsTab); lists && !m.snapshot.Has().Calls {
		return &m.stacks
	}
	return m.tabs[m.tab]
}

func (m *model) Init() tea.Cmd { return tea.Batch(m.takeCommands(), tick(refreshEvery, 0)) }

func tick(after time.Duration, doze int) tea.Cmd {
	return tea.Tick(after, func(time.Time) tea.Msg { return tickMsg{doze} })
}

func (m *model) takeCommands() tea.Cmd {
	defer func() { m.commands = nil }()
	return tea.Batch(m.commands...)
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tickMsg:
		return m, m.onTick(msg)
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
		m.timeline.Resize(m.width)
		m.applyFilter()
	case tea.ResumeMsg:
		m.resume()
	case tea.KeyMsg:
		m.press(msg)
	case tea.MouseMsg:
		m.point(msg)
	}
	if m.frame, m.ticksStill = "", 0; m.doze != 0 {
		m.doze, m.commands = 0, append(m.commands, tick(refreshEvery, 0))
	}
	return m, m.takeCommands()
}

func (m *model) onTick(msg tickMsg) tea.Cmd {
	if msg.doze != 0 && msg.doze != m.doze {
		return nil
	}
	m.refresh()
	m.frame, m.noticeLasts, m.doze = "", max(m.noticeLasts-1, 0), 0
	if m.ticksStill++; !m.still() || m.noticeLasts > 0 {
		m.ticksStill = 0
	}
	if m.ticksStill < settlingTicks {
		return tick(refreshEvery, 0)
	}
	m.dozes++
	m.doze = m.dozes
	return tick(dozeFor, m.doze)
}

func (m *model) press(pressed tea.KeyMsg) {
	// Keys typed quickly arrive as one message.
	if pressed.Type == tea.KeyRunes && len(pressed.Runes) > 1 && !pressed.Paste {
		for _, r := range pressed.Runes {
			m.press(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
		}
		return
	}
	m.noticeLasts = 0
	for _, a := range append(m.actions(), forceQuit, suspendKey) {
		if key.Matches(pressed, a.Binding) {
			m.report(a.Help().Desc, a.do(m))
			return
		}
	}
	if t, types := m.overlay.(typist); types {
		t.typed(m, pressed)
	}
}

func (m *model) actions() []*action {
	if m.overlay != nil {
		return m.overlay.actions()
	}
	return everyAction()
}

// report says why a key did nothing.
func (m *model) report(what string, err error) {
	if err != nil {
		m.tell(theme.Problem, "Cannot "+what+": "+err.Error()+".")
	}
}

func (m *model) tell(style theme.Style, text string) {
	m.notice, m.noticeLasts = canvas.Styled(style, text), noticeTicks
}
