package hystrix

import (
	"context"

	"github.com/pooltop/pooltop/engine/watch"
)

// Run calls work under the command, and waits for its result or the fallback's.
//
// The fallback may be nil. It is given the problem, which matches
// engine.ErrTimeout, engine.ErrRejected or [ErrShortCircuited], or else is the
// work's own error. Unless the fallback succeeds, Run returns that problem.
//
// If ctx is done already, no call is made. If ctx ends during the call, Run returns
// at once and the call goes on without its caller. A deadline from engine.Engine.WithDeadline
// fails the call, with no fallback.
//
// Under semaphore isolation the work runs on the caller, so even a timeout
// reaches the caller only once the work has ended.
func Run[T any](
	ctx context.Context, c *Command,
	work func(context.Context) (T, error),
	fallback func(ctx context.Context, problem error) (T, error),
) (T, error) {
	call := newCall(c, work, fallback)
	if err := call.start(ctx); err != nil {
		return call.answer(watch.Failure, err), err
	}
	outcome, err := call.await(ctx)
	result := call.answer(outcome, err)
	// A success was delivered by the work, which has left its worker.
	// Any other outcome may leave work or a timer behind.
	if outcome == watch.Success && !call.rang.Load() && call.job.IsRecyclable() {
		c.spares.Keep(call)
	}
	return result, err
}

func newCall[T any](
	c *Command, work func(context.Context) (T, error), fallback func(context.Context, error) (T, error),
) *typedCall[T] {
	call, isSpare := c.spares.Take().(*typedCall[T])
	if isSpare {
		*call = typedCall[T]{}
	} else {
		call = new(typedCall[T])
	}
	call.work = work
	call.fallback = fallback
	call.command = c
	call.userCode = call
	call.hasFallback = fallback != nil
	return call
}

// answer returns the result that goes with what the caller met.
func (c *typedCall[T]) answer(outcome watch.Outcome, err error) (none T) {
	switch {
	case err != nil:
		return none
	case outcome != watch.Success:
		return c.fallbackResult
	default:
		return c.result
	}
}

// userCode is the caller's two functions, with their type of result hidden.
type userCode interface {
	runWork(ctx context.Context) error
	runFallback(ctx context.Context, problem error) error
}

type typedCall[T any] struct {
	execution
	work     func(context.Context) (T, error)
	fallback func(context.Context, error) (T, error)
	// The two are kept apart, because an orphan may write its result after the fallback has written its own.
	result, fallbackResult T
}

func (c *typedCall[T]) runWork(ctx context.Context) (err error) {
	c.result, err = c.work(ctx)
	return err
}

func (c *typedCall[T]) runFallback(ctx context.Context, problem error) (err error) {
	c.fallbackResult, err = c.fallback(ctx, problem)
	return err
}
