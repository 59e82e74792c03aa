package chart

import (
	"math"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// eighths are the heights of a bar. The full block is left out, so that bars on adjacent rows stay apart.
var eighths = []string{"▁", "▂", "▃", "▄", "▅", "▆", "▇"}

// Bar returns the glyph whose height is a share from 0 to 1. Only a share of 0 gets the lowest glyph.
func Bar(share float64) string {
	steps := len(eighths) - 1
	return eighths[max(0, min(int(math.Ceil(share*float64(steps))), steps))]
}

// A Sparkline is one row of bars, such as the values that series.Pool.LastMinute returns.
type Sparkline struct {
	// Values are oldest first. The latest is drawn at the right edge, and an unknown value is left blank.
	Values []watch.Maybe[float64]
	// MinScale is the value of a full bar, unless one of the Values is higher.
	MinScale float64
	Style    theme.Style
	// StyleOf, if not nil, chooses the style of the bar of Values[i] in place of Style.
	StyleOf func(i int) theme.Style
}

// Draw fills the first row of an area. A value of 0 is a faint baseline.
func (s Sparkline) Draw(area canvas.Area) {
	first := max(len(s.Values)-area.Width, 0)
	scale := s.MinScale
	for _, v := range s.Values[first:] {
		scale = max(scale, v.Value)
	}
	for i := first; i < len(s.Values); i++ {
		x := area.Width - len(s.Values) + i
		switch v := s.Values[i]; {
		case !v.Known:
		case v.Value <= 0:
			area.Set(x, Bar(0), theme.Faint)
		case s.StyleOf != nil:
			area.Set(x, Bar(v.Value/scale), s.StyleOf(i))
		default:
			area.Set(x, Bar(v.Value/scale), s.Style)
		}
	}
}
