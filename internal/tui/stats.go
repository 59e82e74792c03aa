package tui

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/table"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// statLines returns a line of figures for each loader, process pool, command, load and backend.
func (s *session) statLines(gaugeCells int) (lines [][]table.Cell) {
	now := &s.snapshot
	if s.earlier != nil {
		for i, l := range now.Loads {
			before := loadStats(s.earlier.Loads[i])
			nameWidth := len("load ") + canvas.Width(plain(l.Name))
			before[0] = table.Cell{dim(fmt.Sprintf("%-*s", nameWidth, beforeForkLabel))}
			lines = append(lines, loadStats(l), before)
		}
	}
	for i := range now.Loaders {
		l := &now.Loaders[i]
		lines = append(lines, progressStats(l, s.rates.perSecond(l), gaugeCells), pipelineStats(l, gaugeCells))
	}
	for _, p := range now.ProcessPools {
		lines = append(lines, usageStats(p))
	}
	for _, c := range now.Commands {
		lines = append(lines, commandStats(c))
	}
	// The loads are left out where their figures would only repeat the lines above.
	repeated := s.earlier != nil || len(now.Loaders)+len(now.ProcessPools) > 0
	if !repeated && (len(now.Loads) > 1 || len(now.Pools) == 0) {
		for _, l := range now.Loads {
			lines = append(lines, loadStats(l))
		}
	}
	for _, b := range now.Backends {
		lines = append(lines, backendStats(b))
	}
	return lines
}

// drawStats writes as many whole stats as fit.
func drawStats(line canvas.Area, stats []table.Cell) {
	x := line.Print(0, stats[0]...)
	const gap = 2
	for _, next := range stats[1:] {
		if x+gap+canvas.Width(next...) > line.Width {
			return
		}
		x = line.Print(x+gap, next...)
	}
}

// stat returns a figure after its name.
func stat(name string, style theme.Style, value string) table.Cell {
	return table.Cell{dim(name + " "), canvas.Styled(style, value)}
}

func countStat(name string, style theme.Style, count int64) table.Cell {
	return append(table.Cell{dim(name + " ")}, countCell(watch.Known(count), style)...)
}

func loadStats(l watch.Load) []table.Cell {
	stats := []table.Cell{stat("load", theme.Strong, l.Name), countStat("ok", theme.Good, l.OK-l.Degraded)}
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

func commandStats(c watch.Command) []table.Cell {
	breaker := stat("breaker", theme.Plain, cmp.Or(string(c.Breaker), "unknown"))
	if c.Breaker.Open() {
		breaker = stat("breaker", theme.Problem, strings.ToUpper(string(c.Breaker)))
	}
	stats := []table.Cell{
		stat("command", theme.Strong, c.Name),
		stat("timeout", theme.Plain, orUnknown(c.Timeout, watch.Brief)),
	}
	if c.Pool == "" {
		stats = append(stats, stat("permits", theme.Plain, c.Running.String()+"/"+c.Permits.String()))
	}
	if c.Breaker != watch.BreakerDisabled {
		stats = append(stats, breaker)
	}
	if !c.Outcomes.Known {
		return stats
	}
	if c.Window > 0 {
		stats = append(stats, table.Cell{dim("last " + watch.Brief(c.Window) + ":")})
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

func backendStats(b watch.Backend) []table.Cell {
	stats := []table.Cell{stat("backend", theme.Strong, b.Name)}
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
