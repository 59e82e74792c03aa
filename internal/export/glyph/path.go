package glyph

import (
	"fmt"
	"math"
	"strings"
)

// Path returns the shape as SVG path data. Every command is relative, so the data draws
// the shape wherever a move to the cell's top left corner comes before it.
func (s Shape) Path() string {
	var path strings.Builder
	var pen Point
	for _, polygon := range s.Polygons {
		for i, point := range polygon {
			dx, dy := hundredths(point.X)-hundredths(pen.X), hundredths(point.Y)-hundredths(pen.Y)
			switch {
			case i == 0:
				fmt.Fprintf(&path, "m%g %g", dx/100, dy/100)
			case dy == 0:
				fmt.Fprintf(&path, "h%g", dx/100)
			case dx == 0:
				fmt.Fprintf(&path, "v%g", dy/100)
			default:
				fmt.Fprintf(&path, "l%g %g", dx/100, dy/100)
			}
			pen = point
		}
		path.WriteByte('z')
		pen = polygon[0]
	}
	return path.String()
}

func hundredths(pixels float32) float64 { return math.Round(float64(pixels) * 100) }
