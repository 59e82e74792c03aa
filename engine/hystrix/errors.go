package hystrix

import "github.com/pooltop/pooltop/engine/internal/core"

var (
	// ErrShortCircuited is the problem of a call that an open breaker refused.
	ErrShortCircuited = core.ErrShortCircuited
	// ErrBadRequest marks an error, which wraps it, as the caller's own fault.
	// It goes straight to the caller, past the fallback and the breaker.
	ErrBadRequest = core.ErrBadRequest
)
