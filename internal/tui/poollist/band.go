package poollist

import (
	"slices"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/stats"
	"github.com/pooltop/pooltop/internal/tui/view"
)

const (
	frameRows = 2
	// From sideBySideWidth on, the totals may have a pane beside the pools. From wideWidth on, they always have.
	sideBySideWidth, wideWidth = 116, 160
	minRowsOfTotals            = 5
	minListWidth               = 72
)

// DrawBand takes at most maxHeight rows off the top of an area, for the pools and for the source's totals.
// Its height depends on how many pools and lines of totals there are, and not on what the figures say.
func DrawBand(s *view.State, area *canvas.Area, totals []stats.Line, maxHeight int) {
	now := &s.Snapshot
	pools := Rows(now)
	maxRows := max(maxHeight-frameRows, 1)
	fitTogether := pools+len(totals) <= maxRows && area.Width < wideWidth
	mayPart := pools > 0 && area.Width >= sideBySideWidth && now.Has().Calls && len(now.Loaders) == 0
	if mayPart && !fitTogether {
		rowsOfTotals := len(totals) + 1
		if area.Width < wideWidth { // the lanes need the rows more than the last totals do
			rowsOfTotals = min(rowsOfTotals, minRowsOfTotals)
		}
		drawSideBySide(s, area.CutTop(frameRows+min(max(pools, rowsOfTotals), maxRows)), totals)
		return
	}
	if pools > 0 && now.Has().Calls && len(totals) > 0 && pools+len(totals) < maxRows {
		totals = slices.Insert(totals, 0, selectedTotals(s))
	}
	if pools+len(totals) > 0 {
		drawTogether(s, area.CutTop(frameRows+min(pools+len(totals), maxRows)), totals)
	}
}

// selectedTotals returns the totals of the selected pool, or else of the first pool.
func selectedTotals(s *view.State) stats.Line {
	if p := s.Timeline.Pool(); p != nil && s.Snapshot.Pool(p.Name) != nil {
		return stats.OfPool(p)
	}
	return stats.OfPool(&s.Snapshot.Pools[0])
}

func drawSideBySide(s *view.State, area canvas.Area, totals []stats.Line) {
	list := area.CutLeft(max(area.Width/2, minListWidth)).Pane("Pools", false)
	Draw(s, list, list.Height)
	stats.DrawWrapped(area.Pane("Totals", false).Inset(1), slices.Insert(totals, 0, selectedTotals(s)))
}

func drawTogether(s *view.State, area canvas.Area, totals []stats.Line) {
	pools := Rows(&s.Snapshot)
	if pools == 0 {
		stats.DrawAligned(area.Pane("Totals", false).Inset(1), totals)
		return
	}
	pane := area.Pane("Pools", false)
	Draw(s, pane, min(pools, pane.Height))
	pane.CutTop(pools)
	stats.DrawAligned(pane.Inset(markerWidth), totals)
}
