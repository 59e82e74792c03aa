package callmap

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/chart"
	"github.com/pooltop/pooltop/internal/tui/series"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// A status is how a node is doing at present.
type status struct {
	kind string
	// gauge is the fill of a node that has a limit.
	gauge watch.Maybe[chart.Gauge]
	// figure is the one thing to know, and trouble is what else is wrong, if anything.
	figure, trouble canvas.Span
	// note is a figure of less importance.
	note        canvas.Span
	sick, cause bool
}

func (s status) nameStyle() theme.Style {
	if s.cause {
		return theme.Problem
	}
	return theme.Strong
}

// present is what a frame knows.
type present struct {
	snapshot *watch.Snapshot
	history  *series.Set
}

// cause returns the node at the end of the worst finding's chain, if there is a finding.
// A load is never the cause: a finding about a load says only what its requests met.
func (p present) cause() id {
	if len(p.snapshot.Findings) == 0 {
		return id{}
	}
	cause := p.snapshot.Findings[0].Root()
	switch cause.Kind {
	case watch.LoadSubject:
		return id{}
	case watch.WorkerSubject, watch.SlotSubject:
		cause.Kind = watch.PoolSubject
	default:
	}
	return cause
}

func (p present) statusOf(n *node) (s status) {
	switch n.Kind {
	case watch.LoadSubject:
		s = loadStatus(p.history.Load(n.Name))
	case watch.CommandSubject:
		s = p.commandStatus(n.Name)
	case watch.BackendSubject:
		s = p.backendStatus(n)
	default:
		s = p.poolStatus(n.Name)
	}
	s.cause = n.id == p.cause()
	s.sick = s.sick || s.cause || s.trouble.Text != ""
	return s
}

func plain(text string) canvas.Span { return canvas.Styled(theme.Plain, text) }
func dim(text string) canvas.Span   { return canvas.Styled(theme.Dim, text) }

func loadStatus(history *series.Pool) status {
	calls := history.Now(series.Calls).Value
	s := status{kind: "load", figure: plain(chart.Number(calls) + "/s")}
	if failures := history.Now(series.Failures).Value; failures > 0 {
		s.trouble = canvas.Styled(theme.Problem, percentUp(failures/calls)+" fail")
	} else if fallbacks := history.Now(series.Fallbacks).Value; fallbacks > 0 {
		s.trouble = canvas.Styled(theme.Fallback, percentUp(fallbacks/calls)+" fallback")
	}
	if p99 := history.Now(series.P99); p99.Known {
		s.note = dim("p99 " + chart.Seconds(p99.Value))
	}
	return s
}

// percentUp rounds a share of trouble up, so that it makes 100% with the header's share that is ok.
func percentUp(share float64) string {
	const roundingError = 1e-9
	return fmt.Sprintf("%.0f%%", math.Ceil(100*share-roundingError))
}

func (p present) commandStatus(name string) status {
	s := status{kind: "command"}
	i := slices.IndexFunc(p.snapshot.Commands, func(c watch.Command) bool { return c.Name == name })
	if i < 0 {
		return s
	}
	command := &p.snapshot.Commands[i]
	if command.Timeout.Known {
		s.note = dim("timeout " + watch.Brief(command.Timeout.Value))
	}
	if command.Pool == "" && command.Running.Known && command.Permits.Known {
		s.gauge = watch.Known(chart.Gauge{Busy: command.Running.Value, Limit: command.Permits.Value})
		s.figure = plain(command.Running.String() + "/" + command.Permits.String())
	}
	limiter := command.RateLimit
	if limiter.Limit > 0 && s.figure.Text == "" {
		s.figure = plain(fmt.Sprintf("%d per %s", limiter.Limit, watch.Brief(limiter.Period)))
	}
	switch waiting := command.Waiting + limiter.Waiting; {
	case command.Breaker.Open():
		s.trouble = canvas.Styled(theme.Problem, "OPEN")
	case command.Breaker == watch.BreakerHalfOpen:
		s.trouble = canvas.Styled(theme.Queue, "HALF OPEN")
	case waiting > 0:
		s.trouble = canvas.Styled(theme.Queue, fmt.Sprint("+", waiting))
	}
	return s
}

func (p present) poolStatus(name string) status {
	pool := p.snapshot.Pool(name)
	if pool == nil {
		return status{kind: "pool", figure: dim("no such pool")}
	}
	s := status{kind: "pool", figure: plain(pool.Active.String())}
	if pool.Ceiling.Known && pool.Ceiling.Value != watch.Unbounded {
		s.figure.Text += "/" + pool.Ceiling.String()
	} else {
		s.figure.Text += " busy"
	}
	if pool.Active.Known {
		s.gauge = watch.Known(chart.GaugeOf(pool))
	}
	if queued := pool.Queued.Value + pool.Stalled; queued > 0 {
		s.trouble = canvas.Styled(theme.Queue, fmt.Sprint("+", queued))
	}
	if pool.Orphans.Value > 0 {
		s.note = canvas.Styled(theme.Orphan, fmt.Sprint(pool.Orphans.Value, " orphaned"))
		s.sick = true
	} else if failures := p.history.Pool(name).Now(series.Failures).Value; failures > 0 {
		s.note = canvas.Styled(theme.Problem, chart.Number(failures)+"/s fail")
		s.sick = true
	}
	return s
}

func (p present) backendStatus(n *node) status {
	s := status{kind: "backend", figure: plain(n.reads.latency(p.snapshot.At, n.id == p.cause()))}
	if open := len(n.reads.open); open > 0 {
		s.note = dim(fmt.Sprint(open, " reading"))
	}
	if n.reads.failing() {
		s.trouble = canvas.Styled(theme.Problem, "fails")
	}
	return s
}

// spaced returns the spans that have text, with a space before each.
func spaced(spans ...canvas.Span) (line []canvas.Span) {
	for _, span := range spans {
		if strings.TrimSpace(span.Text) != "" {
			line = append(line, plain(" "), span)
		}
	}
	return line
}
