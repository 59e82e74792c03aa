package chart

import (
	"math"
	"strconv"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/series"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// Pool returns the charts that say something about a pool, the most telling first: its workers, calls, queue and
// latency. A figure that the source does not know has no chart, and nor has a queue in which nothing has waited.
// earlier is the pool's history in the run before a fork, or nil. hasCalls is the source's capability.
func Pool(pool *watch.Pool, history, earlier *series.Pool, hasCalls bool) (charts []LineChart) {
	h := histories{history, earlier}
	if pool.Active.Known {
		charts = append(charts, h.busy(pool))
	}
	if hasCalls {
		charts = append(charts, h.calls("Calls"))
	}
	if history.HasQueued() || earlier != nil && earlier.HasQueued() {
		charts = append(charts, h.queue(pool))
	}
	if hasCalls {
		charts = append(charts, h.latency("Latency"))
	}
	return charts
}

// Loads returns the charts of what the users get: their requests, and the time that those took.
// earlier is the history in the run before a fork, or nil.
func Loads(history, earlier *series.Pool) []LineChart {
	h := histories{history, earlier}
	return []LineChart{h.calls("Requests"), h.latency("Users wait")}
}

// DrawAll shares an area among as many of the charts as fit, in one column or in two. The charts show at least span
// up to now, as in [AxisFor].
func DrawAll(area canvas.Area, charts []LineChart, now, span time.Duration, changes []time.Duration) {
	const minWidth, minHeight, gap = 44, 5, 2
	columns := 1
	if area.Width >= 2*minWidth+gap && len(charts) > 1 {
		columns = 2
	}
	rows := max(min(area.Height/minHeight, (len(charts)+columns-1)/columns), 1)
	charts = charts[:min(len(charts), rows*columns)]
	for row := range rows {
		strip := area.CutTop(area.Height / (rows - row))
		inRow := charts[min(row*columns, len(charts)):min((row+1)*columns, len(charts))]
		for i, c := range inRow {
			width := (strip.Width+gap)/len(inRow) - gap
			c.Draw(strip.Sub(i*(width+gap), 0, width, strip.Height), AxisFor(width, now, span, changes))
		}
	}
}

// histories are those of this run, and of the run before a fork, which may be nil.
type histories struct{ current, earlier *series.Pool }

func lineOf(history *series.Pool, figure series.Figure, name string, style theme.Style, stroke Stroke) Line {
	value := func(from, span time.Duration) watch.Maybe[float64] { return history.Over(figure, from, span) }
	return Line{Name: name, Style: style, Stroke: stroke, Value: value}
}

// rateOf returns a line of a figure that comes from counting calls. One bucket has too few calls to be steady,
// so each point covers the second up to it, and the title has the rate that the rest of the screen shows.
func rateOf(history *series.Pool, figure series.Figure, name string, style theme.Style, stroke Stroke) Line {
	value := func(from, span time.Duration) watch.Maybe[float64] {
		if !history.Over(series.Busy, from, span).Known {
			return watch.Maybe[float64]{}
		}
		earlier := min(max(time.Second-max(span, series.BucketWidth), 0), from)
		return history.Over(figure, from-earlier, span+earlier)
	}
	return Line{Name: name, Style: style, Stroke: stroke, Value: value, Current: history.Now(figure)}
}

// ghost returns the earlier run's line, if there is an earlier run. of is lineOf or rateOf.
func (h histories) ghost(
	of func(*series.Pool, series.Figure, string, theme.Style, Stroke) Line, figure series.Figure, name string,
) []Line {
	if h.earlier == nil {
		return nil
	}
	return []Line{of(h.earlier, figure, name, theme.Dim, Dotted)}
}

func (h histories) busy(pool *watch.Pool) LineChart {
	c := LineChart{Title: "Workers", MinScale: float64(max(GaugeOf(pool).Limit, 1)), Label: Number}
	if pool.Kind == watch.BorrowKind {
		c.Title = "Slots"
	}
	c.Lines = h.ghost(lineOf, series.Busy, "before")
	if pool.Orphans.Known {
		orphans := lineOf(h.current, series.Orphans, "orphaned", theme.Orphan, Filled)
		orphans.Current = watch.Known(float64(pool.Orphans.Value))
		c.Lines = append(c.Lines, orphans)
	}
	busy := lineOf(h.current, series.Busy, "busy", theme.Useful, Thin)
	busy.Current = watch.Known(float64(pool.Active.Value))
	c.Lines = append(c.Lines, busy)
	return c
}

func (h histories) calls(title string) LineChart {
	lines := h.ghost(rateOf, series.Failures, "failed before")
	if h.current.HasFallbacks() {
		lines = append(lines, rateOf(h.current, series.Fallbacks, "fallbacks", theme.Fallback, Filled))
	}
	lines = append(lines,
		rateOf(h.current, series.Successes, "ok", theme.Good, Thin),
		rateOf(h.current, series.Failures, "failed", theme.Problem, Filled),
	)
	return LineChart{Title: title, Lines: lines, MinScale: 1, Label: func(n float64) string { return Number(n) + "/s" }}
}

func (h histories) queue(pool *watch.Pool) LineChart {
	depth := lineOf(h.current, series.Queued, "waiting", theme.Queue, Filled)
	depth.Current = watch.Maybe[float64]{Value: float64(pool.Queued.Value), Known: pool.Queued.Known}
	c := LineChart{Title: "Queue", MinScale: 1, Label: Number}
	c.Lines = append(h.ghost(lineOf, series.Queued, "before"), depth)
	if limit := pool.QueueLimit.Value; limit > 0 && limit != watch.Unbounded {
		c.Title = "Queue of " + strconv.Itoa(limit)
	}
	return c
}

func (h histories) latency(title string) LineChart {
	lines := append(h.ghost(rateOf, series.P99, "before"),
		rateOf(h.current, series.P50, "p50", theme.UsefulAlt, Filled),
		rateOf(h.current, series.P99, "p99", theme.Fallback, Thin),
	)
	return LineChart{Title: title, Lines: lines, MinScale: 0.01, Label: Seconds}
}

// Number formats a count or a rate, with one decimal only below 10.
func Number(n float64) string {
	if n >= 10 {
		return strconv.FormatFloat(n, 'f', 0, 64)
	}
	return strconv.FormatFloat(math.Round(10*n)/10, 'f', -1, 64)
}

// Seconds formats a latency that is given in seconds.
func Seconds(seconds float64) string {
	return watch.Brief(time.Duration(seconds * float64(time.Second)))
}
