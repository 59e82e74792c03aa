// Package stats words the running totals of a source: a [Line] for each pool, loader, load, command and backend.
package stats

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/table"
	"github.com/pooltop/pooltop/internal/tui/text"
	"github.com/pooltop/pooltop/internal/tui/theme"
	"github.com/pooltop/pooltop/internal/tui/view"
)

// A Line is the figures of one thing. The first of them names the thing.
type Line []table.Cell

const (
	gap = 2
	// barWidth is the width of a loader's queue, and half that of its progress.
	barWidth = 8
)

// Of returns the lines for a source's loaders, process pools, loads, commands and backends. rates may be nil.
func Of(s *view.State, rates Rates) (lines []Line) {
	now := &s.Snapshot
	for i := range now.Loaders {
		l := &now.Loaders[i]
		lines = append(lines, progressStats(l, rates.perSecond(l), barWidth), pipelineStats(l, barWidth))
	}
	for _, p := range now.ProcessPools {
		lines = append(lines, usageStats(p))
	}
	for i, l := range now.Loads {
		lines = append(lines, loadStats(l))
		if s.Earlier != nil && i < len(s.Earlier.Loads) {
			before := loadStats(s.Earlier.Loads[i])
			nameWidth := len("load ") + canvas.Width(text.Plain(l.Name))
			before[0] = table.Cell{text.Dim(fmt.Sprintf("%-*s", nameWidth, "└ before"))}
			lines = append(lines, before)
		}
	}
	for _, c := range now.Commands {
		if line := commandStats(c); len(line) > 1 { // a bulkhead on its own has only its pool's figures
			lines = append(lines, line)
		}
	}
	for _, b := range now.Backends {
		lines = append(lines, backendStats(b))
	}
	return lines
}

// OfPool returns a pool's line. It names only the kinds of trouble that the pool has had, and in plain text,
// because a total says nothing of the present.
func OfPool(p *watch.Pool) Line {
	line := Line{stat("pool", theme.Strong, p.Name)}
	for _, each := range []struct {
		name  string
		count watch.Maybe[int64]
	}{
		{"timeouts", p.Timeouts}, {"rejected", p.Rejected}, {"dropped", p.Dropped}, {"orphaned", p.Orphaned},
	} {
		if each.count.Value > 0 {
			line = append(line, stat(each.name, theme.Plain, each.count.String()))
		}
	}
	if p.Wasted.Value > 0 {
		line = append(line, stat("wasted", theme.Plain, watch.Brief(p.Wasted.Value)))
	}
	return append(line, stat("completed", theme.Plain, p.Completed.String()))
}

// draw writes as many whole figures as fit in an area, and returns how many rows they take. Later rows are indented.
func (l Line) draw(area canvas.Area) (rows int) {
	x, y := area.Print(0, l[0]...), 0
	for _, next := range l[1:] {
		if x+gap+canvas.Width(next...) > area.Width {
			if y+1 >= area.Height {
				break
			}
			x = 0
			y++
		}
		x = area.Row(y).Print(x+gap, next...)
	}
	return y + 1
}

// DrawWrapped writes lines one under another. A line wraps onto a second row while there are rows to spare.
func DrawWrapped(area canvas.Area, lines []Line) {
	for i, line := range lines {
		rows := 1
		if linesLeft := len(lines) - i; area.Height > linesLeft {
			rows = 2
		}
		area.CutTop(line.draw(area.Sub(0, 0, area.Width, rows)))
	}
}

// DrawAligned gives each line one row, and begins the figures after the lines' names in one column.
func DrawAligned(area canvas.Area, lines []Line) {
	lines = lines[:min(len(lines), area.Height)]
	nameWidth := 0
	for _, line := range lines {
		if width := canvas.Width(line[0]...); width <= area.Width/4 {
			nameWidth = max(nameWidth, width)
		}
	}
	for y, line := range lines {
		padding := text.Plain(strings.Repeat(" ", max(nameWidth-canvas.Width(line[0]...), 0)))
		name := append(slices.Clone(line[0]), padding)
		append(Line{name}, line[1:]...).draw(area.Row(y))
	}
}

// Breaker names a breaker's state.
func Breaker(state watch.BreakerState) table.Cell {
	if state.Open() {
		return stat("breaker", theme.Problem, strings.ToUpper(string(state)))
	}
	if state == watch.BreakerHalfOpen {
		return stat("breaker", theme.Queue, string(state))
	}
	return stat("breaker", theme.Plain, cmp.Or(string(state), "unknown"))
}

// stat returns a figure after its name.
func stat(name string, style theme.Style, value string) table.Cell {
	return table.Cell{text.Dim(name + " "), canvas.Styled(style, value)}
}

func countStat(name string, style theme.Style, count int64) table.Cell {
	return table.Cell{text.Dim(name + " "), text.Count(watch.Known(count), style)}
}

// loadStats counts as ok only the requests that needed no fallback, as a command's line and the header do.
func loadStats(l watch.Load) Line {
	stats := Line{stat("load", theme.Strong, l.Name), countStat("ok", theme.Good, l.OK-l.Degraded)}
	if l.Dropped > 0 {
		stats = append(stats, countStat("dropped", theme.Problem, l.Dropped))
	}
	stats = append(stats, countStat("failed", theme.Problem, l.Failed))
	if l.Degraded > 0 {
		stats = append(stats, countStat("fallbacks", theme.Fallback, l.Degraded))
	}
	if ended := l.OK + l.Failed; ended > 0 {
		stats = append(stats,
			stat("mean wait", theme.Plain, watch.Brief(l.Waited/time.Duration(ended))),
			stat("worst", theme.Plain, watch.Brief(l.Longest)),
		)
	}
	return stats
}

// commandStats leaves out the limits that the source does not tell of. A breaker on its own has none.
func commandStats(c watch.Command) Line {
	stats := Line{stat("command", theme.Strong, c.Name)}
	if c.Timeout.Known {
		stats = append(stats, stat("timeout", theme.Plain, watch.Brief(c.Timeout.Value)))
	}
	switch {
	case c.Pool != "":
	case c.Permits.Known:
		stats = append(stats, stat("permits", theme.Plain, c.Running.String()+"/"+c.Permits.String()))
	case c.Running.Known:
		stats = append(stats, stat("running", theme.Plain, c.Running.String()))
	}
	if c.Waiting > 0 {
		stats = append(stats, stat("waiting", theme.Queue, strconv.Itoa(c.Waiting)))
	}
	if c.HasBreaker() && c.Breaker != watch.BreakerDisabled {
		stats = append(stats, append(Breaker(c.Breaker), healthNote(c.Health)...))
	}
	if c.RateLimit.Available.Known {
		stats = append(stats, rateLimitStat(c.RateLimit))
	}
	if c.Retries.Value > 0 {
		stats = append(stats, stat("retries", theme.Plain, c.Retries.String()))
	}
	if !c.Outcomes.Known {
		return stats
	}
	if c.Window > 0 {
		stats = append(stats, table.Cell{text.Dim("last " + watch.Brief(c.Window) + ":")})
	}
	o := c.Outcomes.Value
	stats = append(stats, countStat("ok", theme.Good, o.Success))
	for _, each := range []struct {
		name  string
		count int64
	}{
		{"short-circuited", o.ShortCircuited}, {"timed out", o.Timeout}, {"rejected", o.Rejected},
		{"failed", o.Failure + o.BadRequest}, {"fallbacks", c.Fallbacks.Value},
	} {
		if each.count > 0 {
			stats = append(stats, stat(each.name, theme.Plain, strconv.FormatInt(each.count, 10)))
		}
	}
	return stats
}

// healthNote says what is bad in a breaker's window, if anything is.
func healthNote(h watch.BreakerHealth) table.Cell {
	var bad []string
	if h.Errors > 0 {
		bad = append(bad, fmt.Sprint(h.Errors, " failed"))
	}
	if h.Slow > 0 {
		bad = append(bad, fmt.Sprint(h.Slow, " slow"))
	}
	if bad == nil {
		return nil
	}
	return table.Cell{text.Dim(fmt.Sprintf(" (%s of %d)", strings.Join(bad, ", "), h.Calls))}
}

func rateLimitStat(l watch.RateLimiter) table.Cell {
	cell := stat("rate limit", theme.Plain, l.Available.String()+" left")
	if l.Limit > 0 {
		cell = stat("rate limit", theme.Plain, fmt.Sprintf("%d per %s", l.Limit, watch.Brief(l.Period)))
	}
	if l.Waiting > 0 {
		cell = append(cell, canvas.Styled(theme.Queue, fmt.Sprintf(" (%d waiting)", l.Waiting)))
	}
	return cell
}

func backendStats(b watch.Backend) Line {
	stats := Line{stat("backend", theme.Strong, b.Name)}
	if b.Latency != "" {
		stats = append(stats, stat("latency", theme.Plain, b.Latency))
	}
	stats = append(stats, stat("read timeout", theme.Plain, watch.Brief(b.ReadTimeout)))
	if b.Waiting > 0 {
		stats = append(stats, stat("waiting", theme.Queue, strconv.Itoa(b.Waiting)))
	}
	return append(stats,
		stat("serving", theme.Plain, strconv.Itoa(b.Serving)),
		stat("requests", theme.Plain, strconv.FormatInt(b.Requests, 10)),
	)
}

func usageStats(p watch.ProcessPool) Line {
	stats := Line{
		stat("pool", theme.Strong, p.Name),
		stat("per user", theme.Plain, text.Limit(watch.Known(p.PerUser))),
	}
	heaviestFirst := func(a, b watch.Usage) int { return b.Running + b.Queued - a.Running - a.Queued }
	for _, u := range slices.SortedStableFunc(slices.Values(p.Users), heaviestFirst) {
		usage := canvas.Styled(theme.Useful, fmt.Sprint(u.Running, " running"))
		switch {
		case u.Running == 0:
			usage = canvas.Styled(theme.Queue, fmt.Sprint(u.Queued, " queued"))
		case u.Queued > 0:
			usage.Text += fmt.Sprint(", ", u.Queued, " queued")
		}
		stats = append(stats, table.Cell{canvas.Styled(theme.Strong, u.User+" "), usage})
	}
	return stats
}
