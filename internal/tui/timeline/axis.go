package timeline

import (
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
)

// An Axis is one set of columns and one scale, which several timelines share so that their instants line up.
type Axis struct {
	columns columns
	scale   scale
}

// NewAxis returns the axis for timelines that are width cells wide, and have been shown a snapshot.
// It has room for span from the start, and scrolls once now has outgrown the history that is kept.
func NewAxis(width int, now, span time.Duration, timelines []*Timeline) Axis {
	var c columns
	for _, t := range timelines {
		own := t.columnsFor(width)
		c = columns{
			name:   max(c.name, own.name),
			state:  own.state,
			age:    own.age,
			tenant: max(c.tenant, own.tenant),
			doing:  own.doing,
		}
		c.name = max(c.name, min(t.widest.name, width/3)) // the call's column is left out, for whole names
	}
	laneWidth := max(width-c.total(), 1)
	level := levelFor(min(span, retention), laneWidth-2)
	return Axis{c, newScale(now, laneWidth, level, false)}
}

// Draw writes the axis's times above the lanes, and returns the part of the line that is left of them.
func (a Axis) Draw(line canvas.Area) (rest canvas.Area) {
	rest = line.CutLeft(a.columns.total())
	a.scale.drawAxis(line)
	return rest
}

// FewestLines returns how many lines DrawOn needs for the workers and their callers alone.
func (t *Timeline) FewestLines() int { return t.linesOf(t.workerRows()) }

// AllLines returns how many lines DrawOn needs for every row.
func (t *Timeline) AllLines() int { return t.linesOf(t.tellingRows()) }

func (t *Timeline) linesOf(rows []row) int {
	lines := len(rows)
	for _, r := range rows {
		if t.hasCaller(r) {
			lines++
		}
	}
	return lines
}

// tellingRows leaves out the heading of a lone worker whose pool has neither queued nor rejected any work.
func (t *Timeline) tellingRows() []row {
	workers := t.workerRows()
	if len(workers) == 1 && !workers[0].isHeading() && t.rows[0].isHeading() {
		if p := workers[0].pool; p != nil && p.PeakQueued.Value == 0 && p.Rejected.Value == 0 {
			return t.rows[1:]
		}
	}
	return t.rows
}

// workerRows leaves out Hystrix's timer, and the heading if there is only one.
func (t *Timeline) workerRows() []row {
	rows := slices.DeleteFunc(slices.Clone(t.rows), func(r row) bool { return r.key().pool == watch.TimerPool })
	if len(rows) > 1 && !slices.ContainsFunc(rows[1:], row.isHeading) {
		return rows[1:]
	}
	return rows
}

// DrawOn fills an area with lanes on a shared axis, and returns how many rows it left out. Where room is short it
// keeps the workers, from the preferred pool on.
func (t *Timeline) DrawOn(axis Axis, area canvas.Area) (hidden int) {
	t.lane.scale = axis.scale
	t.lane.now = t.snapshot.At
	rows := t.tellingRows()
	if t.linesOf(rows) > area.Height {
		rows = t.workerRows()
	}
	withCallers := t.linesOf(rows) <= area.Height
	hidden = max(len(rows)-area.Height, 0)
	if hidden > 0 {
		rows = t.rows[max(0, min(t.headingOf(t.preferred), len(t.rows)-area.Height)):][:area.Height]
	}
	for _, r := range rows {
		withCaller := withCallers && t.hasCaller(r)
		if withCaller {
			t.drawCaller(area.CutTop(1), axis.columns, r)
		}
		switch line := area.CutTop(1); {
		case r.cells != nil:
			drawCells(line, r.cells, false)
		case r.isHeading():
			t.drawHeadingRow(line, axis.columns, r, false)
		default:
			t.drawRow(line, axis.columns, r, withCaller, false)
		}
	}
	return hidden
}
