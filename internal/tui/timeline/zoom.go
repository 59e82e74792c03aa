package timeline

import (
	"cmp"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// Pan moves the window by a quarter of its width: back for -1, and forward for +1.
// A window that reaches now follows now again.
func (t *Timeline) Pan(direction int) {
	s := t.lane.scale
	if s.width <= 0 {
		return
	}
	start := s.start()
	if t.pinned.Known {
		start = t.pinned.Value
	}
	start += time.Duration(direction*s.width/4) * s.cell
	start = max(start, s.now-retention, 0)

	following := newScale(s.now, s.width, t.defaultZoom()+t.zoom, t.showsDeadlines())
	if start < following.start() {
		t.pinned = watch.Known(start)
	} else {
		t.Follow()
	}
}

func (t *Timeline) showsDeadlines() bool { return t.snapshot.Ending == nil && t.snapshot.Has().History }

// Panned reports whether the window has stopped following now.
func (t *Timeline) Panned() bool { return t.pinned.Known }

// Follow brings the window back to now.
func (t *Timeline) Follow() { t.pinned = watch.Maybe[time.Duration]{} }

// FitAll zooms to show all the history that is kept.
func (t *Timeline) FitAll() { t.fitAll = true }

// defaultZoom returns the zoom level to begin with. A source that is only sampled moves slowly, so all its past shows.
func (t *Timeline) defaultZoom() int {
	const minSpan = 30 * time.Second
	s := t.snapshot
	if s.Has().History {
		return defaultZoom(t.lane.width)
	}
	return t.levelToFit(cmp.Or(s.Length.Value, max(s.At, minSpan)))
}

func (t *Timeline) levelToFit(span time.Duration) int {
	return levelFor(min(span, retention), t.lane.width-2)
}

// Zoom shows more time for a positive number of levels, and less for a negative number.
func (t *Timeline) Zoom(levels int) {
	base := t.defaultZoom()
	t.zoom = max(0, min(base+t.zoom+levels, len(cellSizes)-1)) - base
}

// setScale chooses the stretch of time that lanes of that width show.
func (t *Timeline) setScale(width int) {
	t.lane.width = width
	t.Zoom(0) // a new width may have put the zoom out of range
	level := t.defaultZoom() + t.zoom
	if t.fitAll {
		level = t.levelToFit(t.snapshot.At)
	}
	t.lane.scale = newScale(t.snapshot.At, width, level, t.showsDeadlines())
	if t.pinned.Known {
		t.lane.first = int64(t.pinned.Value / t.lane.cell)
	}
}
