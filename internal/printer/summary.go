package printer

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios"
)

// Summary writes a report as tables, its findings, and each expectation's verdict.
func Summary(out io.Writer, r *scenarios.Report) error {
	parts := []string{
		Title(r),
		strings.Join(Tables(r), "\n"),
		lines(r.Findings, finding),
		lines(r.Expectations, verdict),
	}
	_, err := fmt.Fprintf(out, "\n%s\n", paragraphs(parts))
	return err
}

func finding(f watch.Finding) string {
	return fmt.Sprintf("finding %s: %s %s %s", f.ID, f.Why, f.Cause, f.Fix)
}

func paragraphs(parts []string) string {
	return strings.Join(slices.DeleteFunc(parts, func(p string) bool { return p == "" }), "\n\n")
}

// Tables returns the lines of a report's tables.
func Tables(r *scenarios.Report) []string {
	return strings.Split(paragraphs([]string{
		loadTable(r.Loads),
		tabulate(r.Pools, "POOL SUBMITTED COMPLETED FAILED CANCELLED REJECTED DROPPED", func(p scenarios.PoolReport) []any {
			return []any{p.Submitted, p.Completed, p.Failed, p.Cancelled, p.Rejected, p.Dropped}
		}),
		tabulate(r.Pools, "POOL PEAK_WORKERS PEAK_QUEUE MEAN_WAIT P99_WAIT", func(p scenarios.PoolReport) []any {
			return []any{p.PeakWorkers, p.PeakQueue, brief(p.QueueWaitMean), brief(p.QueueWaitP99)}
		}),
		tabulate(r.Pools, "POOL ORPHANED PEAK_ORPHANS WASTED", func(p scenarios.PoolReport) []any {
			return []any{p.Orphaned, p.PeakOrphans, brief(p.OrphanTime)}
		}),
		tabulate(r.Commands, "COMMAND CALLS SUCCESS FAILURE TIMEOUT REJECTED SHORT_CIRCUITED FALLBACKS", func(c scenarios.CommandReport) []any {
			o := c.Outcomes
			return []any{c.Calls, o.Success, o.Failure + o.BadRequest, o.Timeout, o.Rejected, o.ShortCircuited, c.Fallbacks}
		}),
		tabulate(r.Loaders, "LOADER STATUS READ QUEUED CONSUMED RETRIES", func(l scenarios.LoaderReport) []any {
			return []any{l.Status, l.ItemsRead, l.ItemsQueued, l.ItemsConsumed, l.Retries}
		}),
		tabulate(r.Backends, "BACKEND REQUESTS PEAK_CONCURRENT", func(b scenarios.BackendReport) []any {
			return []any{b.Requests, b.PeakConcurrent}
		}),
	}), "\n")
}

// loadTable has a column for dropped tasks only if there are some, to leave room for long names.
func loadTable(loads map[string]scenarios.LoadReport) string {
	anyDropped := false
	for _, l := range loads {
		anyDropped = anyDropped || l.Dropped > 0
	}
	headers := "LOAD REQUESTS OK DEGRADED FAILED UNFINISHED P50 P99 MAX"
	if anyDropped {
		headers = "LOAD REQUESTS OK DROPPED DEGRADED FAILED UNFINISHED P50 P99 MAX"
	}
	return tabulate(loads, headers, func(l scenarios.LoadReport) []any {
		cells := []any{l.Requests, l.OK}
		if anyDropped {
			cells = append(cells, l.Dropped)
		}
		return append(cells, l.Degraded, l.Failed, l.Unfinished, maybe(l.P50), maybe(l.P99), maybe(l.Max))
	})
}

// Title says in one line what was run, and how it ended.
func Title(r *scenarios.Report) string {
	return watch.Printable(fmt.Sprintf("%s, on the %s clock with seed %d. %s", r.Scenario, r.Clock, r.Seed, Ending(r)))
}

// Ending says in one sentence how the run ended.
func Ending(r *scenarios.Report) string {
	at := brief(r.Elapsed)
	switch r.EndedBy {
	case watch.EndedByDrain:
		return "Ended at " + at + " with work unfinished: the time to drain ran out."
	case watch.EndedStuck:
		return "Ended at " + at + ": nothing could move any more."
	case watch.EndedByLimit:
		return "Stopped by a limit at " + at + "."
	case watch.EndedBySignal:
		return "Stopped early, at " + at + "."
	default:
		return "Finished in " + at + "."
	}
}

func verdict(v scenarios.Verdict) string {
	if v.Held {
		return "ok    " + Comparison(v)
	}
	return "FAIL  " + Comparison(v)
}

// Comparison puts what the report has beside what was expected.
func Comparison(v scenarios.Verdict) string {
	got, _ := json.Marshal(v.Got) // it came from JSON
	text := fmt.Sprintf("%s is %s, expected %s", v.Path, got, v.Want)
	if v.Implied {
		text += ": a run with expectations must finish its work"
	}
	return watch.Printable(text)
}

func lines[T any](items []T, line func(T) string) string {
	all := make([]string, len(items))
	for i, item := range items {
		all[i] = watch.Printable(line(item))
	}
	return strings.Join(all, "\n")
}

func tabulate[T any](rows map[string]T, headers string, cells func(T) []any) string {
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

func brief(ms scenarios.Millis) string {
	return watch.Brief(time.Duration(ms * float64(time.Millisecond)))
}

func maybe(ms watch.Maybe[scenarios.Millis]) string {
	if !ms.Known {
		return "-"
	}
	return brief(ms.Value)
}
