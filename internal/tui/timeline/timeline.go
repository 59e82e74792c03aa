package timeline

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/sieve"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// A Timeline is a history, a selection and a window on time. The zero value is empty.
type Timeline struct {
	History

	snapshot *watch.Snapshot
	sieve    sieve.Sieve
	rows     []row
	// wanted is how many threads pass the sieve, of a total.
	wanted, total int

	selected int
	cell     int // of a row of cells, from 1, if one was clicked
	// picked is false until the user moves, so that the first worker is selected
	// as soon as there is one.
	picked bool
	top    int
	drawn  []int // the row on each line of the last frame

	zoom int // levels from the usual one
	// pinned is the lane's left edge while it does not follow now.
	pinned watch.Maybe[time.Duration]
	fitAll bool
	lane   lane

	width   int
	crowded bool
	widest  columns
	// The most rows that there have been, and the most lines with their callers'.
	mostRows, mostLines int
}

// Resize sets the width for which the next Show lays its maps out.
func (t *Timeline) Resize(width int) { t.width = width }

// Show takes the state to draw, and keeps the selection on its row.
func (t *Timeline) Show(s *watch.Snapshot, wanted sieve.Sieve) {
	was := t.current().place()
	t.snapshot, t.sieve = s, wanted
	t.listRows()
	if !t.picked {
		t.selected = firstChoice(t.rows)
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

// Counts returns how many threads pass the sieve, and how many there are.
func (t *Timeline) Counts() (wanted, total int) { return t.wanted, t.total }

// Pan moves the window back or forward by a quarter, until it meets now again.
func (t *Timeline) Pan(direction int) {
	l := t.lane.scale
	if l.width <= 0 {
		return
	}
	following := newScale(l.now, l.width, t.usualZoom()+t.zoom, t.snapshot.Ending != nil || !t.snapshot.Has().History).start()
	start := max(cmp.Or(t.pinned, watch.Known(l.start())).Value+time.Duration(direction*l.width/4)*l.cell, l.now-remembered, 0)
	t.pinned = watch.Maybe[time.Duration]{}
	if start < following {
		t.pinned = watch.Known(start)
	}
}

// Panned reports whether the window has stopped following now.
func (t *Timeline) Panned() bool { return t.pinned.Known }

// Follow brings the window back to now.
func (t *Timeline) Follow() { t.pinned = watch.Maybe[time.Duration]{} }

// FitAll zooms to show all that is remembered.
func (t *Timeline) FitAll() { t.fitAll = true }

// usualZoom shows all the past of a source that is sampled, and so moves slowly.
func (t *Timeline) usualZoom() int {
	const least = 30 * time.Second
	if s := t.snapshot; !s.Has().History {
		return levelFor(min(cmp.Or(s.Length.Value, max(s.At, least)), remembered), t.lane.width-2)
	}
	return usualZoom(t.lane.width)
}

// Zoom shows more time for a positive number of levels, and less for a negative one.
func (t *Timeline) Zoom(levels int) {
	usual := t.usualZoom()
	t.zoom = max(0, min(usual+t.zoom+levels, len(cellSizes)-1)) - usual
}

// Draw fills an area with the axis and the rows around the selection, which it marks
// if the keys are its own.
func (t *Timeline) Draw(area canvas.Area, focused bool) {
	s, columns := t.snapshot, t.columnsFor(area.Width)
	t.lane.width = max(area.Width-columns.total(), 1)
	t.Zoom(0)
	level := t.usualZoom() + t.zoom
	if t.fitAll {
		level = levelFor(min(s.At, remembered), t.lane.width-2)
	}
	if t.lane.scale = newScale(s.At, t.lane.width, level, s.Ending != nil || !s.Has().History); t.pinned.Known {
		t.lane.first = int64(t.pinned.Value / t.lane.cell)
	}

	axis := area.CutTop(1)
	paired := t.arrange(area.Height)
	i := t.top
	t.drawn = t.drawn[:0]
	for ; i < len(t.rows) && area.Height > 0; i++ {
		r := t.rows[i]
		withCaller := t.hasCaller(r) && (paired || i == t.selected) && area.Height > 1
		if withCaller {
			t.drawCaller(area.CutTop(1), columns, r)
			t.drawn = append(t.drawn, i)
		}
		if t.drawn = append(t.drawn, i); r.cells != nil {
			drawCells(area.CutTop(1), r.cells, focused && i == t.selected)
		} else if !s.Has().Calls {
			t.drawSampledRow(area.CutTop(1), columns, r, focused && i == t.selected)
		} else {
			t.drawRow(area.CutTop(1), columns, r, withCaller, focused && i == t.selected)
		}
	}
	t.drawHeading(axis, columns, len(t.rows)-i)
}

func (t *Timeline) drawHeading(axis canvas.Area, columns columns, below int) {
	s, heading := t.snapshot, titles(t.top, below)
	if !s.Has().Calls {
		heading.call.Text = " CPU"
	}
	if !s.Has().Calls && !s.Has().Stacks {
		heading.name.Text, heading.age.Text = strings.Replace(heading.name.Text, "THREAD", "POOL", 1), "QUEUE"
	}
	if t.top < len(t.rows) && t.rows[t.top].cells != nil {
		axis.Print(markerWidth, heading.name, canvas.Styled(theme.Dim, "  "+cmp.Or(t.rows[t.top].place().pool, "callers")+": one cell a worker, oldest first"))
		return
	}
	t.lane.drawAxis(columns.draw(axis, heading))
}

// arrange scrolls to the selection, and reports whether every caller's lane fits.
func (t *Timeline) arrange(height int) (paired bool) {
	t.crowded = t.crowded || len(t.rows) > height
	pageSize := height
	if len(t.rows) > 0 && t.hasCaller(t.rows[t.selected]) {
		pageSize--
	}
	t.top = max(t.top, t.selected-pageSize+1)
	t.top = max(0, min(t.top, t.selected, len(t.rows)-pageSize))
	return t.mostLines <= height
}

func (t *Timeline) drawCaller(line canvas.Area, columns columns, r row) {
	past := t.of(r.thread.ID)
	t.lane.reset()
	t.lane.caller(past, t.timeoutOf)
	t.lane.draw(columns.draw(line, callerLabel(past.lastWork(), r.thread, t.snapshot.At)), t.snapshot.Ending == nil)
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
		t.lane.drawQueue(area, t.pool(r.place().pool), t.Series.Of(r.place().pool).Depths, t.Series.Changes)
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
