package timeline

import (
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// mostListed is how many threads of a pool may have a row each. More get a cell each.
const mostListed = 200

func appendMap(rows []row, p *watch.Pool, threads []watch.Thread, width int) []row {
	number := 0
	for cells := range slices.Chunk(threads, max(width-markerWidth-1, 1)) {
		number++
		rows = append(rows, row{pool: p, cells: cells, number: number})
	}
	return rows
}

func markOf(t *watch.Thread) mark {
	switch {
	case t.Orphaned.Known || t.Leaked:
		return orphaned
	case t.State == watch.Idle:
		return idle
	case t.State == watch.Waiting || t.State == watch.Blocked:
		return waits
	case t.State == watch.InFallback:
		return fallingBack
	default:
		return working
	}
}

func drawCells(line canvas.Area, cells []watch.Thread, selected bool) {
	if marker := line.CutLeft(markerWidth); selected {
		marker.Set(0, ">", theme.Key)
	}
	for x := range cells {
		look := looks[markOf(&cells[x])]
		line.Set(x, look.glyph, look.style)
	}
}

// mostTelling returns the thread of a row of cells that most wants a look.
func mostTelling(cells []watch.Thread) *watch.Thread {
	best := &cells[0]
	for i := range cells {
		if markOf(&cells[i]) > markOf(best) {
			best = &cells[i]
		}
	}
	return best
}
