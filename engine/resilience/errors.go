package resilience

import "github.com/pooltop/pooltop/engine/internal/core"

var (
	// ErrShortCircuited matches the problem of an attempt that the breaker refused.
	ErrShortCircuited = core.ErrShortCircuited
	// ErrRateLimited matches the problem of an attempt that the rate limiter refused. It matches engine.ErrRejected.
	ErrRateLimited error = core.Rejection("rejected by the rate limit")
	// ErrBadRequest marks an error, which wraps it, as the caller's own fault. It goes straight to the caller, past
	// the breaker, the retry and the fallback.
	ErrBadRequest = core.ErrBadRequest
)

// errTrialsTaken is the short circuit of a breaker that is half open.
var errTrialsTaken error = trialsTakenError{}

type trialsTakenError struct{}

func (trialsTakenError) Error() string {
	return "short-circuited, because the breaker is half open and its trials are taken"
}
func (trialsTakenError) Unwrap() error { return ErrShortCircuited }
