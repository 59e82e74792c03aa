package timeline

import (
	"github.com/pooltop/pooltop/ui/internal/canvas"
	"github.com/pooltop/pooltop/ui/internal/theme"
)

// DrawLegend explains as many of the marks as fit, the most telling first. It
// returns how many rows they need.
func DrawLegend(area canvas.Area) int {
	x, y := 0, 0
	for _, entry := range []struct {
		glyph   string
		style   theme.Style
		meaning string
	}{
		{looks[working].glyph, theme.Useful, "working"},
		{looks[orphaned].glyph, theme.Orphan, "ORPHANED"},
		{looks[waits].glyph, theme.Dim, "caller waits"},
		{looks[fallback].glyph, theme.Fallback, "fallback"},
		{looks[failed].glyph, theme.Problem, "rejected or failed"},
		{looks[answered].glyph, theme.Good, "answered"},
		{"1-9+", theme.Queue, "queue depth"},
		{looks[fallingBack].glyph, theme.Fallback, "runs a fallback"},
		{looks[idle].glyph, theme.Faint, "idle"},
		{"┄┤ ▽", theme.Dim, "time limits ahead"},
	} {
		spans := []canvas.Span{canvas.Styled(entry.style, entry.glyph), canvas.Styled(theme.Dim, " "+entry.meaning)}
		if x > 0 && x+canvas.Width(spans...) > area.Width {
			x, y = 0, y+1
		}
		x = area.Row(y).Print(x, spans...) + 2
	}
	return y + 1
}
