package chart

import (
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// A braille cell has two columns of four dots.
const dotsAcross, dotsUp = 2, 4

// dotBits has the bit of each dot in a braille character, by column and then from the bottom up.
var dotBits = [dotsAcross][dotsUp]uint8{{0x40, 0x04, 0x02, 0x01}, {0x80, 0x20, 0x10, 0x08}}

var brailleGlyphs = func() (glyphs [256]string) {
	for bits := range glyphs {
		glyphs[bits] = string(rune(0x2800 + bits))
	}
	return glyphs
}()

// dots is a plot of braille cells, whose origin is at the bottom left.
type dots struct {
	width, height int // in cells
	cells         []dotCell
}

type dotCell struct {
	bits  uint8
	style theme.Style
}

func newDots(width, height int) dots { return dots{width, height, make([]dotCell, width*height)} }

// stroke sets the dots of column x from one height to another. A cell has one style, that of its last stroke.
func (d dots) stroke(x, from, to int, style theme.Style) {
	for y := min(from, to); y <= max(from, to); y++ {
		cell := &d.cells[y/dotsUp*d.width+x/dotsAcross]
		cell.bits |= dotBits[x%dotsAcross][y%dotsUp]
		cell.style = style
	}
}

// behind sets one dot behind all that has been drawn. In a cell that is solid, the dot takes the cell's place, so that
// a ghost can be followed through a filled line.
func (d dots) behind(x, y int, style theme.Style) {
	const solid = 0xff
	cell := &d.cells[y/dotsUp*d.width+x/dotsAcross]
	if cell.bits == 0 || cell.bits == solid {
		*cell = dotCell{style: style}
	}
	cell.bits |= dotBits[x%dotsAcross][y%dotsUp]
}

func (d dots) draw(area canvas.Area) {
	for y := range d.height {
		row := area.Row(d.height - 1 - y)
		for x, cell := range d.cells[y*d.width:][:d.width] {
			if cell.bits != 0 {
				row.Set(x, brailleGlyphs[cell.bits], cell.style)
			}
		}
	}
}
