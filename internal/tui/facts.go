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

// factLines describes everything but the pools' own figures.
func (s *session) factLines(gaugeCells int) (lines [][]table.Cell) {
	now := &s.snapshot
	for i, l := range now.Loads {
		if s.earlier != nil {
			before := loadFacts(s.earlier.Loads[i])
			before[0] = table.Cell{canvas.Styled(theme.Dim, fmt.Sprintf("%-*s", len("load ")+canvas.Width(plain(l.Name)), beforeTheFork))}
			lines = append(lines, loadFacts(l), before)
		}
	}
	for i := range now.Loaders {
		l := &now.Loaders[i]
		lines = append(lines, progressFacts(l, s.rates.perSecond(l), gaugeCells), pipelineFacts(l, gaugeCells))
	}
	for _, p := range now.ProcessPools {
		lines = append(lines, usageFacts(p))
	}
	for _, c := range now.Commands {
		lines = append(lines, commandFacts(c))
	}
	// Elsewhere the loads' figures would only repeat those above.
	if s.earlier == nil && len(now.Loaders)+len(now.ProcessPools) == 0 && (len(now.Loads) > 1 || len(now.Pools) == 0) {
		for _, l := range now.Loads {
			lines = append(lines, loadFacts(l))
		}
	}
	for _, b := range now.Backends {
		lines = append(lines, backendFacts(b))
	}
	return lines
}

// drawFacts writes as many whole facts as fit.
func drawFacts(line canvas.Area, facts []table.Cell) {
	x := line.Print(0, facts[0]...)
	for _, fact := range facts[1:] {
		if x += 2; x+canvas.Width(fact...) > line.Width {
			return
		}
		x = line.Print(x, fact...)
	}
}

func fact(name string, style theme.Style, value string) table.Cell {
	return table.Cell{canvas.Styled(theme.Dim, name+" "), canvas.Styled(style, value)}
}

func counted(name string, style theme.Style, count int64) table.Cell {
	return append(table.Cell{canvas.Styled(theme.Dim, name+" ")}, figure(watch.Known(count), style)...)
}

func loadFacts(l watch.Load) []table.Cell {
	facts := []table.Cell{fact("load", theme.Strong, l.Name), counted("ok", theme.Good, l.OK-l.Degraded)}
	if l.Dropped > 0 {
		facts = append(facts, counted("dropped", theme.Problem, l.Dropped))
	}
	facts = append(facts, counted("failed", theme.Problem, l.Failed))
	if l.Degraded > 0 {
		facts = append(facts, counted("fallbacks", theme.Fallback, l.Degraded))
	}
	if ended := l.OK + l.Failed; ended > 0 {
		facts = append(facts, fact("mean wait", theme.Plain, watch.Brief(l.Waited/time.Duration(ended))), fact("worst", theme.Plain, watch.Brief(l.Longest)))
	}
	return facts
}

func commandFacts(c watch.Command) []table.Cell {
	breaker := fact("breaker", theme.Plain, cmp.Or(string(c.Breaker), "unknown"))
	if c.Breaker.Open() {
		breaker = fact("breaker", theme.Problem, strings.ToUpper(string(c.Breaker)))
	}
	facts := []table.Cell{fact("command", theme.Strong, c.Name), fact("timeout", theme.Plain, orUnknown(c.Timeout, watch.Brief))}
	if c.Pool == "" {
		facts = append(facts, fact("permits", theme.Plain, c.Running.String()+"/"+c.Permits.String()))
	}
	if c.Breaker != watch.BreakerDisabled {
		facts = append(facts, breaker)
	}
	if !c.Outcomes.Known {
		return facts
	}
	if c.Window > 0 {
		facts = append(facts, table.Cell{canvas.Styled(theme.Dim, "last "+watch.Brief(c.Window)+":")})
	}
	o := c.Outcomes.Value
	facts = append(facts, counted("ok", theme.Good, o.Success))
	for _, each := range []struct {
		name  string
		count int64
	}{
		{"short-circuited", o.ShortCircuited}, {"timed out", o.Timeout}, {"rejected", o.Rejected},
		{"failed", o.Failure + o.BadRequest}, {"fallbacks", c.Fallbacks.Value},
	} {
		if each.count > 0 {
			facts = append(facts, fact(each.name, theme.Plain, strconv.FormatInt(each.count, 10)))
		}
	}
	return facts
}

func backendFacts(b watch.Backend) []table.Cell {
	facts := []table.Cell{fact("backend", theme.Strong, b.Name)}
	if b.Latency != "" {
		facts = append(facts, fact("latency", theme.Plain, b.Latency))
	}
	facts = append(facts, fact("read timeout", theme.Plain, watch.Brief(b.ReadTimeout)))
	if b.Waiting > 0 {
		facts = append(facts, fact("waiting", theme.Queue, strconv.Itoa(b.Waiting)))
	}
	return append(facts, fact("serving", theme.Plain, strconv.Itoa(b.Serving)), fact("requests", theme.Plain, strconv.FormatInt(b.Requests, 10)))
}
