package tui

import (
	"fmt"
	"slices"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

var tabNames = [...]string{"Timeline", "Pools", "Calls", "Findings"}

func (m *model) View() string {
	if m.frame != "" {
		return m.frame
	}
	const minHeightForBars = 5
	area := m.canvas.Clear(m.width, m.height)
	m.zones = m.zones[:0]
	bar := area.Sub(0, 0, 0, 0)
	if area.Height >= minHeightForBars {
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
		label := dim(fmt.Sprintf(" %d %s ", i+1, name))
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
	const maxRows = 3
	text := canvas.Styled(theme.Problem, notice)
	cellsPerRow := max(area.Width*4/5, 1) // wrapping wastes some of each row
	rows := min(1+canvas.Width(text)/cellsPerRow, maxRows, area.Height/3)
	area.CutBottom(rows).Inset(1).Paragraph(text)
}

// drawKeyBar draws the actions' hints, or the notice while there is one. If the hints do not fit, it drops them
// from the end, but keeps the last two, which lead to help and out of the view.
func (m *model) drawKeyBar(area canvas.Area, actions []*action) {
	const alwaysKept = 2
	if m.noticeTicksLeft > 0 {
		area.Print(0, m.notice)
		return
	}
	var hints []hint
	for _, a := range actions {
		h := a.hint
		if a == pauseKey && m.motionless() {
			h.word = "resume"
		}
		if h.keys != "" {
			hints = append(hints, h)
		}
	}
	for len(hints) > alwaysKept && canvas.Width(hintSpans(hints)...) > area.Width {
		dropped := len(hints) - alwaysKept - 1
		hints = slices.Delete(hints, dropped, dropped+1)
	}
	area.Print(0, hintSpans(hints)...)
}

func hintSpans(hints []hint) (spans []canvas.Span) {
	for i, h := range hints {
		if i > 0 {
			spans = append(spans, dim("  "))
		}
		spans = append(spans, canvas.Styled(theme.Key, h.keys), dim(" "+h.word))
	}
	return spans
}
