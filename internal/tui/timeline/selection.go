package timeline

import (
	"github.com/pooltop/pooltop/engine/watch"
)

// Move moves the selection down by rows.
func (t *Timeline) Move(rows int) {
	t.selected, t.picked, t.cell = max(0, min(t.selected+rows, len(t.rows)-1)), true, 0
}

// Click selects what the last frame had at that place.
func (t *Timeline) Click(x, y int) {
	if y >= 1 && y <= len(t.drawn) && t.drawn[y-1] < len(t.rows) {
		t.Move(t.drawn[y-1] - t.selected)
		t.cell = x - markerWidth + 1
	}
}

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

func (t *Timeline) current() row {
	if t.selected >= len(t.rows) {
		return row{}
	}
	return t.rows[t.selected]
}

// Pool returns the pool of the selected row, or nil.
func (t *Timeline) Pool() *watch.Pool { return t.current().pool }

// Thread returns the selected thread, or nil. In a row of cells it is the one that was
// clicked, or else the one that most wants a look.
func (t *Timeline) Thread() *watch.Thread {
	switch r := t.current(); {
	case r.cells == nil:
		return r.thread
	case t.cell >= 1 && t.cell <= len(r.cells):
		return &r.cells[t.cell-1]
	default:
		return mostTelling(r.cells)
	}
}

func (t *Timeline) selectedPast() thread {
	if selected := t.Thread(); selected != nil {
		return t.of(selected.ID)
	}
	return thread{}
}

// LastCall returns the call that the selected thread works on or did last, or nil.
func (t *Timeline) LastCall() *watch.Call { return t.selectedPast().lastWork() }

// LastBackend returns the one that a call's worker, or else the selected thread, called last.
func (t *Timeline) LastBackend(c *watch.Call) string {
	if c != nil && c.Worker.ID != 0 {
		return t.of(c.Worker.ID).backend
	}
	return t.selectedPast().backend
}

// firstChoice is the first worker or, if its pool is a map, the last line with orphans.
func firstChoice(rows []row) (chosen int) {
	if len(rows) > 1 && rows[1].thread != nil {
		return 1
	}
	for i := 1; i < len(rows) && rows[i].cells != nil; i++ {
		if mostTelling(rows[i].cells).Orphaned.Known {
			chosen = i
		}
	}
	return chosen
}
