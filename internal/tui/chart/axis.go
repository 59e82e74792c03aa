package chart

import (
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// Gutter is the width of the labels on the left of a line chart.
const Gutter = 7

// An Axis maps columns to time.
type Axis struct {
	// Start is the time of the first column, and Column is the time that one column covers.
	Start, Column time.Duration
	// Changes are the times at which a setting was changed.
	Changes []time.Duration
	// Cursor is the instant whose values a chart prints, such as the present. It is marked by a vertical line.
	Cursor watch.Maybe[time.Duration]
}

// AxisFor returns the axis of a chart that is width cells wide, with its cursor at now. It shows at least the last
// span of time. After a fork, pass now for span, so that the ghost covers all that the two runs have done.
func AxisFor(width int, now, span time.Duration, changes []time.Duration) Axis {
	columns := time.Duration(max(width-Gutter-1, 1))
	const step = 50 * time.Millisecond // so that a span that grows does not rescale every frame
	column := max(span/columns+step-1, step).Truncate(step)
	start := max(now.Truncate(column)-columns*column, 0)
	return Axis{Start: start, Column: column, Changes: changes, Cursor: watch.Known(now)}
}

func (a Axis) columnOf(at time.Duration) int {
	if at < a.Start {
		return -1
	}
	return int((at - a.Start) / a.Column)
}

// draw writes the times and marks the changes, in a line that begins with the gutter.
// A time gives way to a change: it moves one cell to the right, or else is left out.
func (a Axis) draw(line canvas.Area) {
	line.CutLeft(Gutter).PrintRight(canvas.Styled(theme.Dim, "0"), canvas.Styled(theme.Faint, "└"))
	line.Fill("─", theme.Faint)
	interval := a.labelInterval()
	for at := (a.Start + interval - 1).Truncate(interval); a.columnOf(at) < line.Width; at += interval {
		label := canvas.Styled(theme.Dim, watch.Brief(at))
		width := canvas.Width(label)
		x := a.columnOf(at)
		if a.hasChange(x, 1) {
			x++
		}
		if x+width <= line.Width && !a.hasChange(x, width) {
			line.Print(x, label)
		}
	}
	for _, at := range a.Changes {
		line.Set(a.columnOf(at), theme.ChangeMark, theme.Key)
	}
}

// labelInterval returns the shortest round time that keeps the labels apart.
func (a Axis) labelInterval() (interval time.Duration) {
	const minColumns = 10
	for _, seconds := range []time.Duration{1, 2, 5, 10, 20, 30, 60, 120, 300, 600} {
		if interval = seconds * time.Second; interval >= minColumns*a.Column {
			return interval
		}
	}
	return minColumns * a.Column
}

func (a Axis) hasChange(x, width int) bool {
	return slices.ContainsFunc(a.Changes, func(at time.Duration) bool {
		return a.columnOf(at) >= x && a.columnOf(at) < x+width
	})
}
