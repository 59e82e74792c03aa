package timeline

import (
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/ui/internal/canvas"
)

// A Timeline is a history, a selection and a zoom. The zero value is empty.
type Timeline struct {
	History

	snapshot *watch.Snapshot
	rows     []row
	selected int
	// picked is false until the user moves, so that the first worker is selected
	// as soon as there is one.
	picked   bool
	top      int
	zoom     int // levels from the usual one
	lane     lane
	pageSize int
	crowded  bool
	widest   columns
	// The most rows that there have been, and the most lines with their callers'.
	mostRows, mostLines int
}

// Show takes the state to draw, and keeps the selection on its row.
func (t *Timeline) Show(s *watch.Snapshot) {
	var was place
	if t.selected < len(t.rows) {
		was = t.rows[t.selected].place()
	}
	var foldBefore time.Duration
	if t.crowded {
		foldBefore = max(t.lane.start(), 1)
	}
	t.snapshot, t.rows = s, t.rowsOf(t.rows[:0], s, foldBefore)
	if !t.picked {
		t.selected = slices.IndexFunc(t.rows[:min(2, len(t.rows))], func(r row) bool { return r.thread != nil })
	} else if i := slices.IndexFunc(t.rows, func(r row) bool { return r.place() == was }); i >= 0 {
		t.selected = i
	}
	t.selected = max(0, min(t.selected, len(t.rows)-1))
	lines := len(t.rows)
	for _, r := range t.rows {
		if t.hasCaller(r) {
			lines++
		}
	}
	t.mostRows, t.mostLines = max(t.mostRows, len(t.rows)), max(t.mostLines, lines)
}

// Needs returns how many lines the rows could use of those available: a lane for
// every caller if they all fit, and otherwise one for the selected row's. It goes
// by the most rows that there have been, so that nothing jumps back and forth.
func (t *Timeline) Needs(available int) int {
	if t.mostLines <= available {
		return t.mostLines
	}
	return t.mostRows + 1
}

// Move moves the selection down by rows.
func (t *Timeline) Move(rows int) {
	t.selected, t.picked = max(0, min(t.selected+rows, len(t.rows)-1)), true
}

// Page returns how many rows fit on the screen.
func (t *Timeline) Page() int { return max(t.pageSize, 1) }

// NextPool selects the heading of the next pool, or with -1 of the one before. It
// reports whether that took it round the end.
func (t *Timeline) NextPool(direction int) (wrapped bool) {
	for n, current := 1, t.Pool(); n < len(t.rows); n++ {
		beyond := t.selected + direction*n
		if i := (beyond + len(t.rows)) % len(t.rows); t.rows[i].pool != current && t.rows[i].place().thread == 0 {
			t.selected, t.top, t.picked = i, i, true
			return i != beyond
		}
	}
	return true
}

// EndPool selects the heading of the first pool, or with -1 of the last.
func (t *Timeline) EndPool(direction int) {
	t.selected, t.picked = 0, true
	if direction < 0 {
		t.NextPool(direction)
	}
}

// Call returns the call that the selected thread works on, or 0.
func (t *Timeline) Call() int64 {
	if t.selected >= len(t.rows) || t.rows[t.selected].thread == nil {
		return 0
	}
	return t.rows[t.selected].thread.Call
}

// Pool returns the pool of the selected row, or nil.
func (t *Timeline) Pool() *watch.Pool {
	if t.selected >= len(t.rows) {
		return nil
	}
	return t.rows[t.selected].pool
}

// Zoom shows more time for a positive number of levels, and less for a negative one.
func (t *Timeline) Zoom(levels int) {
	usual := usualZoom(t.lane.width)
	t.zoom = max(0, min(usual+t.zoom+levels, len(cellSizes)-1)) - usual
}

// Draw fills an area with the axis and the rows around the selection, which it marks
// if the keys are its own.
func (t *Timeline) Draw(area canvas.Area, focused bool) {
	s, columns := t.snapshot, t.columnsFor(area.Width)
	t.lane.width = area.Width - columns.total()
	t.Zoom(0)
	t.lane.scale = newScale(s.At, t.lane.width, usualZoom(t.lane.width)+t.zoom, s.Ending != nil)

	axis := area.CutTop(1)
	paired := t.arrange(area.Height)
	i := t.top
	for ; i < len(t.rows) && area.Height > 0; i++ {
		r := t.rows[i]
		withCaller := t.hasCaller(r) && (paired || i == t.selected) && area.Height > 1
		if withCaller {
			t.drawCaller(area.CutTop(1), columns, r)
		}
		t.drawRow(area.CutTop(1), columns, r, withCaller, focused && i == t.selected)
	}
	t.lane.drawAxis(columns.draw(axis, titles(t.top, len(t.rows)-i)))
}

// arrange scrolls to the selection, and reports whether every caller's lane fits.
func (t *Timeline) arrange(height int) (paired bool) {
	t.crowded = t.crowded || len(t.rows) > height
	t.pageSize = height
	if len(t.rows) > 0 && t.hasCaller(t.rows[t.selected]) {
		t.pageSize--
	}
	t.top = max(t.top, t.selected-t.pageSize+1)
	t.top = max(0, min(t.top, t.selected, len(t.rows)-t.pageSize))
	return t.mostLines <= height
}

func (t *Timeline) drawCaller(line canvas.Area, columns columns, r row) {
	past := t.of(r.thread.ID)
	t.lane.reset()
	t.lane.caller(past, t.timeoutOf)
	t.lane.draw(columns.draw(line, callerLabel(past.lastWork(), t.snapshot.At)), t.snapshot.Ending == nil)
}

func (t *Timeline) drawRow(line canvas.Area, columns columns, r row, withCaller, selected bool) {
	label := rowLabel(r, t.of(r.place().thread).lastWork(), t.snapshot)
	label.selected = selected
	if withCaller {
		label.tie = "└"
	}
	area := columns.draw(line, label)
	t.lane.reset()
	switch {
	case r.thread != nil:
		t.lane.worker(r.thread, t.of(r.thread.ID), withCaller)
	case r.folded == 0:
		t.lane.drawQueue(area, t.pool(r.place().pool))
	}
	t.lane.draw(area, t.snapshot.Ending == nil)
}

func (t *Timeline) timeoutOf(c *watch.Call) watch.Maybe[time.Duration] {
	for _, command := range t.snapshot.Commands {
		if c.Step == watch.CommandStep && command.Name == c.Target {
			return command.Timeout
		}
	}
	return watch.Maybe[time.Duration]{}
}
