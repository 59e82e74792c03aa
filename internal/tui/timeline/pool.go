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

// showsOnePool reports whether lanes of that height show only the selected pool, with its callers. They do if the
// rows of all the pools have ever needed more, unless a filter picks among the rows. A source without calls has few
// rows to a pool, so its list only scrolls to the selected pool.
func (t *Timeline) showsOnePool(height int) bool {
	return t.peakRows > height && t.snapshot.Has().Calls && !t.filter.Hides() && t.Pool() != nil
}

// shownRows returns the first row that lanes of that height may show, and the row after the last. The timer's
// threads have no heading, and so go with the pool above them.
func (t *Timeline) shownRows(height int) (first, end int) {
	if !t.showsOnePool(height) {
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
