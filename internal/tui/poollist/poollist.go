// Package poollist draws the master list of pools: a row for each, with its gauge, its queue, its last minute and its
// failures a second. The list's cursor is the pool of the timeline's selected row, on which charts and keys act.
// The package also says which pools are sick, so that the cursor can follow the trouble.
package poollist

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/series"
	"github.com/pooltop/pooltop/internal/tui/text"
	"github.com/pooltop/pooltop/internal/tui/view"
)

// Rows returns how many rows the list has if no pool is folded.
func Rows(s *watch.Snapshot) (rows int) {
	for i := range s.Pools {
		if !watch.IsTimerPool(s.Pools[i].Name) {
			rows++
		}
	}
	return rows
}

// Draw fills the first rows of a pane, and puts the columns' titles on the pane's upper edge.
// If the pools need more rows, the healthiest share the last row.
func Draw(s *view.State, pane canvas.Pane, rows int) {
	selected := ""
	if p := s.Timeline.Pool(); p != nil {
		selected = p.Name
	}
	pools, folded := fold(s, selected, rows)
	nameWidth, columns := layOut(s, pane.Width)

	x := markerWidth + nameWidth
	for _, c := range columns {
		c.drawTitle(pane.Top, x+gap)
		x += gap + c.width
	}
	pane.Sub(0, 0, pane.Width, len(pools)).OnClick(func(_, y int) { s.Timeline.SelectPool(pools[y].Name) })
	for y, p := range pools {
		line := pane.Row(y)
		text.DrawName(&line, nameWidth, p.Name, p.Name == selected)
		for _, c := range columns {
			line.CutLeft(gap)
			c.draw(line.CutLeft(c.width), p)
		}
	}
	switch {
	case folded == "":
	case len(pools) < rows:
		pane.Row(len(pools)).Print(markerWidth, text.Dim(folded))
	default:
		pane.Footer(text.Dim(folded))
	}
}

// fold returns the pools that get a row, in the snapshot's order, and words for the pools that do not.
func fold(state *view.State, selected string, rows int) (shown []*watch.Pool, folded string) {
	s := &state.Snapshot
	var all []*watch.Pool
	for i := range s.Pools {
		if !watch.IsTimerPool(s.Pools[i].Name) {
			all = append(all, &s.Pools[i])
		}
	}
	if len(all) <= rows {
		return all, ""
	}
	health := conditions(s)
	for _, p := range all {
		if state.Timeline.Series.Pool(p.Name).Now(series.Failures).Value > 0 {
			health[p.Name] = min(health[p.Name], hasFailures)
		}
	}
	rank := func(p *watch.Pool) condition {
		switch {
		case p.Name == selected:
			return math.MinInt
		case s.Has().Calls && p.Submitted.Value > 0: // a pool that is busy only now and then must not come and go
			return min(health[p.Name], busy)
		default:
			return health[p.Name]
		}
	}
	worstFirst := slices.SortedStableFunc(slices.Values(all), func(a, b *watch.Pool) int {
		return cmp.Compare(rank(a), rank(b))
	})
	isSick := func(p *watch.Pool) bool { return health[p.Name].sick() }
	kept := rows
	if rows > 1 && !isSick(worstFirst[rows-1]) {
		kept-- // for the row that counts the others
	}
	hidden := worstFirst[kept:]
	shown = slices.DeleteFunc(all, func(p *watch.Pool) bool { return slices.Contains(hidden, p) })

	word := "healthy"
	if slices.ContainsFunc(hidden, isSick) || !s.Has().Calls || s.Stale {
		word = "more"
	}
	if len(hidden) == 1 {
		return shown, "1 " + word + " pool"
	}
	return shown, fmt.Sprintf("%d %s pools", len(hidden), word)
}
