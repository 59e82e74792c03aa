package tui

import (
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

const bannerRows = 2

// drawTop takes the summary, in at most that many rows, and the banner off the top of area.
func (m *model) drawTop(area *canvas.Area, rows int) {
	spacing := 0
	if area.Height >= roomyHeight {
		spacing = 1
	}
	area.CutTop(spacing)
	m.drawSummary(area, max(rows, 2))
	area.CutTop(spacing)
	m.drawBanner(area.CutTop(bannerRows))
}

// drawBanner says what is wrong now or, once the run has ended, how the run went.
func (m *model) drawBanner(area canvas.Area) {
	s := &m.snapshot
	area = area.Inset(1)
	mark := area.CutLeft(2)
	switch {
	case len(s.Findings) > 0 && (s.Ending == nil || area.Height > 1):
		mark.Set(0, "!", theme.Alert)
		f := s.Findings[0]
		if s.Ending != nil {
			area.CutBottom(1).Print(0, plain(s.Ending.Verdict))
		}
		area.CutTop(area.Paragraph(canvas.Styled(theme.Alert, f.Why)))
		advice := []canvas.Span{dim(f.Cause + " " + f.Fix)}
		if _, err := m.controls(); err == nil && f.Setting != "" {
			advice = append(advice, canvas.Styled(theme.Key, "Press !"))
		}
		area.Paragraph(advice...)
	case s.Ending != nil:
		mark.Set(0, "■", theme.Queue)
		area.CutTop(area.Paragraph(canvas.Styled(theme.Strong, s.Ending.Verdict)))
		area.Paragraph(dim("Press r to run it again, or p to pick another."))
	case s.Stale:
		mark.Set(0, "?", theme.Queue)
		area.Paragraph(canvas.Styled(theme.Queue, "How it is now is unknown."))
	case !s.Has().History:
		mark.Set(0, "●", theme.Good)
		area.CutTop(area.Paragraph(canvas.Styled(theme.Good, "Nothing looks wrong in this sample.")))
		if slices.ContainsFunc(s.Pools, orphansUndecided) {
			const text = "Hystrix workers are reading. Only a later sample can tell if they are orphans."
			area.Paragraph(canvas.Styled(theme.Queue, text))
		}
	default:
		mark.Set(0, "●", theme.Good)
		area.CutTop(area.Paragraph(canvas.Styled(theme.Good, "Nothing is wrong right now.")))
		if m.entry.About != "" {
			area.Paragraph(dim("The scenario: " + m.entry.About))
		}
	}
}

func orphansUndecided(p watch.Pool) bool { return p.Suspected && p.Workers != nil && !p.Orphans.Known }
