package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/table"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

const beforeTheFork = "└ before"

var poolColumns = []table.Column{
	{Title: "POOL", Name: true},
	{Title: "KIND", DropPriority: 9},
	{Title: "WORKERS"},
	{Title: "IDLE", Right: true, DropPriority: 4},
	{Title: "USEFUL", Right: true, DropPriority: 3},
	{Title: "ORPHANED", Right: true},
	{Title: "QUEUE", Right: true, DropPriority: 1},
	{Title: "TIMEOUTS", Right: true, DropPriority: 5},
	{Title: "REJECTED", Right: true, DropPriority: 2},
	{Title: "DROPPED", Right: true, DropPriority: 10},
	{Title: "WASTED", Right: true, DropPriority: 7},
	{Title: "COMPLETED", Right: true, DropPriority: 8},
}

// drawSummary takes up to rows off the top of area, for the pools, and then for as
// many other facts as fit.
func (m *model) drawSummary(area *canvas.Area, rows int) {
	room := rows - 1
	if m.earlier != nil {
		rows, room = rows+2, (rows+1)/2 // each pool has a second line
	}
	if pools, hidden := mostTelling(&m.snapshot, m.selectedPool(), room); len(pools) > 0 {
		columns := slices.Clone(poolColumns)
		if slices.ContainsFunc(pools, func(p *watch.Pool) bool { return p.Dropped.Value > 0 }) {
			columns[slices.IndexFunc(columns, func(c table.Column) bool { return c.Title == "DROPPED" })].DropPriority = 1
		}
		if slices.ContainsFunc(pools, func(p *watch.Pool) bool { return p.Suspected }) {
			columns[slices.IndexFunc(columns, func(c table.Column) bool { return c.Title == "ORPHANED" })].Title = "SUSPECTED"
		}
		if hidden > 0 {
			columns[0].Title = fmt.Sprintf("POOL +%d more", hidden)
		}
		var cells [][]table.Cell
		for _, p := range pools {
			cells = append(cells, poolCells(p, gaugeWidth(area.Width)))
			if m.earlier != nil && m.earlier.Pool(p.Name) != nil {
				before := poolCells(m.earlier.Pool(p.Name), gaugeWidth(area.Width))
				before[0], before[1] = table.Cell{canvas.Styled(theme.Dim, beforeTheFork)}, nil
				cells = append(cells, before)
			}
		}
		columns, cells = withoutUnknown(columns, cells, !m.snapshot.Has().Calls)
		table.Draw(area.CutTop(1+len(cells)).Inset(1), columns, cells)
		rows -= 1 + len(cells)
	}
	lines := m.factLines(gaugeWidth(area.Width))
	for _, facts := range lines[:max(0, min(rows, len(lines)))] {
		drawFacts(area.CutTop(1).Inset(1), facts)
	}
}

// withoutUnknown drops the lesser columns that no pool knows. A sample shows who is busy,
// but not that their work is useful.
func withoutUnknown(columns []table.Column, rows [][]table.Cell, sampled bool) ([]table.Column, [][]table.Cell) {
	for i, c := range slices.Backward(columns) {
		known := slices.ContainsFunc(rows, func(row []table.Cell) bool { return row[i] == nil || row[i][0].Text != "unknown" })
		if c.DropPriority > 1 && !known || sampled && c.Title == "USEFUL" {
			columns = slices.Delete(columns, i, i+1)
			for y := range rows {
				rows[y] = slices.Delete(rows[y], i, i+1)
			}
		}
	}
	return columns, rows
}

// mostTelling returns, in their own order, the pools that most deserve the rows.
func mostTelling(s *watch.Snapshot, selected *watch.Pool, rows int) (pools []*watch.Pool, hidden int) {
	dullness := func(i int) int {
		p := &s.Pools[i]
		return slices.Index([]bool{
			selected != nil && p.Name == selected.Name,
			!s.Has().History || p.Orphaned.Value > 0 || p.Rejected.Value > 0 || p.Dropped.Value > 0,
			p.PeakQueued.Value > 0,
			p.Submitted.Value > 0,
			true,
		}, true)
	}
	var order []int
	for i := range s.Pools {
		if s.Pools[i].Name != watch.TimerPool {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return dullness(a) - dullness(b) })
	for _, i := range slices.Sorted(slices.Values(order[:min(rows, len(order))])) {
		pools = append(pools, &s.Pools[i])
	}
	return pools, len(order) - len(pools)
}

func gaugeWidth(screen int) int {
	if screen < 100 {
		return 8
	}
	return screen / 6
}

func poolCells(p *watch.Pool, gaugeCells int) []table.Cell {
	less := func(a, b watch.Maybe[int]) watch.Maybe[int] {
		return watch.Maybe[int]{Value: a.Value - b.Value, Known: a.Known && b.Known}
	}
	queue := figure(p.Queued, theme.Queue)
	if p.QueueLimit.Known {
		queue[0].Text += "/" + limitText(p.QueueLimit)
	}
	wasted := table.Cell{canvas.Styled(theme.Dim, orUnknown(p.Wasted, watch.Brief))}
	if p.Wasted.Value > 0 {
		wasted[0] = canvas.Styled(theme.Orphan, stamp(p.Wasted.Value))
	}
	return []table.Cell{
		{canvas.Styled(theme.Strong, p.Name)},
		{canvas.Styled(theme.Dim, string(p.Kind))},
		append(gauge(p, gaugeCells), occupancy(p)...),
		figure(less(p.Size, p.Active), theme.Plain),
		figure(less(p.Active, p.Orphans), theme.Useful),
		figure(p.Orphans, theme.Alert),
		queue,
		figure(p.Timeouts, theme.Fallback),
		figure(p.Rejected, theme.Problem),
		figure(p.Dropped, theme.Problem),
		wasted,
		figure(p.Completed, theme.Plain),
	}
}

// figure lets a count stand out only when there is something to count.
func figure[N int | int64](n watch.Maybe[N], style theme.Style) table.Cell {
	if n.Value == 0 || !n.Known {
		style = theme.Dim
	}
	return table.Cell{canvas.Styled(style, n.String())}
}

func limitText(limit watch.Maybe[int]) string {
	if limit.Value == watch.Unbounded {
		return "∞"
	}
	return limit.String()
}

// gauge splits the pool's max into orphaned, useful, idle and not yet started.
func gauge(p *watch.Pool, cells int) table.Cell {
	whole := max(p.Max.Value, p.Size.Value, 1)
	if whole == watch.Unbounded {
		whole = max(p.PeakSize.Value, p.Size.Value, cells)
	}
	// Rounding up means that even one orphan shows.
	upTo := func(n int) int { return (max(0, min(n, whole))*cells + whole - 1) / whole }
	orphans, active, size := upTo(p.Orphans.Value), upTo(p.Active.Value), upTo(p.Size.Value)
	return table.Cell{
		canvas.Styled(theme.Orphan, strings.Repeat("▒", orphans)),
		canvas.Styled(theme.Useful, strings.Repeat("▇", max(active-orphans, 0))),
		canvas.Styled(theme.Faint, strings.Repeat("▁", max(size-active, 0))+strings.Repeat("·", max(cells-size, 0))),
	}
}

func occupancy(p *watch.Pool) table.Cell {
	limit := limitText(p.Max)
	busy := canvas.Styled(theme.Plain, fmt.Sprintf(" %*s/%s", len([]rune(limit)), p.Active, limit))
	if !p.Max.Known {
		busy.Text = fmt.Sprintf(" %s of %s", p.Active, p.Size)
	}
	switch {
	case p.Status == watch.Draining || p.Status == watch.Terminated:
		return table.Cell{busy, canvas.Styled(theme.Queue, " "+string(p.Status))}
	case p.Full():
		return table.Cell{busy, canvas.Styled(theme.Problem, " FULL")}
	default:
		return table.Cell{busy, canvas.Styled(theme.Plain, "     ")}
	}
}
