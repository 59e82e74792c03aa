// Package findings is the view that explains what is wrong, lists the findings that have ended, and sums up a run
// that is over.
package findings

import (
	"errors"
	"fmt"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/page"
	"github.com/pooltop/pooltop/internal/tui/text"
	"github.com/pooltop/pooltop/internal/tui/theme"
	"github.com/pooltop/pooltop/internal/tui/view"
)

// A View selects among the present findings, and then among the findings of other times.
type View struct {
	page     page.Page
	selected int
	// moved is true until the page has been scrolled to a new selection.
	moved bool
}

// Tab implements view.View.
func (*View) Tab(s *view.State) string {
	if n := len(s.Snapshot.Findings); n > 0 {
		return fmt.Sprintf("Findings (%d)", n)
	}
	return "Findings"
}

// Move goes through the findings and, past the first or the last, scrolls the page.
func (v *View) Move(s *view.State, rows int) {
	count := len(s.Snapshot.Findings) + len(s.Incidents.Others(&s.Snapshot))
	wanted := v.selected + rows
	v.selected = max(0, min(wanted, count-1))
	v.moved = v.selected == wanted
	if !v.moved {
		v.page.Scroll(rows)
	}
}

// Enter fixes a present finding, and goes to the start of any other.
func (v *View) Enter(s *view.State) (view.Request, error) {
	present := s.Snapshot.Findings
	others := s.Incidents.Others(&s.Snapshot)
	switch {
	case v.selected < len(present):
		return view.Fix{Finding: present[v.selected]}, nil
	case v.selected < len(present)+len(others):
		return view.Seek{To: others[v.selected-len(present)].From}, nil
	default:
		return nil, errors.New("there is no finding")
	}
}

// Draw implements view.View.
func (v *View) Draw(s *view.State, area canvas.Area) {
	now := &s.Snapshot
	others := s.Incidents.Others(now)
	pane := area.Pane("Findings", true)
	p := &v.page
	p.Begin(pane.Width)
	v.selected = max(0, min(v.selected, len(now.Findings)+len(others)-1))
	write := func(row int, f watch.Finding, when string, inFull bool) {
		from := p.Len()
		writeHeading(p, f, when, row == v.selected)
		if inFull {
			writeFinding(p, f)
		}
		if row == v.selected && v.moved {
			p.Reveal(from, p.Len(), pane.Height)
		}
	}

	if len(now.Findings) == 0 {
		p.Paragraph(theme.Dim, "No findings now.")
		p.Line()
	}
	for i, f := range now.Findings {
		write(i, f, since(s, f), true)
	}
	if len(others) > 0 && s.Keyless {
		p.Title("At other times")
	} else if len(others) > 0 {
		p.Title("At other times; enter goes there")
	}
	for i, other := range others {
		row := len(now.Findings) + i
		when := "seen " + text.Stamp(other.From) + " to " + text.Stamp(other.To)
		write(row, other.Finding, when, row == v.selected)
	}
	v.moved = false
	if now.Ending != nil {
		writeEnding(p, now.Ending)
	}
	p.Draw(pane.Area)
}

// since says when a present finding was first seen, unless the finding is of a whole run or of a first sample.
func since(s *view.State, f watch.Finding) string {
	from := s.Incidents.Since(f, s.Snapshot.At)
	if !from.Known || s.Snapshot.Ending != nil || from.Value == s.Snapshot.At {
		return ""
	}
	return "seen since " + text.Stamp(from.Value)
}

func writeHeading(p *page.Page, f watch.Finding, when string, selected bool) {
	marker := canvas.Styled(theme.Key, "  ")
	name := canvas.Styled(theme.Alert, string(f.ID))
	if selected {
		marker.Text = "> "
		name.Style = theme.Selected
	}
	p.Line(marker, name, text.Plain("  "+f.Subject.String()), text.Dim("  "+when))
}

func writeFinding(p *page.Page, f watch.Finding) {
	p.Item("  Seen", theme.Strong, f.Why)
	p.Item("  Cause", theme.Plain, f.Cause)
	p.Item("  Fix", theme.Plain, f.Fix)
	p.Item("  Sure?", theme.Plain, certainty(f))
	setting := string(f.Setting)
	if f.Try != "" {
		setting += "=" + f.Try
	}
	p.Item("  Setting", theme.Key, setting)
	p.Line()
}

// certainty returns words such as "It is likely. Take a second dump.", or nothing for an engine's finding.
func certainty(f watch.Finding) string {
	if f.Confirm == "" {
		return string(f.Certainty)
	}
	return "It is " + string(f.Certainty) + ". " + f.Confirm
}

func writeEnding(p *page.Page, ending *watch.Ending) {
	p.Title("Summary")
	p.Paragraph(theme.Strong, ending.Verdict)
	p.Line()
	for _, line := range ending.Summary {
		p.Line(text.Plain(line))
	}
	if len(ending.Checks) > 0 {
		p.Title("Expectations")
	}
	for _, check := range ending.Checks {
		verdict := canvas.Styled(theme.Problem, "FAIL ")
		if check.Held {
			verdict = canvas.Styled(theme.Good, "held ")
		}
		p.Line(verdict, text.Plain(check.Text))
	}
}
