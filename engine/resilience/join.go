package resilience

import (
	"context"
	"fmt"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// Start is [Run] for one of the calls of a Join. If the Join's Wait succeeds, result holds the answer.
//
// For a command with a pool, Start does not wait for the work. In a Go service such a call gets a thread of its own,
// which makes the attempts and runs the fallback. Without a pool the work runs on the caller, before Start returns.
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
	pending := pendingCall[T]{call: x, destination: result}
	switch first := x.open(ctx); {
	case x.isHandedOver():
		x.start(ctx, first)
	case x.pool != nil:
		pending.driver = x.startOnOwnThread(ctx, first)
	default:
		x.start(ctx, first)
		x.answered.Grant()
	}
	return (*core.Join)(j).Add(ctx, pending, core.Limit{Timeout: clock.Forever})
}

// startOnOwnThread has a new thread stand in for the caller, and returns that thread's task.
func (x *call) startOnOwnThread(ctx context.Context, first *attempt) *core.TaskContext {
	thread := &core.TaskThread{
		Task: func(ctx context.Context) error {
			x.attemptOnCaller(ctx, first)
			return nil
		},
		Done: func(context.Context, error) { x.answered.Grant() },
	}
	first.job.Caller = &thread.Context
	name := fmt.Sprintf("%s-call-%d", x.command.name, x.job.ID)
	if err := x.command.rt.Go(ctx, thread, "", name, x.job.Caller.Origin()); err != nil {
		x.giveUp(err)
	}
	x.command.list(x)
	return &thread.Context
}

// A pendingCall is a call as a core.Pending.
type pendingCall[T any] struct {
	*call
	destination *T
	// driver is the call's own thread, if it has one.
	driver *core.TaskContext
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
	// The driver stays only to hear how work that was left alone ends, which the breaker needs.
	if a := c.currentAttempt(); c.driver != nil && (!c.isInPool(a) || a.isAnswered()) {
		c.driver.Interrupt()
	}
}
