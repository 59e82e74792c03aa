package tui

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/chart"
	"github.com/pooltop/pooltop/internal/tui/series"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

const mostChartZoom = 4

// The poolsTab has every pool's gauges, and the selected one's charts.
type poolsTab struct {
	// zoom doubles the time in a column.
	zoom   int
	zoomed bool // by the user
}

// fit zooms out to all the past of a source that is sampled, and so moves slowly.
func (t *poolsTab) fit(s *watch.Snapshot, columns int) {
	for !s.Has().History && !t.zoomed && t.zoom < mostChartZoom && series.BucketWidth<<t.zoom*time.Duration(columns) < min(s.At, 3*time.Minute) {
		t.zoom++
	}
}

// sampledCharts are those that need no calls.
func sampledCharts(p *watch.Pool, all []chart.Chart) []chart.Chart {
	busy, queue := all[0], all[2]
	if !p.Orphans.Known {
		busy.Layers[0].Name, busy.Layers[1].Name = "", ""
	}
	if !p.QueueLimit.Known {
		queue.Title = "Queued"
	}
	if !p.Queued.Known {
		queue.Title, queue.Tops = "Queued: unknown", func(int) []float64 { return nil }
	}
	return []chart.Chart{busy, queue}
}

func (*poolsTab) hints(m *model) []*action {
	if !m.snapshot.Has().Settings {
		return []*action{viewsKey, nextPoolKey, zoomKey}
	}
	return []*action{viewsKey, nextPoolKey, editKey, resizeKey, zoomKey, pauseKey, undoKey}
}

func (*poolsTab) move(m *model, rows int) {
	m.processes.focused = false
	m.timeline.NextPool(max(-1, min(rows, 1)))
}

func (*poolsTab) enter(m *model) error { return m.editSelected() }

func (t *poolsTab) draw(m *model, area canvas.Area) {
	share := 4
	if !m.snapshot.Has().Calls { // which has only two charts
		share = 2
	}
	m.drawTop(&area, area.Height/share)
	pool := m.chartedPool()
	if pool == nil {
		m.drawTabs(area.CutTop(1), "there is no pool")
		return
	}
	m.drawTabs(area.CutTop(1), pool.Name)
	const columnsAndRows = 2
	width := area.Width / columnsAndRows
	t.fit(&m.snapshot, width-chart.Gutter-2)
	past, perColumn := m.timeline.Series.Pool(pool.Name), int64(1)<<t.zoom
	first := max(0, int64(m.snapshot.At/series.BucketWidth)/perColumn-int64(width-chart.Gutter-2))
	axis := chart.Axis{Column: time.Duration(perColumn) * series.BucketWidth, Changes: m.timeline.Series.Changes}
	axis.Start = time.Duration(first) * axis.Column
	column := func(x int) (series.Bucket, bool) { return past.Merged((first+int64(x))*perColumn, perColumn) }

	charts := chartsOf(pool, column, axis.Column)
	if slices.ContainsFunc(m.snapshot.Commands, func(c watch.Command) bool {
		return cmp.Or(c.Pool, series.SemaphoreName(c.Name)) == pool.Name && c.Breaker != watch.BreakerDisabled
	}) {
		drawBreaker(area.CutBottom(1), width-1, column)
	}
	rows := columnsAndRows
	if !m.snapshot.Has().Calls {
		rows, charts = 1, sampledCharts(pool, charts)
	} else if area.Height < 8 {
		rows = 1
	}
	for i, c := range charts[:rows*columnsAndRows] {
		c.Draw(area.Sub(i%columnsAndRows*width, i/columnsAndRows*(area.Height/rows), width-1, area.Height/rows), axis)
	}
}

// chartedPool is the selected one or, for the callers, the first command that runs on them.
func (m *model) chartedPool() *watch.Pool {
	if p := m.selectedPool(); p != nil {
		return p
	}
	return m.timeline.Permits()
}

func chartsOf(p *watch.Pool, column func(int) (series.Bucket, bool), covers time.Duration) []chart.Chart {
	tops := func(of func(series.Bucket) []float64) func(int) []float64 {
		return func(x int) []float64 {
			if b, known := column(x); known {
				return of(b)
			}
			return nil
		}
	}
	within := func(limit watch.Maybe[int]) float64 {
		if limit.Value == watch.Unbounded {
			return 1
		}
		return float64(max(limit.Value, 1))
	}
	number := func(n float64) string { return strconv.FormatFloat(math.Round(10*n)/10, 'f', -1, 64) }
	queue := "Queued, of " + limitText(p.QueueLimit)
	if p.QueueLimit.Value == 0 {
		queue = "No queue"
	}
	return []chart.Chart{{
		Title: "Busy workers", MinScale: within(p.Ceiling), Label: number,
		Layers: []chart.Layer{{Name: "orphaned", Glyph: "▒", Style: theme.Orphan}, {Name: "useful", Glyph: chart.Solid, Style: theme.Useful}},
		Tops:   tops(func(b series.Bucket) []float64 { return []float64{float64(b.Orphans), float64(b.Active)} }),
	}, {
		Title: "Calls", MinScale: 1, Label: func(n float64) string { return number(n) + "/s" },
		Layers: []chart.Layer{
			{Name: "refused", Glyph: "x", Style: theme.Problem}, {Name: "failed", Glyph: "░", Style: theme.Problem},
			{Name: "timeout", Glyph: "▼", Style: theme.Fallback}, {Name: "ok", Glyph: chart.Solid, Style: theme.Good},
		},
		Tops: tops(func(b series.Bucket) (rates []float64) {
			total := 0
			for _, n := range []int{b.Rejected, b.Failed, b.TimedOut, b.OK} {
				total += n
				rates = append(rates, float64(total)/covers.Seconds())
			}
			return rates
		}),
	}, {
		Title: queue, MinScale: within(p.QueueLimit), Label: number,
		Layers: []chart.Layer{{Glyph: chart.Solid, Style: theme.Queue}},
		Tops:   tops(func(b series.Bucket) []float64 { return []float64{float64(b.Queued)} }),
	}, {
		Title: "Time for a call", MinScale: 0.01, Label: func(seconds float64) string { return watch.Brief(time.Duration(seconds * float64(time.Second))) },
		Layers: []chart.Layer{{Name: "p50", Glyph: chart.Solid, Style: theme.Useful}, {Name: "p99", Glyph: "░", Style: theme.Fallback}},
		Tops:   tops(func(b series.Bucket) []float64 { return []float64{b.P50.Seconds(), b.P99.Seconds()} }),
	}}
}

func drawBreaker(line canvas.Area, width int, column func(int) (series.Bucket, bool)) {
	strip := line.CutLeft(width)
	strip.CutLeft(chart.Gutter)
	for x := range strip.Width {
		if b, known := column(x); b.BreakerOpen {
			strip.Set(x, chart.Solid, theme.Problem)
		} else if known {
			strip.Set(x, "·", theme.Good)
		}
	}
	line.Print(2, canvas.Styled(theme.Strong, "← Breaker "), canvas.Styled(theme.Good, "·"), canvas.Styled(theme.Dim, " closed "),
		canvas.Styled(theme.Problem, chart.Solid), canvas.Styled(theme.Dim, " open"))
}
