package tui

import (
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/chart"
	"github.com/pooltop/pooltop/internal/tui/series"
)

const maxChartZoom = 4

// The poolsTab shows every pool's gauges, and the selected pool's charts.
type poolsTab struct {
	// Each level of zoom doubles the time in a column.
	zoom   int
	zoomed bool // by the user
}

// fit zooms out until the last three minutes fit, for a source that is only sampled and so moves slowly.
func (t *poolsTab) fit(s *watch.Snapshot, columns int) {
	if s.Has().History || t.zoomed {
		return
	}
	wanted := min(s.At, 3*time.Minute)
	for t.zoom < maxChartZoom && t.columnWidth()*time.Duration(columns) < wanted {
		t.zoom++
	}
}

// columnWidth is the time that one column of a chart covers.
func (t *poolsTab) columnWidth() time.Duration { return series.BucketWidth << t.zoom }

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
	const chartsPerRow, minHeightForTwoRows = 2, 8
	s := &m.snapshot
	summaryRows := area.Height / 4
	if !s.Has().Calls { // there is only one row of charts
		summaryRows = area.Height / 2
	}
	m.drawTop(&area, summaryRows)
	pool := m.chartedPool()
	if pool == nil {
		m.drawTabs(area.CutTop(1), "there is no pool")
		return
	}
	m.drawTabs(area.CutTop(1), pool.Name)

	width := area.Width / chartsPerRow
	columns := width - chart.Gutter - 2
	t.fit(s, columns)
	firstColumn := max(0, int64(s.At/t.columnWidth())-int64(columns))
	axis := chart.Axis{
		Start:   time.Duration(firstColumn) * t.columnWidth(),
		Column:  t.columnWidth(),
		Changes: m.timeline.Series.Changes,
	}
	charts := poolCharts{pool: pool, history: m.timeline.Series.Pool(pool.Name), axis: axis}
	if hasBreaker(s, pool) {
		charts.drawBreaker(area.CutBottom(1), width-1)
	}

	var shown []chart.Chart
	switch {
	case !s.Has().Calls:
		shown = charts.withoutCalls()
	case area.Height < minHeightForTwoRows:
		shown = []chart.Chart{charts.busy(), charts.calls()}
	default:
		shown = []chart.Chart{charts.busy(), charts.calls(), charts.queue(), charts.latency()}
	}
	height := area.Height / (len(shown) / chartsPerRow)
	for i, c := range shown {
		row, column := i/chartsPerRow, i%chartsPerRow
		c.Draw(area.Sub(column*width, row*height, width-1, height), axis)
	}
}

// hasBreaker reports whether a command that runs on the pool has a circuit breaker.
func hasBreaker(s *watch.Snapshot, pool *watch.Pool) bool {
	return slices.ContainsFunc(s.Commands, func(c watch.Command) bool {
		return series.PoolName(&c) == pool.Name && c.Breaker != watch.BreakerDisabled
	})
}

// chartedPool returns the selected pool or, if the callers are selected, the first command that runs on them.
func (m *model) chartedPool() *watch.Pool {
	if p := m.selectedPool(); p != nil {
		return p
	}
	return m.timeline.Permits()
}
