package tui

import (
	"fmt"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/table"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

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

// poolCells returns a pool's cell for each of poolColumns.
func poolCells(p *watch.Pool, gaugeCells int) []table.Cell {
	minus := func(a, b watch.Maybe[int]) watch.Maybe[int] {
		return watch.Maybe[int]{Value: a.Value - b.Value, Known: a.Known && b.Known}
	}
	queue := countCell(p.Queued, theme.Queue)
	if p.QueueLimit.Known {
		queue[0].Text += "/" + limitText(p.QueueLimit)
	}
	wasted := table.Cell{dim(orUnknown(p.Wasted, watch.Brief))}
	if p.Wasted.Value > 0 {
		wasted[0] = canvas.Styled(theme.Orphan, stamp(p.Wasted.Value))
	}
	return []table.Cell{
		{canvas.Styled(theme.Strong, p.Name)},
		{dim(string(p.Kind))},
		append(gauge(p, gaugeCells), occupancy(p)...),
		countCell(minus(p.Size, p.Active), theme.Plain),
		countCell(minus(p.Active, p.Orphans), theme.Useful),
		countCell(p.Orphans, theme.Alert),
		queue,
		countCell(p.Timeouts, theme.Fallback),
		countCell(p.Rejected, theme.Problem),
		countCell(p.Dropped, theme.Problem),
		wasted,
		countCell(p.Completed, theme.Plain),
	}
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
	idle := strings.Repeat("▁", max(size-active, 0))
	notStarted := strings.Repeat("·", max(cells-size, 0))
	return table.Cell{
		canvas.Styled(theme.Orphan, strings.Repeat("▒", orphans)),
		canvas.Styled(theme.Useful, strings.Repeat("▇", max(active-orphans, 0))),
		canvas.Styled(theme.Faint, idle+notStarted),
	}
}

func occupancy(p *watch.Pool) table.Cell {
	limit := limitText(p.Max)
	busy := plain(fmt.Sprintf(" %*s/%s", len([]rune(limit)), p.Active, limit))
	if !p.Max.Known {
		busy.Text = fmt.Sprintf(" %s of %s", p.Active, p.Size)
	}
	switch {
	case p.Status == watch.Draining || p.Status == watch.Terminated:
		return table.Cell{busy, canvas.Styled(theme.Queue, " "+string(p.Status))}
	case p.Full():
		return table.Cell{busy, canvas.Styled(theme.Problem, " FULL")}
	default:
		return table.Cell{busy, plain("     ")}
	}
}
