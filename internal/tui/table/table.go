// Package table lines styled cells up in columns, and drops the least important columns if they do not all fit.
// The interface calls [Draw] for its lists of pools and of processes.
package table

import (
	"slices"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// wideScreen is the width from which columns are two cells apart rather than one.
const wideScreen = 100

// A Column is a title, and the way its cells are laid out.
type Column struct {
	Title string
	// Right aligns the cells to the right.
	Right bool
	// Name marks a column of names, each one span. A long name loses its start before any column is dropped.
	Name bool
	// Fill marks a last column that takes whatever room the others leave.
	Fill bool
	// DropPriority orders the columns that go when the table is too wide: the highest first, and 0 never.
	DropPriority int
}

// A Cell is the text of one column in one row.
type Cell []canvas.Span

// Draw writes the titles and then the rows. Each row must have a cell for each column.
func Draw(area canvas.Area, columns []Column, rows [][]Cell) {
	gap := 1
	if area.Width >= wideScreen {
		gap = 2
	}
	widths := columnWidths(columns, rows, area.Width, gap)
	titles := make([]Cell, len(columns))
	for i, c := range columns {
		titles[i] = Cell{canvas.Styled(theme.Dim, c.Title)}
	}
	for y, row := range append([][]Cell{titles}, rows...) {
		line := area.Row(y)
		for i, cell := range row {
			if widths[i] > 0 {
				columns[i].draw(line.CutLeft(widths[i]), cell)
				line.CutLeft(gap)
			}
		}
	}
}

func (c Column) draw(area canvas.Area, cell Cell) {
	switch {
	case c.Right:
		area.PrintRight(cell...)
	case c.Name:
		area.PrintTail(cell[0])
	default:
		area.Print(0, cell...)
	}
}

// maxWidth limits a column, so that one long cell does not push the other columns out.
func (c Column) maxWidth(tableWidth int) int {
	switch {
	case c.Name:
		return max(tableWidth/5, len("connections"))
	case c.Fill:
		return tableWidth / 5
	default:
		return tableWidth / 2
	}
}

// columnWidths returns each column's width, which is 0 for a dropped column.
func columnWidths(columns []Column, rows [][]Cell, tableWidth, gap int) []int {
	widths := make([]int, len(columns))
	dropOrder := make([]int, len(columns))
	total := -gap
	for i, c := range columns {
		widths[i] = max(len(c.Title), min(widestCell(rows, i), c.maxWidth(tableWidth)))
		dropOrder[i] = i
		total += widths[i] + gap
	}

	slices.SortStableFunc(dropOrder, func(a, b int) int { return columns[b].DropPriority - columns[a].DropPriority })
	for _, i := range dropOrder {
		if total > tableWidth && columns[i].DropPriority > 0 {
			total -= widths[i] + gap
			widths[i] = 0
		}
	}

	// The spare room goes to a column that fills, or else to the first column of names.
	last := len(columns) - 1
	name := slices.IndexFunc(columns, func(c Column) bool { return c.Name })
	switch {
	case columns[last].Fill:
		widths[last] = tableWidth
	case name >= 0:
		spare := max(tableWidth-total, 0)
		widths[name] = max(widths[name], min(widestCell(rows, name), widths[name]+spare))
	}
	return widths
}

func widestCell(rows [][]Cell, column int) (width int) {
	for _, row := range rows {
		width = max(width, canvas.Width(row[column]...))
	}
	return width
}
