// Package charts is the view of the selected pool's figures over time, below the list of pools.
package charts

import (
	"cmp"
	"math"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/chart"
	"github.com/pooltop/pooltop/internal/tui/poollist"
	"github.com/pooltop/pooltop/internal/tui/series"
	"github.com/pooltop/pooltop/internal/tui/stats"
	"github.com/pooltop/pooltop/internal/tui/text"
	"github.com/pooltop/pooltop/internal/tui/view"
)

const maxZoom = 4

// A View shows the pools, and the charts of the selected pool.
type View struct {
	// Each level of zoom doubles the time that the charts cover.
	zoom int
}

// Tab implements view.View.
func (*View) Tab(*view.State) string { return "Pools" }

// Move selects the next pool or the pool before.
func (*View) Move(s *view.State, rows int) { s.Timeline.NextPool(max(-1, min(rows, 1))) }

// Enter implements view.View.
func (*View) Enter(*view.State) (view.Request, error) { return view.OpenPool{}, nil }

// Zoom implements view.Zoomer.
func (v *View) Zoom(levels int) { v.zoom = max(-maxZoom, min(v.zoom+levels, maxZoom)) }

// Draw implements view.View.
func (v *View) Draw(s *view.State, area canvas.Area) {
	poollist.DrawBand(s, &area, stats.Of(s, nil), area.Height/3)
	span := time.Duration(float64(defaultSpan(s)) * math.Exp2(float64(v.zoom)))
	draw(s, area, span, true)
}

// Exist reports whether there is a pool to chart, and more than one instant.
func Exist(s *view.State) bool {
	singleDump := s.Snapshot.Length == watch.Known(time.Duration(0))
	return !singleDump && len(s.Snapshot.Pools)+len(s.Snapshot.Loaders)+len(s.Snapshot.Commands) > 0
}

// DrawBeside fills an area of another view with the selected pool's charts.
func DrawBeside(s *view.State, area canvas.Area) { draw(s, area, defaultSpan(s), false) }

// defaultSpan is half a minute for a run. It is all the time so far after a fork, so that the two runs can be
// compared, after the end, and for a source that is only sampled and so moves slowly.
func defaultSpan(s *view.State) time.Duration {
	const recent, longest = 30 * time.Second, 10 * time.Minute
	if s.Earlier != nil || s.Snapshot.Ending != nil || !s.Snapshot.Has().History {
		return min(max(s.Snapshot.At, time.Second), longest)
	}
	return recent
}

func draw(s *view.State, area canvas.Area, span time.Duration, focused bool) {
	now := &s.Snapshot
	history := &s.Timeline.Series
	pool := cmp.Or(s.Timeline.Pool(), s.Timeline.Permits())
	if pool == nil {
		area.Pane("Charts", focused).Print(1, text.Dim("There is no pool to chart."))
		return
	}
	pane := area.Pane("Charts: "+pool.Name, focused)
	pane.Note(breakerOf(now, pool)...)
	charts := chart.Pool(pool, history.Pool(pool.Name), s.Ghost.Pool(pool.Name), now.Has().Calls)
	if len(now.Loads) > 0 && now.Has().Calls {
		charts = append(charts, chart.Loads(history.Loads(), s.Ghost.Loads())...)
	}
	if !focused { // beside another view, a few tall charts read better than many flat ones
		const minHeight = 8
		charts = charts[:min(len(charts), max(pane.Height/minHeight, 1))]
	}
	chart.DrawAll(pane.Inset(1), charts, now.At, span, history.Changes)
}

// breakerOf names the state of the breaker of a command that runs on the pool, if there is such a breaker.
func breakerOf(s *watch.Snapshot, pool *watch.Pool) []canvas.Span {
	for _, c := range s.Commands {
		if series.PoolName(&c) == pool.Name && c.HasBreaker() && c.Breaker != watch.BreakerDisabled {
			return stats.Breaker(c.Breaker)
		}
	}
	return nil
}
