package hystrix

import (
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

var (
	// ErrShortCircuited is the problem of a call that an open breaker refused.
	ErrShortCircuited = core.ErrShortCircuited
	// ErrBadRequest marks an error, which wraps it, as the caller's own fault.
	// It goes straight to the caller, past the fallback and the breaker.
	ErrBadRequest = core.ErrBadRequest
)

type timeoutError struct {
	command string
	after   time.Duration
}

func (e *timeoutError) Error() string { return e.command + " timed out after " + watch.Brief(e.after) }
func (e *timeoutError) Unwrap() error { return engine.ErrTimeout }
