package printer

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/pooltop/pooltop/engine/watch"
)

// Columns lays rows out in columns, two spaces apart, and makes each cell printable. aligns has an l or an r for each
// column, and its last letter applies to any further columns. The last cell of a short row widens no column.
func Columns(rows [][]string, aligns string) string {
	widths := columnWidths(rows)
	lines := make([]string, len(rows))
	for y, row := range rows {
		cells := make([]string, len(row))
		for x, cell := range row {
			cell = watch.Printable(cell)
			padding := strings.Repeat(" ", max(widths[x]-ansi.StringWidth(cell), 0))
			if aligns[min(x, len(aligns)-1)] == 'r' {
				cells[x] = padding + cell
			} else {
				cells[x] = cell + padding
			}
		}
		lines[y] = strings.TrimRight(strings.Join(cells, "  "), " ")
	}
	return strings.Join(lines, "\n")
}

func columnWidths(rows [][]string) (widths []int) {
	for _, row := range rows {
		short := len(row) < len(rows[0])
		for x, cell := range row {
			if x == len(widths) {
				widths = append(widths, 0)
			}
			if !short || x < len(row)-1 {
				widths[x] = max(widths[x], ansi.StringWidth(watch.Printable(cell)))
			}
		}
	}
	return widths
}
