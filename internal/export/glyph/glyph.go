// Package glyph has the outline of each line, block, braille pattern and mark that pooltop draws, as a [Shape].
// Fonts lack many of them, and leave gaps between the rest. Packages svg, page and raster draw the outlines instead.
package glyph

import (
	"math"
	"slices"
)

// The geometry of a cell, in pixels. The straight edges of every shape are on whole pixels.
const (
	CellWidth  = 9
	CellHeight = 18
	// FontSize gives a usual monospaced font the cell's width.
	FontSize = 15
	Baseline = 14
	// Margin is the space around a picture's cells.
	Margin = 12
)

// A Point is in pixels from the cell's top left corner.
type Point struct{ X, Y float32 }

// A Polygon is filled if it runs clockwise, and is a hole if it runs the other way.
type Polygon []Point

// A Shape is what one character draws in its cell.
type Shape struct {
	Polygons []Polygon
	// Opacity is 1, except for the shades.
	Opacity float32
}

// A line runs through the pixels of this column, or of this row.
const lineX, lineY = 4, 9

// Of returns a character's shape. It reports false for a character that a font should draw.
func Of(r rune) (_ Shape, found bool) {
	if r >= '░' && r <= '▓' {
		return Shape{Polygons: []Polygon{box(0, 2, CellWidth, CellHeight-3)}, Opacity: float32(r-'░'+1) / 4}, true
	}
	polygons := polygonsOf(r)
	return Shape{Polygons: polygons, Opacity: 1}, polygons != nil
}

func polygonsOf(r rune) []Polygon {
	switch {
	case r < '·':
		return nil
	case r >= '▁' && r <= '█':
		height := eighths(int(r-'▁')+1, CellHeight)
		return []Polygon{box(0, CellHeight-height, CellWidth, height)}
	case r >= '▉' && r <= '▏':
		return []Polygon{box(0, 0, eighths(int('▏'-r)+1, CellWidth), CellHeight)}
	case r >= '⠀' && r <= '⣿':
		return braille(byte(r - '⠀'))
	}
	if polygons := line(r); polygons != nil {
		return polygons
	}
	return mark(r)
}

func eighths(count int, whole float64) float32 {
	return float32(math.Round(float64(count) * whole / 8))
}

// braille has a dot for each bit, in the order in which Unicode numbers the dots.
func braille(bits byte) []Polygon {
	dots := []Polygon{}
	for bit, at := range []Point{{1, 1}, {1, 6}, {1, 10}, {6, 1}, {6, 6}, {6, 10}, {1, 15}, {6, 15}} {
		if bits&(1<<bit) != 0 {
			dots = append(dots, box(at.X, at.Y, 2, 2))
		}
	}
	return dots
}

func line(r rune) []Polygon {
	across, upright := box(0, lineY, CellWidth, 1), box(lineX, 0, 1, CellHeight)
	left, right := box(0, lineY, lineX, 1), box(lineX+1, lineY, CellWidth-lineX-1, 1)
	up, down := box(lineX, 0, 1, lineY+1), box(lineX, lineY, 1, CellHeight-lineY)
	switch r {
	case '─':
		return []Polygon{across}
	case '━':
		return []Polygon{box(0, lineY-1, CellWidth, 3)}
	case '┄':
		return []Polygon{box(0, lineY, 2, 1), box(3, lineY, 2, 1), box(6, lineY, 2, 1)}
	case '│':
		return []Polygon{upright}
	case '┌':
		return []Polygon{down, right}
	case '┐':
		return []Polygon{down, left}
	case '└':
		return []Polygon{up, right}
	case '┘':
		return []Polygon{up, left}
	case '├':
		return []Polygon{upright, right}
	case '┤':
		return []Polygon{upright, left}
	case '┬':
		return []Polygon{down, left, right}
	case '┴':
		return []Polygon{up, left, right}
	case '┼':
		return []Polygon{upright, left, right}
	case '╭':
		return []Polygon{bend(Point{CellWidth, lineY + 5}, 180), box(lineX, lineY+5, 1, CellHeight-lineY-5)}
	case '╮':
		return []Polygon{bend(Point{0, lineY + 5}, 270), box(lineX, lineY+5, 1, CellHeight-lineY-5)}
	case '╯':
		return []Polygon{bend(Point{0, lineY - 4}, 0), box(lineX, 0, 1, lineY-4)}
	case '╰':
		return []Polygon{bend(Point{CellWidth, lineY - 4}, 90), box(lineX, 0, 1, lineY-4)}
	default:
		return nil
	}
}

func mark(r rune) []Polygon {
	centre := Point{lineX + 0.5, lineY + 0.5}
	pointingDown := Polygon{{0, 5}, {9, 5}, {4.5, 14}}
	switch r {
	case '·':
		return []Polygon{box(lineX, lineY, 2, 2)}
	case '•':
		return []Polygon{arc(centre, 2.5, 0, 360)}
	case '●':
		return []Polygon{arc(centre, 4, 0, 360)}
	case '■':
		return []Polygon{box(0, 5, 8, 9)}
	case '▦':
		var squares []Polygon
		for i := range 9 {
			squares = append(squares, box(float32(i%3*3), float32(4+i/3*4), 2, 3))
		}
		return squares
	case '▞':
		return []Polygon{box(4, 0, 5, 9), box(0, 9, 4, 9)}
	case '◆':
		return []Polygon{{{4.5, 5}, {9, 9.5}, {4.5, 14}, {0, 9.5}}}
	case '▼':
		return []Polygon{pointingDown}
	case '▽':
		return []Polygon{pointingDown, {{1.6, 6}, {4.5, 11.8}, {7.4, 6}}}
	case '▶':
		return []Polygon{{{1, 5}, {9, 9.5}, {1, 14}}}
	case '◀':
		return []Polygon{{{8, 5}, {8, 14}, {0, 9.5}}}
	case '↻':
		ring := slices.Concat(arc(centre, 4, 0, 280), reversed(arc(centre, 2.8, 0, 280)))
		return []Polygon{ring, {{4.5, 3.5}, {8, 6}, {4.5, 8.5}}}
	default:
		return nil
	}
}

func box(x, y, width, height float32) Polygon {
	return Polygon{{x, y}, {x + width, y}, {x + width, y + height}, {x, y + height}}
}

// bend is a quarter of a ring that is one pixel wide.
func bend(centre Point, fromDegrees int) Polygon {
	return slices.Concat(arc(centre, 5, fromDegrees, 90), reversed(arc(centre, 4, fromDegrees, 90)))
}

// arc runs clockwise. Its angles count from the right.
func arc(centre Point, radius float64, fromDegrees, degrees int) (points Polygon) {
	steps := degrees / 20
	for step := range steps + 1 {
		sin, cos := math.Sincos((float64(fromDegrees) + float64(degrees*step)/float64(steps)) * math.Pi / 180)
		points = append(points, Point{centre.X + float32(radius*cos), centre.Y + float32(radius*sin)})
	}
	return points
}

func reversed(points Polygon) Polygon {
	slices.Reverse(points)
	return points
}
