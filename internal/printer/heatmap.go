package printer

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/pooltop/pooltop/internal/study"
)

var shades = []string{"·", "░", "▒", "▓", "█"}

// heatMap shows one figure over two settings. The setting with more values goes down the rows.
// If the other setting has too many values for the numbers to fit, the map has only shades.
func heatMap(s *study.Sweep, path string) string {
	const maxNumberedColumns = 8
	down, across := s.Vary[0], s.Vary[1]
	rowStride, columnStride := len(across.Values), 1
	if len(across.Values) > len(down.Values) {
		down, across = across, down
		rowStride, columnStride = columnStride, rowStride
	}
	title := fmt.Sprintf("%s, with %s down and %s across", path, down.Path, across.Path)
	low, high := s.Range(path)
	if low > high {
		return wrap("", title+": no run has this figure.")
	}

	numbered := len(across.Values) <= maxNumberedColumns
	header := across.Values
	if !numbered {
		header = []string{across.Values[0] + " to " + across.Values[len(across.Values)-1]}
	}
	rows := [][]string{append([]string{""}, header...)}
	widestMargin := 0.0
	for y, value := range down.Values {
		cells := make([]string, len(across.Values))
		for x := range cells {
			point := s.Points[y*rowStride+x*columnStride]
			estimate := point.Figures[path]
			widestMargin = max(widestMargin, estimate.Value.Margin())
			shade := shadeOf(estimate, low, high)
			if numbered {
				cells[x] = shade + shade + markOf(point) + estimateCells(path, estimate)[0]
			} else {
				cells[x] = shade + markOf(point)
			}
		}
		if !numbered {
			cells = []string{strings.Join(cells, "")}
		}
		rows = append(rows, append([]string{value}, cells...))
	}
	legend := fmt.Sprintf("%s from %s to %s, each within ±%s",
		strings.Join(shades, ""), formatFigure(path, low), formatFigure(path, high), formatFigure(path, widestMargin))
	return strings.Join([]string{wrap("", title), Columns(rows, "rl"), legend}, "\n")
}

// shadeOf gives the lightest shade only to the lowest value, and a blank to an unknown value.
func shadeOf(e study.Estimate, low, high float64) string {
	if !e.Known {
		return " "
	}
	fraction := (e.Value.Mean - low) / cmp.Or(high-low, 1)
	return shades[int(math.Ceil(fraction*float64(len(shades)-1)))]
}
