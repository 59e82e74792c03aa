package load

import (
	"math/bits"

	"github.com/pooltop/pooltop/engine/watch"
)

const remembered = 8 // as many as a history has bits

// recent is how the latest requests ended.
type recent struct {
	requests         int
	failed, degraded uint8
	lastError        string
}

func (r *recent) add(end *watch.Event) {
	r.requests, r.failed, r.degraded = min(r.requests+1, remembered), r.failed<<1, r.degraded<<1
	switch {
	case end.Outcome != watch.Success:
		r.failed, r.lastError = r.failed|1, end.Text
	case end.Degraded:
		r.degraded |= 1
	}
}

func (r *recent) describe() watch.Recent {
	return watch.Recent{Requests: r.requests, Failed: bits.OnesCount8(r.failed), Degraded: bits.OnesCount8(r.degraded), Error: r.lastError}
}
