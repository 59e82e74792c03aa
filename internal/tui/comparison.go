package tui

import (
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/text"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// drawComparison takes rows off the bottom of an area, to say what the user's latest change was and what it did.
func (s *session) drawComparison(area *canvas.Area) {
	const maxRows = 2
	c := s.comparison
	if c == nil {
		return
	}
	label := "CHANGED"
	if s.Earlier != nil {
		label = "FORK"
	}
	verdict := canvas.Styled(theme.Queue, c.Verdict)
	if c.Better {
		verdict.Style = theme.Good
	}
	if c.Verdict == "" {
		verdict = text.Dim("Working out what it does…")
	}
	spans := []canvas.Span{
		canvas.Styled(theme.Key, label),
		canvas.Styled(theme.Strong, c.Change),
		text.Dim("at " + text.Stamp(c.At) + "."),
		verdict,
	}
	rows := 1
	if !area.Row(0).Inset(1).Fits(spans...) {
		rows = maxRows
	}
	area.CutBottom(min(rows, area.Height/4)).Inset(1).Paragraph(spans...)
}

// comparing reports whether the verdict on the user's latest change is still being worked out.
func (s *session) comparing() bool { return s.comparison != nil && s.comparison.Verdict == "" }
