package tui

import (
	"fmt"
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/table"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

const beforeForkLabel = "└ before"

// drawSummary takes at most that many rows off the top of area, for the table of pools and then for other figures.
func (m *model) drawSummary(area *canvas.Area, rows int) {
	maxPools := rows - 1
	if m.earlier != nil { // each pool has a second line
		maxPools = (rows + 1) / 2
		rows += 2
	}
	gaugeCells := gaugeWidth(area.Width)
	if pools, hidden := mostRelevantPools(&m.snapshot, m.selectedPool(), maxPools); len(pools) > 0 {
		columns, cells := withoutUnknown(columnsFor(pools, hidden), m.poolRows(pools, gaugeCells), m.snapshot.Has())
		height := 1 + len(cells)
		table.Draw(area.CutTop(height).Inset(1), columns, cells)
		rows -= height
	}
	lines := m.statLines(gaugeCells)
	for _, stats := range lines[:max(0, min(rows, len(lines)))] {
		drawStats(area.CutTop(1).Inset(1), stats)
	}
}

// columnsFor adapts poolColumns to the pools shown. hidden is how many other pools there are.
func columnsFor(pools []*watch.Pool, hidden int) []table.Column {
	columns := slices.Clone(poolColumns)
	titled := func(title string) *table.Column {
		return &columns[slices.IndexFunc(columns, func(c table.Column) bool { return c.Title == title })]
	}
	if slices.ContainsFunc(pools, func(p *watch.Pool) bool { return p.Dropped.Value > 0 }) {
		titled("DROPPED").DropPriority = 1
	}
	if slices.ContainsFunc(pools, func(p *watch.Pool) bool { return p.Suspected }) {
		titled("ORPHANED").Title = "SUSPECTED"
	}
	if hidden > 0 {
		titled("POOL").Title = fmt.Sprintf("POOL +%d more", hidden)
	}
	return columns
}

// poolRows returns a row for each pool and, after a fork, another row for the pool as it was without the change.
func (s *session) poolRows(pools []*watch.Pool, gaugeCells int) (rows [][]table.Cell) {
	for _, p := range pools {
		rows = append(rows, poolCells(p, gaugeCells))
		if s.earlier != nil && s.earlier.Pool(p.Name) != nil {
			before := poolCells(s.earlier.Pool(p.Name), gaugeCells)
			before[0] = table.Cell{dim(beforeForkLabel)}
			before[1] = nil // the kind
			rows = append(rows, before)
		}
	}
	return rows
}

// withoutUnknown drops the lesser columns that are unknown for every pool. A source without calls also loses USEFUL:
// a sample shows that a worker is busy, but not that its work is useful.
func withoutUnknown(
	columns []table.Column, rows [][]table.Cell, has watch.Capabilities,
) ([]table.Column, [][]table.Cell) {
	for i, c := range slices.Backward(columns) {
		known := slices.ContainsFunc(rows, func(row []table.Cell) bool {
			return row[i] == nil || row[i][0].Text != "unknown"
		})
		if c.DropPriority > 1 && !known || !has.Calls && c.Title == "USEFUL" {
			columns = slices.Delete(columns, i, i+1)
			for y := range rows {
				rows[y] = slices.Delete(rows[y], i, i+1)
			}
		}
	}
	return columns, rows
}

// mostRelevantPools returns at most limit pools, in the snapshot's order, and how many pools it leaves out.
func mostRelevantPools(s *watch.Snapshot, selected *watch.Pool, limit int) (pools []*watch.Pool, hidden int) {
	rank := func(p *watch.Pool) int {
		switch {
		case selected != nil && p.Name == selected.Name:
			return 0
		case !s.Has().History, p.Orphaned.Value > 0, p.Rejected.Value > 0, p.Dropped.Value > 0:
			return 1
		case p.PeakQueued.Value > 0:
			return 2
		case p.Submitted.Value > 0:
			return 3
		default:
			return 4
		}
	}
	var indexes []int
	for i := range s.Pools {
		if s.Pools[i].Name != watch.TimerPool {
			indexes = append(indexes, i)
		}
	}
	slices.SortStableFunc(indexes, func(a, b int) int { return rank(&s.Pools[a]) - rank(&s.Pools[b]) })
	kept := indexes[:min(limit, len(indexes))]
	slices.Sort(kept)
	for _, i := range kept {
		pools = append(pools, &s.Pools[i])
	}
	return pools, len(indexes) - len(kept)
}

func gaugeWidth(screen int) int {
	if screen < 100 {
		return 8
	}
	return screen / 6
}

// countCell gives a count its style only if the count is known and not 0.
func countCell[N int | int64](n watch.Maybe[N], style theme.Style) table.Cell {
	if n.Value == 0 || !n.Known {
		style = theme.Dim
	}
	return table.Cell{canvas.Styled(style, n.String())}
}
