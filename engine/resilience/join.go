package resilience

import (
	"context"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// Start is [Run] for one of the calls of a Join. If the Join's Wait succeeds, result holds the answer.
//
// Start returns before the call has its answer only where the guarded method would return a future: in a model of
// Java, for a command with a pool or a timeout. Any other call makes its attempts on the caller.
//
// If the call is refused and no fallback answers, Start leaves the Join's other calls, and returns the problem.
func Start[T any](
	ctx context.Context, j *engine.Join, c *Command, result *T,
	work func(context.Context) (T, error),
	fallback func(ctx context.Context, problem error) (T, error),
) error {
	if err := c.rt.CheckCaller(ctx); err != nil {
		j.Leave(ctx, err)
		return err
	}
	x := newCall(c, work, fallback)
	x.start(ctx)
	if !x.isHandedOver() {
		x.answered.Grant()
	}
	return (*core.Join)(j).Add(ctx, pendingCall[T]{x, result}, core.Limit{Timeout: clock.Forever})
}

// A pendingCall is a call as a core.Pending.
type pendingCall[T any] struct {
	*call
	destination *T
}

func (c pendingCall[T]) Job() *core.Job         { return &c.job }
func (c pendingCall[T]) OnAnswer(notify func()) { c.answered.OnAnswer(notify) }

func (c pendingCall[T]) Collect(context.Context) (watch.Outcome, error) {
	c.returnWith(c.outcome, c.err)
	if c.err == nil {
		*c.destination, _ = c.result.(T) // nil is no T if T is an interface
	}
	return c.outcome, c.err
}

func (c pendingCall[T]) Leave(_ context.Context, how core.Abandonment, why error) {
	c.stopWaiting(how, why)
}
