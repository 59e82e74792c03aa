package printer

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios"
)

// Tables returns the lines of a report's tables.
func Tables(r *scenarios.Report) []string {
	tables := []string{
		loadTable(r.Loads),
		tableByName(r.Pools, "POOL SUBMITTED COMPLETED FAILED CANCELLED REJECTED DROPPED", poolTaskCells),
		tableByName(r.Pools, "POOL PEAK_WORKERS PEAK_QUEUE MEAN_WAIT P99_WAIT", poolQueueCells),
		tableByName(r.Pools, "POOL ORPHANED PEAK_ORPHANS WASTED", poolOrphanCells),
		tableByName(r.Commands,
			"COMMAND CALLS SUCCESS FAILURE TIMEOUT REJECTED SHORT_CIRCUITED FALLBACKS", commandCells),
		tableByName(r.Loaders, "LOADER STATUS READ QUEUED CONSUMED RETRIES", loaderCells),
		tableByName(r.Backends, "BACKEND REQUESTS PEAK_CONCURRENT", backendCells),
	}
	return strings.Split(paragraphs(tables), "\n")
}

func poolTaskCells(p scenarios.PoolReport) []any {
	return []any{p.Submitted, p.Completed, p.Failed, p.Cancelled, p.Rejected, p.Dropped}
}

func poolQueueCells(p scenarios.PoolReport) []any {
	return []any{p.PeakWorkers, p.PeakQueue, brief(p.QueueWaitMean), brief(p.QueueWaitP99)}
}

func poolOrphanCells(p scenarios.PoolReport) []any {
	return []any{p.Orphaned, p.PeakOrphans, brief(p.OrphanTime)}
}

func commandCells(c scenarios.CommandReport) []any {
	o := c.Outcomes
	return []any{c.Calls, o.Success, o.Failure + o.BadRequest, o.Timeout, o.Rejected, o.ShortCircuited, c.Fallbacks}
}

func loaderCells(l scenarios.LoaderReport) []any {
	return []any{l.Status, l.ItemsRead, l.ItemsQueued, l.ItemsConsumed, l.Retries}
}

func backendCells(b scenarios.BackendReport) []any { return []any{b.Requests, b.PeakConcurrent} }

// loadTable has a column for dropped tasks only if there are some, to leave room for long names.
// As on the screen, a request that a fallback answered is not OK.
func loadTable(loads map[string]scenarios.LoadReport) string {
	anyDropped := false
	for _, l := range loads {
		anyDropped = anyDropped || l.Dropped > 0
	}
	headers := "LOAD REQUESTS OK FALLBACKS FAILED UNFINISHED P50 P99 MAX"
	if anyDropped {
		headers = "LOAD REQUESTS OK DROPPED FALLBACKS FAILED UNFINISHED P50 P99 MAX"
	}
	return tableByName(loads, headers, func(l scenarios.LoadReport) []any {
		cells := []any{l.Requests, l.OK - l.Degraded}
		if anyDropped {
			cells = append(cells, l.Dropped)
		}
		cells = append(cells, l.Degraded, l.Failed, l.Unfinished)
		return append(cells, briefOrDash(l.P50), briefOrDash(l.P99), briefOrDash(l.Max))
	})
}

// tableByName returns a table with a row for each name, in order, or nothing if there are no rows.
func tableByName[T any](rows map[string]T, headers string, cells func(T) []any) string {
	if len(rows) == 0 {
		return ""
	}
	table := [][]string{strings.Fields(headers)}
	for _, key := range slices.Sorted(maps.Keys(rows)) {
		row := []string{key}
		for _, cell := range cells(rows[key]) {
			row = append(row, fmt.Sprint(cell))
		}
		table = append(table, row)
	}
	return Columns(table, "lr")
}

func briefOrDash(ms watch.Maybe[scenarios.Millis]) string {
	if !ms.Known {
		return "-"
	}
	return brief(ms.Value)
}
