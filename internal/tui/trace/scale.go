package trace

import (
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/mark"
)

// A scale spreads the length of a request over the width of the lanes.
type scale struct {
	start, length time.Duration
	width         int
}

func (s scale) x(at time.Duration) int {
	share := float64(at-s.start) / float64(s.length)
	return int(max(0, min(share, 1)) * float64(s.width-1))
}

// fill draws a mark from one instant to another, in at least one cell unless the instants are the wrong way round.
func (s scale) fill(lane canvas.Area, from, to time.Duration, m mark.Mark) {
	if to < from {
		return
	}
	for x := s.x(from); x <= max(s.x(to)-1, s.x(from)); x++ {
		m.Draw(lane, x)
	}
}

// drawAxis writes round times, counted from the start of the request.
func (s scale) drawAxis(axis canvas.Area) {
	const minLabelGap = 10
	if s.width <= 0 {
		return
	}
	interval := roundAbove(s.length / time.Duration(s.width) * minLabelGap)
	for at := time.Duration(0); at <= s.length && at >= 0; at += interval {
		label := dim(watch.Brief(at))
		if x := s.x(s.start + at); x+canvas.Width(label) <= axis.Width {
			axis.Print(x, label)
		}
	}
}

// roundAbove returns the shortest time of 1, 2 or 5 ms, times a power of ten, that is at least d.
func roundAbove(d time.Duration) time.Duration {
	const longestUnit = 1000 * time.Hour
	for unit := time.Millisecond; unit < longestUnit; unit *= 10 {
		for _, factor := range []time.Duration{1, 2, 5} {
			if factor*unit >= d {
				return factor * unit
			}
		}
	}
	return d
}
