package timeline

import (
	"slices"
)

// Prefer names the pool to select from the next Show on, for as long as the user has selected nothing.
func (t *Timeline) Prefer(pool string) { t.preferred = pool }

// Release drops the user's selection, so that the selection follows the preferred pool again.
func (t *Timeline) Release() { t.userSelected = false }

// SelectPool selects a pool's heading as the user's choice, and scrolls that heading to the top.
func (t *Timeline) SelectPool(name string) {
	if heading := t.headingOf(name); heading >= 0 {
		t.Move(heading - t.selected)
		t.top = heading
	}
}

// headingOf returns the row of a pool's heading, or -1.
func (t *Timeline) headingOf(pool string) int {
	return slices.IndexFunc(t.rows, func(r row) bool { return r.pool != nil && r.isHeading() && r.pool.Name == pool })
}

// ShowsOnePool reports whether Draw shows only the selected pool's lanes, with their callers. It does once the rows
// of all the pools have overflowed the area, unless a filter picks among them or the pool has no lanes of its own.
func (t *Timeline) ShowsOnePool() bool {
	pool := t.Pool()
	return t.crowded && !t.filter.Hides() && pool != nil && (t.snapshot.Has().Calls || len(pool.Workers) > 0)
}

// shownRows returns the first row that Draw may show, and the row after the last. The timer's threads have no
// heading, and so go with the pool above them.
func (t *Timeline) shownRows() (first, end int) {
	if !t.ShowsOnePool() {
		return 0, len(t.rows)
	}
	first, end = t.selected, t.selected+1
	for first > 0 && !t.rows[first].isHeading() {
		first--
	}
	for end < len(t.rows) && !t.rows[end].isHeading() {
		end++
	}
	return first, end
}
