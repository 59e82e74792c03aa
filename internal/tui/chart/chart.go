// Package chart draws figures over time as columns of stacked layers. Each layer has
// a texture of its own, so the chart reads without colour.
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

// A Chart is its layers from the bottom up, and how to read them.
type Chart struct {
	Title  string
	Layers []Layer
	// Tops returns how high each layer reaches in a column, or nil if that is not known.
	Tops func(column int) []float64
	// Least is the lowest that the scale may end, and Label writes a value with its unit.
	Least float64
	Label func(float64) string
}

// An Axis maps columns to time.
type Axis struct {
	Start, Column time.Duration
	Changes       []time.Duration
}

// Draw fills an area with the title, the plot and the axis.
func (c Chart) Draw(area canvas.Area, axis Axis) {
	c.drawTitle(area.CutTop(1))
	axis.Draw(area.CutBottom(1))
	labels := area.CutLeft(Gutter)
	columns, top := make([][]float64, area.Width), c.Least
	for x := range columns {
		if columns[x] = c.Tops(x); columns[x] != nil {
			top = max(top, roundUp(columns[x][len(c.Layers)-1], c.Least))
		}
	}
	for y := range labels.Height {
		line, tick := labels.Row(y), "│"
		if y == 0 || y == labels.Height/2 && labels.Height%2 == 0 && labels.Height >= 6 && top != 1 {
			tick = "┤"
			line.Sub(0, 0, Gutter-1, 1).PrintRight(canvas.Styled(theme.Dim, c.Label(top*float64(labels.Height-y)/float64(labels.Height))))
		}
		line.Set(Gutter-1, tick, theme.Faint)
	}
	for x, tops := range columns {
		c.drawColumn(area, x, tops, top)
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

// drawColumn rounds each texture up to a whole cell, so that even one orphan shows.
func (c Chart) drawColumn(plot canvas.Area, x int, tops []float64, scale float64) {
	filled, below := 0, 0.0
	for i, top := range tops {
		if top <= below {
			continue
		}
		layer, height := c.Layers[i], top/scale*float64(plot.Height)
		for until := min(max(int(math.Ceil(height-1e-9)), filled+1), plot.Height); filled < until; filled++ {
			glyph := layer.Glyph
			if part := height - float64(filled); glyph == Solid && part < 1 {
				glyph = eighths[max(0, int(math.Ceil(8*part))-1)]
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

// Draw writes the times and marks the changes, in the first row of an area with a gutter.
func (a Axis) Draw(line canvas.Area) {
	line.CutLeft(Gutter).PrintRight(canvas.Styled(theme.Dim, "0"), canvas.Styled(theme.Faint, "└"))
	line.Fill("─", theme.Faint)
	for _, at := range a.Changes {
		if at >= a.Start {
			line.Set(int((at-a.Start)/a.Column), theme.ChangeMark, theme.Key)
		}
	}
	every := 20 * a.Column
	for at := (a.Start + every - 1).Truncate(every); int((at-a.Start)/a.Column) < line.Width; at += every {
		label, x := canvas.Styled(theme.Dim, watch.Brief(at)), int((at-a.Start)/a.Column)
		if x+canvas.Width(label) <= line.Width {
			line.Print(x, label)
		}
	}
}
