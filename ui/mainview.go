package ui

import (
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/ui/internal/canvas"
	"github.com/pooltop/pooltop/ui/internal/theme"
	"github.com/pooltop/pooltop/ui/internal/timeline"
)

// Below these sizes a part of the main view is shed.
const (
	timelineWidth, timelineHeight = 60, 10
	legendHeight                  = 14
	eventsHeight                  = 18
	storyWidth, roomyHeight       = 120, 32
)

const (
	sentenceRows  = 2
	axisAndLegend = 2
)

type mainView struct{}

func (mainView) draw(m *model, area canvas.Area) {
	s, height := &m.snapshot, area.Height
	if area.Width < timelineWidth || height < timelineHeight {
		m.drawSummary(&area, max(height-sentenceRows, 2))
		drawSentence(area, s, m.entry.About)
		return
	}
	spacing := 0
	if height >= roomyHeight {
		spacing = 1
	}
	area.CutTop(spacing)
	m.drawSummary(&area, height/3)
	area.CutTop(spacing)
	drawSentence(area.CutTop(sentenceRows), s, m.entry.About)
	if height >= roomyHeight {
		area.CutTop(1).Rule("Timeline")
	}
	switch {
	case len(s.ProcessPools) > 0: // on a small screen they take the place of the events
		if height >= roomyHeight {
			m.drawPanels(area.CutBottom(height / 5))
		}
		m.processes.draw(area.CutBottom(m.processRows(area.Height)), s)
	case height >= eventsHeight:
		m.drawPanels(area.CutBottom(m.panelRows(area.Height, height)))
	}
	if height >= legendHeight {
		timeline.DrawLegend(area.CutBottom(1).Inset(1))
	}
	m.timeline.Draw(area, !m.processes.focused)
}

// panelRows gives the events the rows that the timeline has never needed.
func (s *session) panelRows(left, height int) int {
	least, shared := height/5, left-axisAndLegend
	return max(least, min(shared-s.timeline.Needs(shared-least), height/2))
}

func (s *session) processRows(left int) int {
	shared := left - axisAndLegend
	return max(left/2, shared-s.timeline.Needs(shared/2))
}

func (s *session) drawPanels(area canvas.Area) {
	if area.Width >= storyWidth && s.entry.Story != "" {
		events := area.CutLeft(area.Width * 11 / 20)
		area.CutTop(1).Rule("What to watch")
		area.Inset(2).Paragraph(canvas.Styled(theme.Plain, s.entry.Story))
		area = events
	}
	s.log.draw(area, &s.snapshot)
}

// drawSentence says what is wrong now or, once it has ended, how the run went.
func drawSentence(area canvas.Area, s *watch.Snapshot, about string) {
	area = area.Inset(1)
	mark := area.CutLeft(2)
	switch {
	case len(s.Findings) > 0 && (s.Ending == nil || area.Height > 1):
		mark.Set(0, "!", theme.Alert)
		why, then := canvas.Styled(theme.Alert, s.Findings[0].Why), canvas.Styled(theme.Dim, s.Findings[0].Fix)
		if s.Ending != nil {
			area.CutBottom(1).Print(0, canvas.Styled(theme.Plain, s.Ending.Verdict))
			then.Text = ""
		}
		drawPair(area, why, then)
	case s.Ending != nil:
		mark.Set(0, "■", theme.Queue)
		drawPair(area, canvas.Styled(theme.Strong, s.Ending.Verdict), canvas.Styled(theme.Dim, "Press r to run it again, or p to pick another."))
	default:
		mark.Set(0, "●", theme.Good)
		if about != "" {
			about = "The scenario: " + about
		}
		drawPair(area, canvas.Styled(theme.Good, "Nothing is wrong right now."), canvas.Styled(theme.Dim, about))
	}
}

// drawPair gives the second sentence whatever rows the first leaves.
func drawPair(area canvas.Area, first, second canvas.Span) {
	area.CutTop(area.Paragraph(first))
	area.Paragraph(second)
}
