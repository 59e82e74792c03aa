package tui

import (
	"errors"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/page"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// The findingsTab explains what is wrong and, once the run has ended, sums the run up.
type findingsTab struct {
	page     page.Page
	selected int
	// moved is true until the page has been scrolled to a new selection.
	moved bool
}

func (*findingsTab) hints(m *model) []*action {
	if _, readOnly := m.controls(); readOnly != nil {
		return []*action{viewsKey, selectKey}
	}
	return []*action{viewsKey, selectKey, {hint: hint{"enter", "fix"}}, editKey, pauseKey}
}

// move goes through the findings and, past the first or the last, scrolls the page.
func (t *findingsTab) move(m *model, rows int) {
	next := max(0, min(t.selected+rows, len(m.snapshot.Findings)-1))
	if next == t.selected {
		t.page.Scroll(rows)
		return
	}
	t.selected = next
	t.moved = true
}

func (t *findingsTab) enter(m *model) error {
	if t.selected >= len(m.snapshot.Findings) {
		return errors.New("nothing is wrong")
	}
	return m.fix(m.snapshot.Findings[t.selected])
}

func (t *findingsTab) draw(m *model, area canvas.Area) {
	s := &m.snapshot
	p := &t.page
	m.drawTabs(area.CutTop(1), "")
	p.Begin(area.Width)
	if len(s.Findings) == 0 {
		p.Paragraph(theme.Good, "No findings.")
	}
	t.selected = max(0, min(t.selected, len(s.Findings)-1))
	for i, f := range s.Findings {
		from := p.Len()
		writeFinding(p, f, i == t.selected)
		if i == t.selected && t.moved {
			p.Reveal(from, p.Len(), area.Height)
		}
	}
	t.moved = false
	if s.Ending != nil {
		p.Title("Summary")
		p.Paragraph(theme.Strong, s.Ending.Verdict)
		writeEnding(p, s.Ending)
	}
	p.Draw(area)
}

func writeFinding(p *page.Page, f watch.Finding, selected bool) {
	marker := canvas.Styled(theme.Key, "  ")
	name := canvas.Styled(theme.Alert, string(f.ID))
	if selected {
		marker.Text = "> "
		name.Style = theme.Selected
	}
	p.Line(marker, name, dim("  "+f.Subject.String()))
	item(p, "  Seen", theme.Strong, f.Why)
	item(p, "  Cause", theme.Plain, f.Cause)
	item(p, "  Fix", theme.Plain, f.Fix)
	setting := string(f.Setting)
	if f.Try != "" {
		setting += "=" + f.Try
	}
	item(p, "  Setting", theme.Key, setting)
	p.Line()
}

func writeEnding(p *page.Page, ending *watch.Ending) {
	for _, check := range ending.Checks {
		verdict := canvas.Styled(theme.Problem, "FAIL ")
		if check.Held {
			verdict = canvas.Styled(theme.Good, "ok   ")
		}
		p.Line(verdict, plain(check.Text))
	}
	if len(ending.Checks) > 0 {
		p.Line()
	}
	for _, line := range ending.Summary {
		p.Line(plain(line))
	}
}
