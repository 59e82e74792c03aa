// Package canvas is a grid of cells on which the interface and its widgets draw a frame. Drawing goes through an
// [Area], a rectangle of a [Canvas]. Nothing drawn can leave its area or send a control sequence to the terminal.
package canvas

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/tui/theme"
)

// A Canvas is the grid. It reuses its memory from one frame to the next. The zero value is empty.
type Canvas struct {
	width, height int
	cells         []cell
	zones         []zone
	lastFrameSize int // in bytes
}

type cell struct {
	glyph string // empty in the second cell of a wide glyph
	style theme.Style
}

var blank = cell{glyph: " "}

// Clear blanks the canvas at a new size, and returns the area that covers the canvas.
func (c *Canvas) Clear(width, height int) Area {
	c.width, c.height = max(width, 0), max(height, 0)
	c.IgnoreClicks()
	size := c.width * c.height
	c.cells = slices.Grow(c.cells[:0], size)[:size]
	for i := range c.cells {
		c.cells[i] = blank
	}
	return Area{canvas: c, Width: c.width, Height: c.height}
}

func (c *Canvas) row(y int) []cell { return c.cells[y*c.width : (y+1)*c.width] }

// FillsRow reports whether the line that Render gives for a row reaches the right edge.
func (c *Canvas) FillsRow(y int) bool { return len(withoutTrailingBlanks(c.row(y))) == c.width }

func withoutTrailingBlanks(row []cell) []cell {
	for len(row) > 0 && row[len(row)-1] == blank {
		row = row[:len(row)-1]
	}
	return row
}

// Render returns the rows as lines of styled text, without trailing blanks.
// If ascii is true, pooltop's own glyphs are replaced by ASCII characters.
func (c *Canvas) Render(palette *theme.Palette, ascii bool) string {
	var frame strings.Builder
	frame.Grow(c.lastFrameSize + c.lastFrameSize/8)
	for y := range c.height {
		if y > 0 {
			frame.WriteByte('\n')
		}
		current := theme.Plain
		for _, each := range withoutTrailingBlanks(c.row(y)) {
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
	c.lastFrameSize = frame.Len()
	return frame.String()
}
