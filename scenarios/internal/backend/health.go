package backend

import (
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
)

// health follows a backend's settings, to tell a backend that has slowed down from a pool that is too small.
type health struct {
	usual time.Duration
	// slowdown is replaced and never modified, because snapshots share it.
	slowdown *watch.Slowdown
}

func newHealth(settings *spec.Backend) health {
	h := health{usual: settings.Latency.Typical()}
	h.note(settings, 0)
	return h
}

// note takes in the settings that the backend has from now on.
func (h *health) note(settings *spec.Backend, now time.Duration) {
	typical := settings.Latency.Typical()
	if h.slowdown == nil && isMuchSlower(h.usual, typical) { // the backend has been slow from the start
		h.slowdown = &watch.Slowdown{Typical: h.usual}
	}
	h.usual = min(h.usual, typical)
	hangs := settings.Hangs > 0
	switch {
	case hangs || isMuchSlower(typical, h.usual):
		from := now
		if h.slowdown != nil {
			from = h.slowdown.From
		}
		h.slowdown = &watch.Slowdown{Typical: typical, Hangs: hangs, From: from}
	case h.slowdown != nil && !h.slowdown.Until.Known:
		ended := *h.slowdown
		ended.Until = watch.Known(now)
		h.slowdown = &ended
	}
}

func isMuchSlower(slow, fast time.Duration) bool { return slow > 0 && slow/2 >= fast }
