package chart

import (
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/mark"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// A Gauge shows how full a pool is: its orphans, then its other busy workers, then its room.
type Gauge struct {
	// Busy includes the Orphans.
	Busy, Orphans, Limit int
}

// GaugeOf returns a pool's gauge. A pool without a known limit is measured against its size.
func GaugeOf(p *watch.Pool) Gauge {
	limit := p.Ceiling.Value
	if !p.Ceiling.Known || limit == watch.Unbounded {
		limit = p.Size.Value
	}
	return Gauge{Busy: p.Active.Value, Orphans: p.Orphans.Value, Limit: limit}
}

// Draw fills the first row of an area.
func (g Gauge) Draw(area canvas.Area) {
	x := 0
	for _, span := range g.Spans(area.Width) {
		x = area.Print(x, span)
	}
}

// Spans returns the gauge as text that is width cells wide. Even one orphan shows, and only a full pool looks full.
func (g Gauge) Spans(width int) []canvas.Span {
	limit := max(g.Limit, g.Busy, 1)
	cells := func(count int) int {
		n := (count*width + limit - 1) / limit
		if count < limit && width > 1 {
			return min(n, width-1)
		}
		return n
	}
	busy := cells(g.Busy)
	orphans := min(cells(g.Orphans), busy)
	return []canvas.Span{
		canvas.Styled(theme.Orphan, repeat(mark.Orphaned.Glyph(), orphans)),
		canvas.Styled(theme.Useful, repeat(mark.Working.Glyph(), busy-orphans)),
		canvas.Styled(theme.Faint, repeat("▁", width-busy)),
	}
}

func repeat(glyph string, count int) string { return strings.Repeat(glyph, max(count, 0)) }
