package chart

import (
	"math"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// Solid is the glyph of a layer whose top is drawn to an eighth of a cell.
const Solid = "█"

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
				glyph = Bar(fraction)
			}
			plot.Row(plot.Height-1-filled).Set(x, glyph, layer.Style)
		}
		below = top
	}
}
