package process

import (
	"errors"
	"fmt"

	"github.com/pooltop/pooltop/engine"
)

// ErrNoPool is the error of a start that names no pool that exists, when there is
// no default pool either.
var ErrNoPool = errors.New("there is no such process pool, and none named " + engine.DefaultPool)

// Limit is which of a pool's limits refused a process.
type Limit string

// A pool looks at the user's limit first.
const (
	UserLimit Limit = "per_user"
	PoolLimit Limit = "max and queue"
)

// A LimitError is a refusal to start a process. It matches engine.ErrRejected.
type LimitError struct {
	Limit      Limit
	Pool, User string
	// Allowed is how many processes the limit lets be running or queued.
	Allowed int
}

func (e *LimitError) Error() string {
	if e.Limit == UserLimit {
		return fmt.Sprintf("rejected because %s is at the per_user limit of %d in %s", e.User, e.Allowed, e.Pool)
	}
	return fmt.Sprintf("rejected for %s because %s is full, at its max and queue of %d in all",
		e.User, e.Pool, e.Allowed)
}

// Unwrap returns engine.ErrRejected.
func (e *LimitError) Unwrap() error { return engine.ErrRejected }
