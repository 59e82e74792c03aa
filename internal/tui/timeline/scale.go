package timeline

import (
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
)

// cellSizes are the zoom levels: the time that one cell covers. Each divides a round number of seconds.
var cellSizes = []time.Duration{
	time.Millisecond, 5 * time.Millisecond, 10 * time.Millisecond, 25 * time.Millisecond, 50 * time.Millisecond,
	100 * time.Millisecond, 125 * time.Millisecond, 200 * time.Millisecond, 250 * time.Millisecond,
	500 * time.Millisecond, time.Second, 2 * time.Second, 5 * time.Second,
}

// A scale maps instants to a lane's cells. The present moves right until only the
// room for deadlines is left ahead of it. From then on the lanes scroll.
type scale struct {
	cell  time.Duration
	first int64 // the number of the leftmost cell, counted from time 0
	now   time.Duration
	width int
}

// defaultZoom shows about ten seconds, and a little less where cells are scarce.
func defaultZoom(width int) int {
	return levelFor(min(time.Duration(width)*250*time.Millisecond, 11*time.Second), width)
}

// levelFor returns the closest zoom level that shows span in width cells, or else the widest level.
func levelFor(span time.Duration, width int) int {
	for level, cell := range cellSizes {
		if cell*time.Duration(width) >= span {
			return level
		}
	}
	return len(cellSizes) - 1
}

// newScale returns a scale that ends at now or, if withDeadlines is true, a fifth of its width later.
func newScale(now time.Duration, width, level int, withDeadlines bool) scale {
	const nowAndItsLine = 2 // cells
	cell := cellSizes[level]
	pastCells := width - nowAndItsLine
	if withDeadlines {
		pastCells -= width / 5
	}
	return scale{cell: cell, now: now, width: width, first: max(0, int64(now/cell)-int64(pastCells))}
}

// x returns an instant's cell: -1 for any instant left of the lane, and the lane's width for any to its right.
func (s scale) x(at time.Duration) int {
	return int(min(max(int64(at/s.cell)-s.first, -1), int64(s.width)))
}

func (s scale) start() time.Duration { return time.Duration(s.first) * s.cell }

func (s scale) drawAxis(area canvas.Area) {
	every := s.cellsPerLabel()
	for n := s.firstLabel(every); n < s.first+int64(s.width); n += every {
		label := s.label(n)
		if x := int(n - s.first); x+canvas.Width(label) <= s.width {
			area.Print(x, label)
		}
	}
}

// cellsPerLabel returns the shortest round time, in cells, that keeps the axis's labels apart.
func (s scale) cellsPerLabel() (cells int64) {
	const minLabelGap = 8
	for _, seconds := range []float64{0.01, 0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10, 20, 60} {
		cells = int64(seconds * float64(time.Second) / float64(s.cell))
		if cells >= minLabelGap && cells > int64(s.widestLabel(cells)) {
			break
		}
	}
	return cells
}

// widestLabel returns the width of the axis's longest label, if the labels are that many cells apart.
func (s scale) widestLabel(every int64) (width int) {
	for n := s.firstLabel(every); n < s.first+int64(s.width); n += every {
		width = max(width, canvas.Width(s.label(n)))
	}
	return width
}

// firstLabel returns the number of the leftmost cell that has a label.
func (s scale) firstLabel(every int64) int64 { return (s.first + every - 1) / every * every }

func (s scale) label(cell int64) canvas.Span { return dim(watch.Brief(time.Duration(cell) * s.cell)) }
