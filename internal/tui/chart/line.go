package chart

import (
	"math"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// A Stroke is how a line is drawn.
type Stroke uint8

// Dotted is for the ghost of an earlier run.
const (
	Thin Stroke = iota
	Filled
	Dotted
)

var strokeSamples = [...]string{Thin: "⠒", Filled: "⣶", Dotted: "⠂"}

// A Line is one figure over time.
type Line struct {
	Name   string
	Style  theme.Style
	Stroke Stroke
	// Value returns the figure for the span of time from an instant on. An unknown value leaves a gap.
	Value func(from, span time.Duration) watch.Maybe[float64]
	// Current is the value to print in the title. If it is unknown, the title has the value under the cursor.
	Current watch.Maybe[float64]
}

// A LineChart has a title with each line's current value, a plot, and a time axis.
type LineChart struct {
	Title string
	// Lines are drawn in order, so the line that matters most comes last. The title lists them in reverse.
	Lines []Line
	// MinScale is the value at the top of the plot, unless a line goes higher.
	MinScale float64
	// Label formats a value with its unit.
	Label func(float64) string
}

// Draw fills an area. An area of fewer than four rows has no time axis.
func (c LineChart) Draw(area canvas.Area, axis Axis) {
	const minHeightForAxis = 4
	if area.Height >= minHeightForAxis {
		axis.draw(area.CutBottom(1))
	}
	c.drawTitle(area.CutTop(1), axis)
	gutter := area.CutLeft(Gutter)
	if area.Width == 0 || area.Height == 0 {
		return
	}
	values, scale := c.sample(axis, area.Width*dotsAcross)
	c.drawScale(gutter, scale)
	if axis.Cursor.Known {
		for y := range area.Height {
			area.Row(y).Set(axis.columnOf(axis.Cursor.Value), "│", theme.Faint)
		}
	}
	plot := newDots(area.Width, area.Height)
	for i, line := range c.Lines {
		if line.Stroke != Dotted {
			line.plot(plot, values[i], scale)
		}
	}
	for i, line := range c.Lines {
		if line.Stroke == Dotted {
			line.plot(plot, values[i], scale)
		}
	}
	plot.draw(area)
}

// sample returns count values of each line, and the value at the top of the plot.
func (c LineChart) sample(axis Axis, count int) (values [][]watch.Maybe[float64], scale float64) {
	step := axis.Column / dotsAcross
	peak := 0.0
	for _, line := range c.Lines {
		row := make([]watch.Maybe[float64], count)
		for x := range row {
			row[x] = line.Value(axis.Start+time.Duration(x)*step, step)
			peak = max(peak, row[x].Value)
		}
		values = append(values, row)
	}
	return values, roundUp(peak, c.MinScale)
}

func (l Line) plot(plot dots, values []watch.Maybe[float64], scale float64) {
	top := plot.height*dotsUp - 1
	heightOf := func(v watch.Maybe[float64]) int {
		if v.Value <= 0 {
			return 0
		}
		return min(int(math.Round(v.Value/scale*float64(top))), top)
	}
	for x, v := range values {
		y := heightOf(v)
		switch {
		case !v.Known:
		case l.Stroke == Filled:
			if v.Value > 0 {
				plot.stroke(x, 0, y, l.Style)
			}
		case l.Stroke == Dotted:
			if x%dotsAcross == 0 && v.Value > 0 {
				plot.behind(x, y, l.Style)
			}
		case x > 0 && values[x-1].Known:
			plot.stroke(x, heightOf(values[x-1]), y, l.Style)
		default:
			plot.stroke(x, y, y, l.Style)
		}
	}
}

// drawTitle writes the title, and as many of the lines' names and values as fit whole.
func (c LineChart) drawTitle(row canvas.Area, axis Axis) {
	x := row.Print(0, canvas.Styled(theme.Strong, c.Title))
	for _, line := range slices.Backward(c.Lines) {
		value := line.Current
		if !value.Known && axis.Cursor.Known {
			value = line.Value(axis.Cursor.Value, axis.Column/dotsAcross)
		}
		text := "-"
		if value.Known {
			text = c.Label(value.Value)
		}
		entry := []canvas.Span{
			canvas.Styled(line.Style, "  "+strokeSamples[line.Stroke]+" "),
			canvas.Styled(theme.Dim, line.Name+" "),
			canvas.Styled(line.Style, text),
		}
		if x+canvas.Width(entry...) <= row.Width {
			x = row.Print(x, entry...)
		}
	}
}

// drawScale labels the top of the plot and, if the plot is tall and a row begins there, the middle.
func (c LineChart) drawScale(gutter canvas.Area, scale float64) {
	const minHeightForMiddle = 6
	height := gutter.Height
	labelMiddle := height%2 == 0 && height >= minHeightForMiddle && scale != 1
	for y := range height {
		row := gutter.Row(y)
		tick := "│"
		if y == 0 || labelMiddle && y == height/2 {
			tick = "┤"
			value := scale * float64(height-y) / float64(height)
			row.Sub(0, 0, Gutter-1, 1).PrintRight(canvas.Styled(theme.Dim, c.Label(value)))
		}
		row.Set(Gutter-1, tick, theme.Faint)
	}
}

// roundUp returns a round number that is at least value, or limit if value is within it.
func roundUp(value, limit float64) float64 {
	if value <= limit {
		return limit
	}
	unit := math.Pow(10, math.Floor(math.Log10(value)))
	for _, step := range []float64{1, 2, 3, 4, 5, 6, 8} {
		if step*unit >= value {
			return step * unit
		}
	}
	return 10 * unit
}
