// Package table lines styled cells up in columns, and sheds columns to fit.
package table

import (
	"slices"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// roomy is the width from which columns are two cells apart rather than one.
const roomy = 100

// A Column is a title and how its cells are set.
type Column struct {
	Title string
	Right bool
	// Name marks a column of names. A long one loses its start before any column is shed.
	Name bool
	// Rest marks a last column that takes whatever room the others leave.
	Rest bool
	// Shed says how soon it goes when the table is too wide: highest first, and 0 never.
	Shed int
}

// A Cell is some spans.
type Cell []canvas.Span

// Draw writes the titles and then the rows, which have a cell for each column.
func Draw(area canvas.Area, columns []Column, rows [][]Cell) {
	gap := 1
	if area.Width >= roomy {
		gap = 2
	}
	widths := fit(columns, rows, area.Width, gap)
	titles := make([]Cell, len(columns))
	for i, c := range columns {
		titles[i] = Cell{canvas.Styled(theme.Dim, c.Title)}
	}
	for y, row := range append([][]Cell{titles}, rows...) {
		line := area.Row(y)
		for i, cell := range row {
			if widths[i] == 0 {
				continue
			}
			switch place := line.CutLeft(widths[i]); {
			case columns[i].Right:
				place.PrintRight(cell...)
			case columns[i].Name:
				place.PrintTail(cell[0])
			default:
				place.Print(0, cell...)
			}
			line.CutLeft(gap)
		}
	}
}

// fit returns each column's width, which is 0 if it is shed.
func fit(columns []Column, rows [][]Cell, room, gap int) []int {
	widths, order := make([]int, len(columns)), make([]int, len(columns))
	total := -gap
	for i, c := range columns {
		widths[i], order[i] = len(c.Title), i
		most := room / 2
		switch {
		case c.Name:
			most = max(room/5, len("connections"))
		case c.Rest:
			most = room / 5
		}
		for _, row := range rows {
			widths[i] = max(widths[i], min(canvas.Width(row[i]...), most))
		}
		total += widths[i] + gap
	}
	slices.SortStableFunc(order, func(a, b int) int { return columns[b].Shed - columns[a].Shed })
	for _, i := range order {
		if total > room && columns[i].Shed > 0 {
			total, widths[i] = total-widths[i]-gap, 0
		}
	}
	if i := slices.IndexFunc(columns, func(c Column) bool { return c.Name }); i >= 0 && !columns[len(columns)-1].Rest {
		most := widths[i] + max(room-total, 0) // a name has what room is left
		for _, row := range rows {
			widths[i] = max(widths[i], min(canvas.Width(row[i]...), most))
		}
	}
	if last := len(columns) - 1; columns[last].Rest {
		widths[last] = room
	}
	return widths
}
