// Package chart draws figures over time as columns of stacked layers, for the interface's view of the pools.
// Each layer of a [Chart] has its own glyph, so the chart can be read without colour.
package chart

import (
	"math"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// Solid is the glyph of a layer whose top is drawn to an eighth of a cell.
const Solid = "█"

// Gutter is the width of the labels on the left.
const Gutter = 7

var eighths = []string{"▁", "▂", "▃", "▄", "▅", "▆", "▇", Solid}

// A Layer is one band of a chart.
type Layer struct {
	Name, Glyph string
	Style       theme.Style
}

// A Chart describes what to draw. It keeps no state between frames.
type Chart struct {
	Title string
	// Layers are stacked from the bottom up.
	Layers []Layer
	// Tops returns the value at the top of each layer in a column, or nil if the column has no data.
	Tops func(column int) []float64
	// MinScale is the value at the top of the plot, unless a column is higher.
	MinScale float64
	// Label formats a value with its unit.
	Label func(float64) string
}

// An Axis maps columns to time.
type Axis struct {
	// Start is the time of the first column, and Column is the time that one column covers.
	Start, Column time.Duration
	// Changes are the times at which a setting was changed.
	Changes []time.Duration
}

// Draw fills an area with the title, the plot and the axis.
func (c Chart) Draw(area canvas.Area, axis Axis) {
	c.drawTitle(area.CutTop(1))
	axis.draw(area.CutBottom(1))
	gutter := area.CutLeft(Gutter)

	scale := c.MinScale
	columns := make([][]float64, area.Width)
	for x := range columns {
		columns[x] = c.Tops(x)
		if columns[x] != nil {
			highest := columns[x][len(c.Layers)-1]
			scale = max(scale, roundUp(highest, c.MinScale))
		}
	}
	c.drawScale(gutter, scale)
	for x, tops := range columns {
		c.drawColumn(area, x, tops, scale)
	}
}

// drawScale labels the top of the plot and, if a row begins exactly there, the middle.
func (c Chart) drawScale(gutter canvas.Area, scale float64) {
	const minHeightForMiddle = 6
	height := gutter.Height
	labelMiddle := height%2 == 0 && height >= minHeightForMiddle && scale != 1
	for y := range height {
		line := gutter.Row(y)
		tick := "│"
		if y == 0 || labelMiddle && y == height/2 {
			tick = "┤"
			value := scale * float64(height-y) / float64(height)
			line.Sub(0, 0, Gutter-1, 1).PrintRight(canvas.Styled(theme.Dim, c.Label(value)))
		}
		line.Set(Gutter-1, tick, theme.Faint)
	}
}

func (c Chart) drawTitle(line canvas.Area) {
	x := line.Print(0, canvas.Styled(theme.Strong, c.Title))
	for _, l := range c.Layers {
		if l.Name != "" {
			x = line.Print(x+1, canvas.Styled(l.Style, l.Glyph), canvas.Styled(theme.Dim, " "+l.Name))
		}
	}
}

// drawColumn gives each layer that is not empty at least one cell, so that even one orphan shows.
func (c Chart) drawColumn(plot canvas.Area, x int, tops []float64, scale float64) {
	const roundingError = 1e-9
	filled := 0  // cells
	below := 0.0 // the top of the layer underneath
	for i, top := range tops {
		if top <= below {
			continue
		}
		layer := c.Layers[i]
		height := top / scale * float64(plot.Height)
		cells := max(int(math.Ceil(height-roundingError)), filled+1)
		for ; filled < min(cells, plot.Height); filled++ {
			glyph := layer.Glyph
			fraction := height - float64(filled)
			if glyph == Solid && fraction < 1 {
				glyph = eighths[max(0, int(math.Ceil(8*fraction))-1)]
			}
			plot.Row(plot.Height-1-filled).Set(x, glyph, layer.Style)
		}
		below = top
	}
}

// roundUp returns a round number that is at least value, or limit if value is within it.
func roundUp(value, limit float64) float64 {
	if value <= limit {
		return limit
	}
	unit := math.Pow(10, math.Floor(math.Log10(value)))
	for _, step := range []float64{1, 2, 4, 6, 8} {
		if step*unit >= value {
			return step * unit
		}
	}
	return 10 * unit
}

// draw writes the times and marks the changes, in a line that begins with the gutter.
func (a Axis) draw(line canvas.Area) {
	const columnsPerLabel = 20
	line.CutLeft(Gutter).PrintRight(canvas.Styled(theme.Dim, "0"), canvas.Styled(theme.Faint, "└"))
	line.Fill("─", theme.Faint)
	for _, at := range a.Changes {
		if at >= a.Start {
			line.Set(a.columnOf(at), theme.ChangeMark, theme.Key)
		}
	}
	interval := columnsPerLabel * a.Column
	first := (a.Start + interval - 1).Truncate(interval)
	for at := first; a.columnOf(at) < line.Width; at += interval {
		label := canvas.Styled(theme.Dim, watch.Brief(at))
		if x := a.columnOf(at); x+canvas.Width(label) <= line.Width {
			line.Print(x, label)
		}
	}
}

func (a Axis) columnOf(at time.Duration) int { return int((at - a.Start) / a.Column) }
