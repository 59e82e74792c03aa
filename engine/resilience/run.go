package resilience

import "context"

// Run calls work through the command's layers, and waits for its result or the fallback's. The work may be called
// once for each attempt, and an attempt that timed out may still be running beside the next.
//
// The fallback may be nil. It runs once, after the last attempt, and is given that attempt's problem, which matches
// engine.ErrTimeout, engine.ErrRejected or [ErrShortCircuited], or else is the work's own error. Unless the fallback
// succeeds, Run returns that problem.
//
// If ctx is done already, no call is made. If ctx ends during the call, Run returns that error, with no further
// attempt and no fallback. In a Go service the work's context is then cancelled. The breaker counts a deadline as an
// error, and does not count a cancellation.
func Run[T any](
	ctx context.Context, c *Command,
	work func(context.Context) (T, error),
	fallback func(ctx context.Context, problem error) (T, error),
) (T, error) {
	var result T
	if err := c.rt.CheckCaller(ctx); err != nil {
		return result, err
	}
	x := newCall(c, work, fallback)
	x.start(ctx, x.open(ctx))
	answer, err := x.await(ctx)
	if err == nil {
		result, _ = answer.(T) // nil is no T if T is an interface
	}
	return result, err
}

// newCall hides the type of the result.
func newCall[T any](
	c *Command, work func(context.Context) (T, error), fallback func(context.Context, error) (T, error),
) *call {
	x := &call{command: c, work: func(ctx context.Context) (any, error) { return work(ctx) }}
	if fallback != nil {
		x.fallback = func(ctx context.Context, problem error) (any, error) { return fallback(ctx, problem) }
	}
	return x
}
