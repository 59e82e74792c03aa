package hystrix

import (
	"time"

	"github.com/pooltop/pooltop/internal/base/scheduler"
)

// health counts calls in buckets of one snapshot interval. Hystrix publishes the
// counts on a tick; working out the last tick when asked gives the same answers
// with no timer.
type health struct {
	epoch   time.Duration // when the ticks began
	filling bucket
	past    []bucket   // the buckets in the window that have calls, oldest first
	seen    callCounts // the sum of past
}

type bucket struct {
	callCounts
	end time.Duration
}

type callCounts struct{ calls, errors int }

// errorPercent is truncated, with Hystrix's own rounding errors.
func (t callCounts) errorPercent() int {
	if t.calls == 0 {
		return 0
	}
	return int(float64(t.errors) / float64(t.calls) * 100)
}

func (h *health) count(c *BreakerConfig, now time.Duration, failed bool) {
	h.roll(c, now)
	h.filling.calls++
	if failed {
		h.filling.errors++
	}
}

// snapshot returns the counts as of the last tick.
func (h *health) snapshot(c *BreakerConfig, now time.Duration) callCounts {
	h.roll(c, now)
	return h.seen
}

// roll moves the window on to the last tick before now.
func (h *health) roll(c *BreakerConfig, now time.Duration) {
	if now < h.filling.end {
		return
	}
	done := h.filling
	if done.calls > 0 {
		h.past = append(h.past, done)
		h.seen = callCounts{h.seen.calls + done.calls, h.seen.errors + done.errors}
	}
	lastTick := h.epoch + (now - h.epoch).Truncate(c.Snapshot)
	h.filling = bucket{end: scheduler.Later(lastTick, c.Snapshot)}
	for len(h.past) > 0 && h.past[0].end <= lastTick-c.Window.Truncate(c.Snapshot) {
		h.seen = callCounts{h.seen.calls - h.past[0].calls, h.seen.errors - h.past[0].errors}
		h.past = h.past[1:]
	}
}
