package engine

import (
	"context"
	"time"

	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// A Signal lets a task wait once for something that the engine does not manage,
// such as a reply, on either clock and in plain sight of a watcher. The zero
// value is ready to use.
type Signal struct{ waiter core.Waiter }

// Raise ends the wait for s, which need not have begun. It does not block.
func (s *Signal) Raise() { s.waiter.Grant() }

// An Activity describes the wait for a Signal.
type Activity struct {
	// State and Detail are what a watcher sees the thread doing.
	State  watch.State
	Detail string
	// Block, if set, does the waiting, as a read from a socket does, and the wait lasts until Block returns. Abort
	// must then be set too. Abort is called from another goroutine to make Block return early, and must not block.
	Block, Abort func()
	// Outside is true if another program may end the wait, so that a run in which
	// nothing else moves is not taken for stuck.
	Outside bool
}

// Await waits until s is raised, the timeout passes ([ErrTimeout]) or ctx is done. A nil s is never raised.
func (e *Engine) Await(ctx context.Context, s *Signal, timeout time.Duration, a Activity) error {
	how := core.WaitSpec{
		State: a.State, Detail: a.Detail, Timeout: timeout, Block: a.Block, Abort: a.Abort, Outside: a.Outside,
	}
	if s == nil {
		return e.runtime().WaitOut(ctx, how)
	}
	return e.runtime().Wait(ctx, &s.waiter, how)
}
