package hystrix

import (
	"context"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// Start is [Run] for one of the calls of a Join, as Hystrix's queue() is. If the Join's Wait succeeds, result holds the
// answer. Under semaphore isolation the work still runs on the caller, before Start returns.
//
// If the call is refused and no fallback answers, Start leaves the Join's other calls, and returns the problem.
func Start[T any](
	ctx context.Context, j *engine.Join, c *Command, result *T,
	work func(context.Context) (T, error),
	fallback func(ctx context.Context, problem error) (T, error),
) error {
	call := newCall(c, work, fallback)
	if err := call.start(ctx); err != nil {
		j.Leave(ctx, err)
		return err
	}
	return (*core.Join)(j).Add(ctx, pendingCall[T]{call, result}, core.Limit{Timeout: clock.Forever})
}

// A pendingCall is a call as a core.Pending.
type pendingCall[T any] struct {
	*typedCall[T]
	destination *T
}

func (c pendingCall[T]) Job() *core.Job         { return &c.job }
func (c pendingCall[T]) OnAnswer(notify func()) { c.answered.OnAnswer(notify) }

func (c pendingCall[T]) Collect(ctx context.Context) (outcome watch.Outcome, err error) {
	outcome, err = c.collect(ctx)
	*c.destination = c.answer(outcome, err)
	return outcome, err
}

func (c pendingCall[T]) Leave(ctx context.Context, how core.Abandonment, why error) {
	c.leave(ctx, how, why)
}
