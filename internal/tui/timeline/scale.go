package timeline

import (
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// cellSizes are the zoom levels. Each divides a round number of seconds.
var cellSizes = []time.Duration{
	time.Millisecond, 5 * time.Millisecond, 10 * time.Millisecond, 25 * time.Millisecond, 50 * time.Millisecond, 100 * time.Millisecond, 125 * time.Millisecond,
	200 * time.Millisecond, 250 * time.Millisecond, 500 * time.Millisecond, time.Second, 2 * time.Second, 5 * time.Second,
}

// A scale maps instants to a lane's cells. Now moves right until it leaves just
// room for the deadlines ahead. From then on the lanes scroll.
type scale struct {
	cell  time.Duration
	first int64 // the number of the leftmost cell, counted from time 0
	now   time.Duration
	width int
}

// usualZoom shows about ten seconds, and a little less where cells are scarce.
func usualZoom(width int) int {
	return levelFor(min(time.Duration(width)*250*time.Millisecond, 11*time.Second), width)
}

// levelFor returns the closest zoom that shows a span.
func levelFor(span time.Duration, width int) int {
	for level, cell := range cellSizes {
		if cell*time.Duration(width) >= span {
			return level
		}
	}
	return len(cellSizes) - 1
}

func newScale(now time.Duration, width, level int, ended bool) scale {
	cell, ahead := cellSizes[level], width/5
	if ended {
		ahead = 0
	}
	return scale{cell: cell, now: now, width: width, first: max(0, int64(now/cell)-int64(width-ahead-2))}
}

// x is -1 for anything left of the lane, and its width for anything right of it.
func (s scale) x(at time.Duration) int {
	return int(min(max(int64(at/s.cell)-s.first, -1), int64(s.width)))
}

func (s scale) start() time.Duration { return time.Duration(s.first) * s.cell }

func (s scale) drawAxis(area canvas.Area) {
	const leastApart = 8
	var every int64
	for _, seconds := range []float64{0.01, 0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10, 20, 60} {
		if every = int64(seconds * float64(time.Second) / float64(s.cell)); every >= leastApart {
			break
		}
	}
	for n := (s.first + every - 1) / every * every; n < s.first+int64(s.width); n += every {
		label := canvas.Styled(theme.Dim, watch.Brief(time.Duration(n)*s.cell))
		if x := int(n - s.first); x+canvas.Width(label) <= s.width {
			area.Print(x, label)
		}
	}
}
