package load

import (
	"math/bits"

	"github.com/pooltop/pooltop/engine/watch"
)

const recentWindow = 8 // requests; one for each bit of failed and degraded

// recent records how the latest requests ended. failed and degraded have a bit for each request, with
// the newest lowest.
type recent struct {
	requests         int
	failed, degraded uint8
	lastError        string
}

func (r *recent) add(end *watch.Event) {
	r.requests = min(r.requests+1, recentWindow)
	r.failed <<= 1
	r.degraded <<= 1
	switch {
	case end.Outcome != watch.Success:
		r.failed |= 1
		r.lastError = end.Text
	case end.Degraded:
		r.degraded |= 1
	}
}

func (r *recent) describe() watch.Recent {
	return watch.Recent{
		Requests: r.requests,
		Failed:   bits.OnesCount8(r.failed),
		Degraded: bits.OnesCount8(r.degraded),
		Error:    r.lastError,
	}
}
