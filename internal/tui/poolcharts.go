package tui

import (
	"math"
	"strconv"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/chart"
	"github.com/pooltop/pooltop/internal/tui/series"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// poolCharts makes the charts of one pool, over the time that an axis covers.
type poolCharts struct {
	pool    *watch.Pool
	history *series.Pool
	axis    chart.Axis
}

// column returns the figures for column x of a chart.
func (c poolCharts) column(x int) (_ series.Bucket, known bool) {
	from := c.axis.Start + time.Duration(x)*c.axis.Column
	return c.history.Merged(int64(from/series.BucketWidth), int64(c.axis.Column/series.BucketWidth))
}

// tops returns a chart's Tops function, given the tops of the chart's layers for one bucket.
func (c poolCharts) tops(of func(series.Bucket) []float64) func(int) []float64 {
	return func(x int) []float64 {
		if b, known := c.column(x); known {
			return of(b)
		}
		return nil
	}
}

func (c poolCharts) busy() chart.Chart {
	return chart.Chart{
		Title:    "Busy workers",
		MinScale: scaleFor(c.pool.Ceiling),
		Label:    oneDecimal,
		Layers: []chart.Layer{
			{Name: "orphaned", Glyph: "▒", Style: theme.Orphan},
			{Name: "useful", Glyph: chart.Solid, Style: theme.Useful},
		},
		Tops: c.tops(func(b series.Bucket) []float64 { return []float64{float64(b.Orphans), float64(b.Active)} }),
	}
}

func (c poolCharts) calls() chart.Chart {
	return chart.Chart{
		Title:    "Calls",
		MinScale: 1,
		Label:    func(n float64) string { return oneDecimal(n) + "/s" },
		Layers: []chart.Layer{
			{Name: "refused", Glyph: "x", Style: theme.Problem},
			{Name: "failed", Glyph: "░", Style: theme.Problem},
			{Name: "timeout", Glyph: "▼", Style: theme.Fallback},
			{Name: "ok", Glyph: chart.Solid, Style: theme.Good},
		},
		Tops: c.tops(func(b series.Bucket) (rates []float64) {
			total := 0
			for _, n := range []int{b.Rejected, b.Failed, b.TimedOut, b.OK} {
				total += n
				rates = append(rates, float64(total)/c.axis.Column.Seconds())
			}
			return rates
		}),
	}
}

func (c poolCharts) queue() chart.Chart {
	title := "Queued, of " + limitText(c.pool.QueueLimit)
	if c.pool.QueueLimit.Value == 0 {
		title = "No queue"
	}
	return chart.Chart{
		Title:    title,
		MinScale: scaleFor(c.pool.QueueLimit),
		Label:    oneDecimal,
		Layers:   []chart.Layer{{Glyph: chart.Solid, Style: theme.Queue}},
		Tops:     c.tops(func(b series.Bucket) []float64 { return []float64{float64(b.Queued)} }),
	}
}

func (c poolCharts) latency() chart.Chart {
	return chart.Chart{
		Title:    "Time for a call",
		MinScale: 0.01,
		Label:    func(seconds float64) string { return watch.Brief(time.Duration(seconds * float64(time.Second))) },
		Layers: []chart.Layer{
			{Name: "p50", Glyph: chart.Solid, Style: theme.Useful},
			{Name: "p99", Glyph: "░", Style: theme.Fallback},
		},
		Tops: c.tops(func(b series.Bucket) []float64 { return []float64{b.P50.Seconds(), b.P99.Seconds()} }),
	}
}

// withoutCalls returns the charts for a source that has no calls, without naming any figure that is unknown.
func (c poolCharts) withoutCalls() []chart.Chart {
	busy := c.busy()
	if !c.pool.Orphans.Known {
		for i := range busy.Layers {
			busy.Layers[i].Name = ""
		}
	}
	queue := c.queue()
	if !c.pool.QueueLimit.Known {
		queue.Title = "Queued"
	}
	if !c.pool.Queued.Known {
		queue.Title = "Queued: unknown"
		queue.Tops = func(int) []float64 { return nil }
	}
	return []chart.Chart{busy, queue}
}

// drawBreaker draws the breaker's state under a chart of that width, with a legend beside it.
func (c poolCharts) drawBreaker(line canvas.Area, width int) {
	strip := line.CutLeft(width)
	strip.CutLeft(chart.Gutter)
	for x := range strip.Width {
		switch b, known := c.column(x); {
		case b.BreakerOpen:
			strip.Set(x, chart.Solid, theme.Problem)
		case known:
			strip.Set(x, "·", theme.Good)
		}
	}
	line.Print(2,
		canvas.Styled(theme.Strong, "← Breaker "),
		canvas.Styled(theme.Good, "·"), dim(" closed "),
		canvas.Styled(theme.Problem, chart.Solid), dim(" open"),
	)
}

// scaleFor returns the scale at which a limit is the top of a chart.
func scaleFor(limit watch.Maybe[int]) float64 {
	if limit.Value == watch.Unbounded {
		return 1
	}
	return float64(max(limit.Value, 1))
}

func oneDecimal(n float64) string { return strconv.FormatFloat(math.Round(10*n)/10, 'f', -1, 64) }
