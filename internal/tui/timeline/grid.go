package timeline

import (
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// maxThreadRows is how many threads of a pool may have a row each. A larger pool is a grid, with a cell each.
const maxThreadRows = 200

// appendGrid appends rows that show each thread as one cell.
func appendGrid(rows []row, pool *watch.Pool, threads []watch.Thread, width int) []row {
	number := 0
	for cells := range slices.Chunk(threads, max(width-markerWidth-1, 1)) {
		number++
		rows = append(rows, row{pool: pool, cells: cells, number: number})
	}
	return rows
}

func drawCells(line canvas.Area, cells []watch.Thread, selected bool) {
	marker := line.CutLeft(markerWidth)
	if selected {
		marker.Set(0, ">", theme.Key)
	}
	for x := range cells {
		markOf(&cells[x]).Draw(line, x)
	}
}

// mostUrgent returns the first of the threads that have the highest mark.
func mostUrgent(cells []watch.Thread) *watch.Thread {
	best := &cells[0]
	for i := range cells {
		if markOf(&cells[i]) > markOf(best) {
			best = &cells[i]
		}
	}
	return best
}
