package ui

import (
	"errors"
	"time"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/pooltop/pooltop/ui/internal/canvas"
	"github.com/pooltop/pooltop/ui/internal/theme"
)

const (
	refreshEvery = 100 * time.Millisecond
	noticeTicks  = 30
)

// A view is what fills the screen between the header and the key bar.
type view interface {
	actions(m *model) []action
	draw(m *model, area canvas.Area)
}

// model routes messages to the current view. Ticks only ask for a new snapshot:
// the source owns time.
type model struct {
	*session
	entries []Entry
	view    view

	// notice answers the last key, in the key bar's place, for a few ticks.
	notice      canvas.Span
	noticeLasts int

	width, height int
	canvas        canvas.Canvas
	palette       *theme.Palette
}

type tickMsg struct{}

func newModel(entries []Entry) (*model, error) {
	if len(entries) == 0 {
		return nil, errors.New("there is nothing to show")
	}
	first, err := openSession(entries[0])
	if err != nil {
		return nil, err
	}
	return &model{session: first, entries: entries, view: mainView{}, palette: theme.NewPalette()}, nil
}

func (m *model) Init() tea.Cmd { return tea.Batch(m.play(), tick()) }

func tick() tea.Cmd { return tea.Tick(refreshEvery, func(time.Time) tea.Msg { return tickMsg{} }) }

// play runs the playback as a command, so that Bubble Tea sees its panics.
func (m *model) play() tea.Cmd {
	playback := m.playback
	return func() tea.Msg {
		playback.Play()
		return nil
	}
}

func (m *model) close() { m.playback.Close() }

// open replaces the session, unless the new one cannot be opened.
func (m *model) open(entry Entry) tea.Cmd {
	next, err := openSession(entry)
	if err != nil {
		m.tell(theme.Problem, err.Error())
		return nil
	}
	m.close()
	m.session, m.view = next, mainView{}
	return m.play()
}

func (m *model) tell(style theme.Style, text string) {
	m.notice, m.noticeLasts = canvas.Styled(style, text), noticeTicks
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tickMsg:
		m.refresh()
		m.noticeLasts = max(m.noticeLasts-1, 0)
		return m, tick()
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.KeyMsg:
		return m, m.press(msg)
	}
	return m, nil
}

func (m *model) press(pressed tea.KeyMsg) tea.Cmd {
	// Keys typed quickly arrive as one message.
	if pressed.Type == tea.KeyRunes && len(pressed.Runes) > 1 && !pressed.Paste {
		var all []tea.Cmd
		for _, r := range pressed.Runes {
			all = append(all, m.press(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}}))
		}
		return tea.Batch(all...)
	}
	for _, a := range m.view.actions(m) {
		if key.Matches(pressed, a.Binding) {
			m.noticeLasts = 0
			return a.do(m)
		}
	}
	return nil
}

func (m *model) View() string {
	const leastForBars = 5
	area := m.canvas.Clear(m.width, m.height)
	if area.Height >= leastForBars {
		drawHeader(area.CutTop(1), &m.snapshot)
		m.drawKeyBar(area.CutBottom(1).Inset(1))
	}
	drawSourceNotice(&area, m.snapshot.Notice)
	m.view.draw(m, area)
	return m.canvas.Render(m.palette)
}

// drawSourceNotice takes rows off the bottom of area for as long as there is a notice.
func drawSourceNotice(area *canvas.Area, notice string) {
	if notice == "" {
		return
	}
	const mostRows = 3
	text := canvas.Styled(theme.Problem, notice)
	rows := min(1+canvas.Width(text)/max(area.Width*4/5, 1), mostRows, area.Height/3) // wrapping wastes some of each
	area.CutBottom(rows).Inset(1).Paragraph(text)
}

// drawKeyBar keeps the last two hints, which lead to all the others.
func (m *model) drawKeyBar(area canvas.Area) {
	const always = 2
	if m.noticeLasts > 0 {
		area.Print(0, m.notice)
		return
	}
	var bar []canvas.Span
	for _, a := range m.view.actions(m) {
		if a.hint.keys != "" {
			bar = append(bar, canvas.Styled(theme.Key, a.hint.keys), canvas.Styled(theme.Dim, " "+a.hint.word+"  "))
		}
	}
	for end := len(bar) - 2*always; end > 0 && canvas.Width(bar...) > area.Width; end -= 2 {
		bar = append(bar[:end-2], bar[end:]...)
	}
	area.Print(0, bar...)
}
