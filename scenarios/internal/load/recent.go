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
	lastError        error
}

func (r *recent) add(degraded bool, err error) {
	r.requests = min(r.requests+1, recentWindow)
	r.failed <<= 1
	r.degraded <<= 1
	switch {
	case err != nil:
		r.failed |= 1
		r.lastError = err
	case degraded:
		r.degraded |= 1
	}
}

func (r *recent) describe() watch.Recent {
	described := watch.Recent{
		Requests: r.requests,
		Failed:   bits.OnesCount8(r.failed),
		Degraded: bits.OnesCount8(r.degraded),
	}
	if r.lastError != nil {
		described.Error = r.lastError.Error()
	}
	return described
}
