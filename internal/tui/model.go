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
	// After ticksBeforeIdle ticks in which nothing can move, the screen is refreshed only every idleRefreshEvery,
	// which still shows news such as a saved file.
	ticksBeforeIdle  = 3
	idleRefreshEvery = time.Second
	// noticeTicks is how long a notice stays.
	noticeTicks = 30
)

// An overlay takes the keys, and some or all of the screen, until the user leaves it.
type overlay interface {
	draw(m *model, area canvas.Area)
	actions() []*action
}

// A textReceiver is an overlay that also takes the keys that are bound to none of its actions.
type textReceiver interface {
	typeKey(m *model, pressed tea.KeyMsg)
}

// A worker is an overlay that waits for work done in the background.
type worker interface {
	// poll is called on each tick, and reports whether the work goes on.
	poll(m *model) (working bool)
}

// model routes messages to the current view. Ticks only ask for a new snapshot:
// the source owns time.
type model struct {
	*session
	entries []Entry
	options Options
	clock   watch.Clock // the user's choice, or empty

	tab     int // the index of the tab on screen
	overlay overlay
	// unrecordedNotes are those of every session so far.
	unrecordedNotes []unrecordedNote
	// held is nil unless an action waits for the run to catch up.
	held *heldAction

	// notice answers the last key, in the key bar's place, for a few ticks.
	notice          canvas.Span
	noticeTicksLeft int
	// commands are returned to Bubble Tea when the present message has been handled.
	commands []tea.Cmd

	width, height int
	canvas        canvas.Canvas
	colours       *theme.Palette
	// frame is the last frame drawn, or empty if that frame is out of date.
	frame string
	// motionlessTicks counts the latest ticks in which nothing could move.
	motionlessTicks int
	// idleTick is the ID of the pending idle tick, or 0 if the screen is not idle.
	idleTick      int
	idleTicksSent int
}

// A tickMsg asks for a refresh. An idle tick has an ID, so that it can be dropped if a key has ended the idling.
type tickMsg struct{ idleID int }

func newModel(entries []Entry, options Options) (*model, error) {
	if len(entries) == 0 {
		return nil, errors.New("there is nothing to show")
	}
	playback, err := entries[0].Open("")
	if err != nil {
		return nil, err
	}
	m := &model{entries: entries, options: options, colours: theme.NewPalette(options.Light, os.Environ())}
	m.begin(entries[0], playback)
	return m, nil
}

// begin starts a session for a playback.
func (m *model) begin(entry Entry, playback Playback) {
	m.session = newSession(entry, playback)
	m.overlay = nil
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

// open replaces the session, unless the entry cannot be opened.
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

func (m *model) restart() error { return m.open(m.entry, m.clock) }

func (m *model) Init() tea.Cmd { return tea.Batch(m.takeCommands(), tick(refreshEvery, 0)) }

func tick(after time.Duration, idleID int) tea.Cmd {
	return tea.Tick(after, func(time.Time) tea.Msg { return tickMsg{idleID} })
}

func (m *model) takeCommands() tea.Cmd {
	batch := tea.Batch(m.commands...)
	m.commands = nil
	return batch
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tickMsg:
		next := m.onTick(msg)
		return m, tea.Batch(next, m.takeCommands())
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.ResumeMsg:
		m.resume()
	case tea.KeyMsg:
		m.onKey(msg)
	case tea.MouseMsg:
		m.onMouse(msg)
	}
	m.frame = ""
	m.motionlessTicks = 0
	if m.idleTick != 0 {
		m.idleTick = 0
		m.commands = append(m.commands, tick(refreshEvery, 0))
	}
	return m, m.takeCommands()
}

// onTick refreshes the screen, and returns the command for the next tick.
func (m *model) onTick(msg tickMsg) tea.Cmd {
	if msg.idleID != 0 && msg.idleID != m.idleTick {
		return nil
	}
	m.refresh()
	m.releaseHeld()
	m.frame = ""
	m.noticeTicksLeft = max(m.noticeTicksLeft-1, 0)
	working := m.comparing()
	if w, ok := m.overlay.(worker); ok && w.poll(m) {
		working = true
	}
	if m.motionless() && m.noticeTicksLeft == 0 && !working {
		m.motionlessTicks++
	} else {
		m.motionlessTicks = 0
	}
	if m.motionlessTicks < ticksBeforeIdle {
		m.idleTick = 0
		return tick(refreshEvery, 0)
	}
	m.idleTicksSent++
	m.idleTick = m.idleTicksSent
	return tick(idleRefreshEvery, m.idleTick)
}

func (m *model) onKey(pressed tea.KeyMsg) {
	// Keys typed quickly arrive as one message.
	if pressed.Type == tea.KeyRunes && len(pressed.Runes) > 1 && !pressed.Paste {
		for _, r := range pressed.Runes {
			m.onKey(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
		}
		return
	}
	m.noticeTicksLeft = 0
	if m.holdKey(pressed) {
		return
	}
	for _, a := range append(m.actions(), forceQuit, suspendKey) {
		if key.Matches(pressed, a.Binding) {
			m.run(a)
			return
		}
	}
	if receiver, ok := m.overlay.(textReceiver); ok {
		receiver.typeKey(m, pressed)
	}
}

func (m *model) run(a *action) {
	err := errLineup
	if m.lineup == nil || !a.forOneRun {
		err = a.do(m)
	}
	if errors.Is(err, errCatchingUp) {
		m.held = &heldAction{action: a}
		return
	}
	m.notifyFailure(a.Help().Desc, err)
}

func (m *model) actions() []*action {
	if m.overlay != nil {
		return m.overlay.actions()
	}
	return allActions()
}

// notifyFailure tells the user why a key did nothing, if err is not nil.
func (m *model) notifyFailure(what string, err error) {
	if err != nil {
		m.notify(theme.Problem, "Cannot "+what+": "+err.Error()+".")
	}
}

// notify shows a notice in the key bar's place, for a few seconds.
func (m *model) notify(style theme.Style, text string) {
	m.notice = canvas.Styled(style, text)
	m.noticeTicksLeft = noticeTicks
}
