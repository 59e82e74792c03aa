// Package canvas is a grid of cells to draw a frame on. Nothing drawn can leave
// its area or steer the terminal.
package canvas

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/tui/theme"
)

// A Canvas keeps its cells from one frame to the next. The zero value is empty.
type Canvas struct {
	width, height int
	cells         []cell
	lastSize      int
}

type cell struct {
	glyph string // empty in the second cell of a wide one
	style theme.Style
}

var blank = cell{glyph: " "}

// Clear blanks the canvas at a new size, and returns all of it.
func (c *Canvas) Clear(width, height int) Area {
	c.width, c.height = max(width, 0), max(height, 0)
	c.cells = slices.Grow(c.cells[:0], c.width*c.height)[:c.width*c.height]
	for i := range c.cells {
		c.cells[i] = blank
	}
	return Area{canvas: c, Width: c.width, Height: c.height}
}

// Render returns the frame.
func (c *Canvas) Render(palette *theme.Palette, ascii bool) string {
	var frame strings.Builder
	frame.Grow(c.lastSize + c.lastSize/8)
	for y := range c.height {
		if y > 0 {
			frame.WriteByte('\n')
		}
		row := c.cells[y*c.width : (y+1)*c.width]
		for len(row) > 0 && row[len(row)-1] == blank {
			row = row[:len(row)-1]
		}
		current := theme.Plain
		for _, each := range row {
			if each.style != current {
				frame.WriteString(palette[current].End)
				current = each.style
				frame.WriteString(palette[current].Begin)
			}
			if ascii && len(each.glyph) > 1 {
				each.glyph = cmp.Or(asASCII[each.glyph], each.glyph)
			}
			frame.WriteString(each.glyph)
		}
		frame.WriteString(palette[current].End)
	}
	c.lastSize = frame.Len()
	return frame.String()
}

// An Area is a rectangle of a canvas, with its own origin.
type Area struct {
	canvas        *Canvas
	left, top     int
	Width, Height int
}

// Sub returns as much of a rectangle as lies inside a.
func (a Area) Sub(x, y, width, height int) Area {
	x, y = min(max(x, 0), a.Width), min(max(y, 0), a.Height)
	return Area{a.canvas, a.left + x, a.top + y, min(max(width, 0), a.Width-x), min(max(height, 0), a.Height-y)}
}

// Locate turns a place on the canvas into one in a.
func (a Area) Locate(x, y int) (ownX, ownY int, inside bool) {
	x, y = x-a.left, y-a.top
	return x, y, x >= 0 && x < a.Width && y >= 0 && y < a.Height
}

// Row returns one row of a.
func (a Area) Row(y int) Area { return a.Sub(0, y, a.Width, 1) }

// Inset returns a without a margin on the left and on the right.
func (a Area) Inset(margin int) Area { return a.Sub(margin, 0, a.Width-2*margin, a.Height) }

// CutTop takes rows off the top of a, and returns them.
func (a *Area) CutTop(rows int) Area {
	top := a.Sub(0, 0, a.Width, rows)
	*a = a.Sub(0, top.Height, a.Width, a.Height)
	return top
}

// CutBottom takes rows off the bottom of a, and returns them.
func (a *Area) CutBottom(rows int) Area {
	bottom := a.Sub(0, a.Height-rows, a.Width, rows)
	*a = a.Sub(0, 0, a.Width, a.Height-bottom.Height)
	return bottom
}

// CutLeft takes columns off the left of a, and returns them.
func (a *Area) CutLeft(columns int) Area {
	left := a.Sub(0, 0, columns, a.Height)
	*a = a.Sub(left.Width, 0, a.Width, a.Height)
	return left
}

// Set puts one glyph of pooltop's own in the first row, if x is inside a.
func (a Area) Set(x int, glyph string, style theme.Style) {
	if x < 0 || x >= a.Width || a.Height == 0 {
		return
	}
	c := a.canvas
	row, at := c.cells[a.top*c.width:(a.top+1)*c.width], a.left+x
	// Half of a wide glyph cannot be shown.
	if row[at].glyph == "" && at > 0 {
		row[at-1].glyph = " "
	}
	if at+1 < len(row) && row[at+1].glyph == "" {
		row[at+1].glyph = " "
	}
	row[at] = cell{glyph, style}
}

// Fill repeats a glyph across the first row.
func (a Area) Fill(glyph string, style theme.Style) {
	for x := range a.Width {
		a.Set(x, glyph, style)
	}
}

// Rule draws a line with a title across the first row.
func (a Area) Rule(title string) {
	a.Fill("─", theme.Faint)
	a.Print(1, Span{" " + title + " ", theme.Dim})
}
