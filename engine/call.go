package engine

import (
	"context"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// Call runs a task that has a result on a pool's worker, and waits for that result. Its errors are those of
// [Pool.Submit] and of the task.
//
// If ctx is done first, Call returns that error at once, and cancels the task: a queued task never runs, and a
// running task is interrupted. A task that runs on all the same is an orphan, and its result is thrown away.
func Call[T any](ctx context.Context, pool *Pool, task func(context.Context) (T, error)) (T, error) {
	var result, none T
	future, err := pool.Submit(ctx, func(ctx context.Context) (err error) {
		result, err = task(ctx)
		return err
	})
	if err != nil {
		return none, err
	}
	if err := future.await(ctx, clock.Forever, ThenLeave); err != nil {
		future.Cancel(true)
		future.report(watch.Failure, err)
		return none, err // result is not read, because the task may still write it
	}
	future.report(core.Result(future.result), future.result)
	if future.result != nil {
		return none, future.result
	}
	return result, nil
}
