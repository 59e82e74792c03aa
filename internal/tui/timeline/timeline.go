package timeline

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/filter"
)

// A Timeline is a history, a selection and a window on time. The zero value is empty.
// For each frame call Add, Show and then Draw. It is not safe for concurrent use.
type Timeline struct {
	History

	snapshot *watch.Snapshot
	filter   filter.Filter
	rows     []row
	// matching is how many threads match the filter, and total is how many there are.
	matching, total int

	selected int // a row
	// clickedCell counts from 1 along a line of a grid. It is 0 if no cell was clicked.
	clickedCell int
	// Until userSelected is true, the first worker is selected as soon as a worker exists.
	userSelected bool
	// preferred names the pool that is selected until then.
	preferred string
	top       int   // the first row shown
	drawn     []int // the row on each line of the last frame

	zoom int // in levels from the default
	// pinned is the lane's left edge while the user has panned away from now.
	pinned watch.Maybe[time.Duration]
	fitAll bool
	lane   lane

	width int
	// These only ever grow, so that the layout does not jump back and forth.
	crowded   bool // the rows have overflowed the area
	widest    columns
	peakRows  int
	peakLines int // with a line for each row's caller
}

// Resize sets the width for which the next Show lays out the grids of large pools.
func (t *Timeline) Resize(width int) { t.width = width }

// Show sets the snapshot and the filter to draw. The selection stays on its row, wherever that row moves.
func (t *Timeline) Show(s *watch.Snapshot, f filter.Filter) {
	selectedKey := t.current().key()
	t.snapshot = s
	t.filter = f
	t.listRows()
	if !t.userSelected {
		t.top = max(t.headingOf(t.preferred), 0)
		t.selected = t.initialSelection(t.top)
	} else if i := slices.IndexFunc(t.rows, func(r row) bool { return r.key() == selectedKey }); i >= 0 {
		t.selected = i
	}
	t.selected = max(0, min(t.selected, len(t.rows)-1))

	lines := len(t.rows)
	for _, r := range t.rows {
		if t.hasCaller(r) {
			lines++
		}
	}
	t.peakRows = max(t.peakRows, len(t.rows))
	t.peakLines = max(t.peakLines, lines)
}

// LinesNeeded returns how many lines the rows have needed at their peak. That includes a lane for every caller
// if those fit in the available lines, and otherwise only for the selected row's caller.
func (t *Timeline) LinesNeeded(available int) int {
	if t.peakLines <= available {
		return t.peakLines
	}
	return t.peakRows + 1
}

// Counts returns how many threads match the filter, and how many there are.
func (t *Timeline) Counts() (matching, total int) { return t.matching, t.total }

// Draw fills an area with the axis and the rows around the selection. It marks the selection only if focused is true.
func (t *Timeline) Draw(area canvas.Area, focused bool) {
	columns := t.columnsFor(area.Width)
	t.setScale(max(area.Width-columns.total(), 1))
	axis := area.CutTop(1)
	t.crowded = t.crowded || len(t.rows) > area.Height
	first, end := t.shownRows(area.Height)
	t.scrollToSelection(area.Height, first, end)
	allCallersFit := t.peakLines <= area.Height || t.showsOnePool(area.Height) && 2*(end-first)-1 <= area.Height

	t.drawn = t.drawn[:0]
	i := t.top
	for ; i < end && area.Height > 0; i++ {
		r := t.rows[i]
		selected := focused && i == t.selected
		withCaller := t.hasCaller(r) && (allCallersFit || i == t.selected) && area.Height > 1
		if withCaller && t.hostOf(r.pool) != "" {
			t.drawRemotePair(area.CutTop(2), columns, r, selected)
			t.drawn = append(t.drawn, i, i)
			continue
		}
		if withCaller {
			t.drawCaller(area.CutTop(1), columns, r)
			t.drawn = append(t.drawn, i)
		}
		line := area.CutTop(1)
		switch {
		case r.cells != nil:
			drawCells(line, r.cells, selected)
		case !t.snapshot.Has().Calls:
			t.drawSampledRow(line, columns, r, selected)
		case r.isHeading():
			t.drawHeadingRow(line, columns, r, selected)
		default:
			t.drawRow(line, columns, r, withCaller, selected)
		}
		t.drawn = append(t.drawn, i)
	}
	t.drawTitles(axis, columns, t.top-first, end-i)
}

func (t *Timeline) drawTitles(axis canvas.Area, columns columns, rowsAbove, rowsBelow int) {
	has := t.snapshot.Has()
	heading := titles(rowsAbove, rowsBelow)
	if !has.Calls {
		heading.call.Text = " CPU"
	}
	if !has.Calls && !has.Stacks {
		heading.name.Text = strings.Replace(heading.name.Text, "THREAD", "POOL", 1)
		heading.age.Text = "QUEUE"
	}
	if t.top < len(t.rows) && t.rows[t.top].cells != nil {
		pool := cmp.Or(t.rows[t.top].key().pool, "callers")
		axis.Print(markerWidth, heading.name, dim("  "+pool+": one cell a worker, oldest first"))
		return
	}
	t.lane.drawAxis(columns.draw(axis, heading))
}

// scrollToSelection scrolls among the rows from first up to end.
func (t *Timeline) scrollToSelection(height, first, end int) {
	if len(t.rows) > 0 && t.hasCaller(t.rows[t.selected]) {
		height-- // for the caller's lane
	}
	t.top = first + canvas.ScrollTo(t.selected-first, t.top-first, height, end-first)
}

func (t *Timeline) drawCaller(line canvas.Area, columns columns, r row) {
	history := t.historyOf(r.thread.ID)
	area := columns.draw(line, callerLabel(history.lastWork(), r.thread, t.snapshot.At))
	t.lane.reset()
	t.lane.markCallers(history, t.timeoutOf)
	t.lane.draw(area, t.snapshot.Ending == nil)
}

func (t *Timeline) drawRow(line canvas.Area, columns columns, r row, withCaller, selected bool) {
	history := t.historyOf(r.key().thread)
	label := rowLabel(r, history.lastWork(), t.snapshot)
	label.selected = selected
	if withCaller {
		label.bracket = "└"
	}
	area := columns.draw(line, label)
	t.lane.reset()
	if r.thread != nil {
		t.lane.markWorker(r.thread, history, withCaller)
		t.lane.captionWork(history.work, t.processes)
		t.lane.note = deadlineNote(r.thread, t.snapshot.Backends)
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
