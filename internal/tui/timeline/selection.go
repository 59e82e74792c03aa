package timeline

import (
	"github.com/pooltop/pooltop/engine/watch"
)

// Move moves the selection down by a number of rows, or up if the number is negative.
func (t *Timeline) Move(rows int) {
	t.selected = max(0, min(t.selected+rows, len(t.rows)-1))
	t.userSelected = true
	t.clickedCell = 0
}

// KeepSelection stops the selection from following the trouble, as moving it does.
func (t *Timeline) KeepSelection() { t.userSelected = true }

// Click selects what the last frame showed at a point of the timeline's area.
func (t *Timeline) Click(x, y int) {
	line := y - 1 // below the axis
	if line < 0 || line >= len(t.drawn) || t.drawn[line] >= len(t.rows) {
		return
	}
	t.Move(t.drawn[line] - t.selected)
	t.clickedCell = x - markerWidth + 1
}

// NextPool selects the heading of the next pool if direction is +1, or of the previous pool if it is -1.
// It reports whether the search went past the end of the rows.
func (t *Timeline) NextPool(direction int) (wrapped bool) {
	current := t.Pool()
	for distance := 1; distance < len(t.rows); distance++ {
		unwrapped := t.selected + direction*distance
		i := (unwrapped + len(t.rows)) % len(t.rows)
		if t.rows[i].pool != current && t.rows[i].isHeading() {
			t.selected = i
			t.top = i
			t.userSelected = true
			return i != unwrapped
		}
	}
	return true
}

// SelectOuterPool selects the heading of the first pool if direction is +1, or of the last pool if it is -1.
func (t *Timeline) SelectOuterPool(direction int) {
	t.selected = 0
	t.userSelected = true
	if direction < 0 {
		t.NextPool(direction)
	}
}

func (t *Timeline) current() row {
	if t.selected >= len(t.rows) {
		return row{}
	}
	return t.rows[t.selected]
}

// Pool returns the pool of the selected row, or nil.
func (t *Timeline) Pool() *watch.Pool { return t.current().pool }

// Thread returns the selected thread, or nil. In a line of a grid, that is the thread that was
// clicked, or else the most urgent thread.
func (t *Timeline) Thread() *watch.Thread {
	switch r := t.current(); {
	case r.cells == nil:
		return r.thread
	case t.clickedCell >= 1 && t.clickedCell <= len(r.cells):
		return &r.cells[t.clickedCell-1]
	default:
		return mostUrgent(r.cells)
	}
}

func (t *Timeline) selectedHistory() threadHistory {
	if selected := t.Thread(); selected != nil {
		return t.historyOf(selected.ID)
	}
	return threadHistory{}
}

// LastCall returns the call that the selected thread works on or did last, or nil.
func (t *Timeline) LastCall() *watch.Call { return t.selectedHistory().lastWork() }

// LastBackend names the backend that c's worker, or else the selected thread, called last. c may be nil.
func (t *Timeline) LastBackend(c *watch.Call) string {
	if c != nil && c.Worker.ID != 0 {
		return t.historyOf(c.Worker.ID).backend
	}
	return t.selectedHistory().backend
}

// initialSelection returns the row of the first worker under a heading or, in a grid, the last line with orphans.
func (t *Timeline) initialSelection(heading int) int {
	if next := heading + 1; next < len(t.rows) && t.rows[next].thread != nil {
		return next
	}
	end := heading + 1
	for end < len(t.rows) && t.rows[end].cells != nil {
		end++
	}
	for i := end - 1; i > heading; i-- {
		if t.rows[i].pool != nil && t.rows[i].pool.Orphans == watch.Known(0) {
			break
		}
		if mostUrgent(t.rows[i].cells).Orphaned.Known {
			return i
		}
	}
	return heading
}
