package tui

import (
	"fmt"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

var tabNames = [...]string{"Timeline", "Pools", "Calls", "Findings"}

func (m *model) View() string {
	if m.frame != "" {
		return m.frame
	}
	const leastForBars = 5
	area := m.canvas.Clear(m.width, m.height)
	m.zones = m.zones[:0]
	bar := area.Sub(0, 0, 0, 0)
	if area.Height >= leastForBars {
		m.drawHeader(area.CutTop(1))
		bar = area.CutBottom(1).Inset(1)
	}
	drawSourceNotice(&area, m.snapshot.Notice)
	switch o := m.overlay.(type) {
	case nil:
		m.view().draw(m, area)
		m.drawKeyBar(bar, append(m.view().hints(m), helpKey, quitKey))
	case *prompt:
		m.view().draw(m, area)
		o.draw(m, bar)
	default:
		o.draw(m, area)
		m.drawKeyBar(bar, o.actions())
	}
	m.frame = m.canvas.Render(m.palette, m.options.ASCII)
	return m.frame
}

// drawTabs draws a rule with the tabs on it, and a note at its end.
func (m *model) drawTabs(line canvas.Area, note string) {
	line.Fill("─", theme.Faint)
	x := 1
	for i, name := range tabNames {
		if n := len(m.snapshot.Findings); name == "Findings" && n > 0 {
			name += fmt.Sprintf(" (%d)", n)
		}
		if name == "Calls" && !m.snapshot.Has().Calls {
			name = "Stacks"
		}
		label := canvas.Styled(theme.Dim, fmt.Sprintf(" %d %s ", i+1, name))
		if i == m.tab {
			label = canvas.Styled(theme.Brand, fmt.Sprintf("[%d %s]", i+1, name))
		}
		m.onClick(line.Sub(x, 0, canvas.Width(label), 1), func(int, int) { m.tab = i })
		x = line.Print(x, label)
	}
	if note != "" {
		line.Sub(x, 0, line.Width-x-1, 1).PrintRight(canvas.Styled(theme.Queue, " "+note+" "))
	}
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
func (m *model) drawKeyBar(area canvas.Area, actions []*action) {
	const always = 2
	if m.noticeLasts > 0 {
		area.Print(0, m.notice)
		return
	}
	var bar []canvas.Span
	for _, a := range actions {
		word := a.hint.word
		if a == pauseKey && m.still() {
			word = "resume"
		}
		if a.hint.keys != "" {
			bar = append(bar, canvas.Styled(theme.Key, a.hint.keys), canvas.Styled(theme.Dim, " "+word+"  "))
		}
	}
	for end := len(bar) - 2*always; end > 0 && canvas.Width(bar...) > area.Width+2; end -= 2 {
		bar = append(bar[:end-2], bar[end:]...)
	}
	last := &bar[len(bar)-1]
	last.Text = last.Text[:len(last.Text)-2]
	area.Print(0, bar...)
}
