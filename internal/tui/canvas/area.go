package canvas

import (
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// An Area is a rectangle of a canvas. Its coordinates count from its own top left corner.
type Area struct {
	canvas        *Canvas
	left, top     int
	Width, Height int
}

// Sub returns the part of a rectangle that lies inside the area. A negative x or y counts as 0.
func (a Area) Sub(x, y, width, height int) Area {
	x = clamp(x, a.Width)
	y = clamp(y, a.Height)
	return Area{
		canvas: a.canvas,
		left:   a.left + x,
		top:    a.top + y,
		Width:  clamp(width, a.Width-x),
		Height: clamp(height, a.Height-y),
	}
}

func clamp(n, limit int) int { return min(max(n, 0), limit) }

// Locate converts the canvas's coordinates to the area's, and reports whether the point is inside the area.
func (a Area) Locate(x, y int) (ownX, ownY int, inside bool) {
	x, y = x-a.left, y-a.top
	return x, y, x >= 0 && x < a.Width && y >= 0 && y < a.Height
}

// Row returns row y of the area, which is empty if y is below the last row.
func (a Area) Row(y int) Area { return a.Sub(0, y, a.Width, 1) }

// Inset returns the area without a margin on the left and on the right.
func (a Area) Inset(margin int) Area { return a.Sub(margin, 0, a.Width-2*margin, a.Height) }

// CutTop takes rows off the top of the area, and returns them.
func (a *Area) CutTop(rows int) Area {
	top := a.Sub(0, 0, a.Width, rows)
	*a = a.Sub(0, top.Height, a.Width, a.Height)
	return top
}

// CutBottom takes rows off the bottom of the area, and returns them.
func (a *Area) CutBottom(rows int) Area {
	bottom := a.Sub(0, a.Height-rows, a.Width, rows)
	*a = a.Sub(0, 0, a.Width, a.Height-bottom.Height)
	return bottom
}

// CutLeft takes columns off the left of the area, and returns them.
func (a *Area) CutLeft(columns int) Area {
	left := a.Sub(0, 0, columns, a.Height)
	*a = a.Sub(left.Width, 0, a.Width, a.Height)
	return left
}

// CutRight takes columns off the right of the area, and returns them.
func (a *Area) CutRight(columns int) Area {
	right := a.Sub(a.Width-columns, 0, columns, a.Height)
	*a = a.Sub(0, 0, a.Width-right.Width, a.Height)
	return right
}

// Set puts a glyph in column x of the first row, if that cell is inside the area.
// The glyph must be one cell wide and trusted: use Print for any other text.
func (a Area) Set(x int, glyph string, style theme.Style) {
	if x < 0 || x >= a.Width || a.Height == 0 {
		return
	}
	row := a.canvas.row(a.top)
	column := a.left + x
	// Overwriting half of a wide glyph blanks the other half.
	if row[column].glyph == "" && column > 0 {
		row[column-1].glyph = " "
	}
	if column+1 < len(row) && row[column+1].glyph == "" {
		row[column+1].glyph = " "
	}
	row[column] = cell{glyph, style}
}

// Fill repeats a glyph across the first row.
func (a Area) Fill(glyph string, style theme.Style) {
	for x := range a.Width {
		a.Set(x, glyph, style)
	}
}

// Erase blanks the area.
func (a Area) Erase() {
	for y := range a.Height {
		a.Row(y).Fill(" ", theme.Plain)
	}
}

// Rule draws a line with a title across the first row.
func (a Area) Rule(title string) {
	a.Fill("─", theme.Faint)
	a.Print(1, Span{" " + title + " ", theme.Dim})
}
