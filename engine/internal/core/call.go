package core

import (
	"context"
	"errors"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// ErrRejected is matched by the error of every call that was turned away.
var ErrRejected = errors.New("rejected")

// ErrFull is matched by the error of a call that was turned away for want of room.
var ErrFull = errors.New("full")

// Commands of every kind share these errors, so that one can be called inside another.
var (
	ErrShortCircuited = errors.New("short-circuited, because the breaker is open")
	ErrBadRequest     = errors.New("bad request")
)

// A Rejection is the reason for turning a call away.
type Rejection string

func (r Rejection) Error() string { return string(r) }

// Unwrap returns ErrRejected.
func (r Rejection) Unwrap() error { return ErrRejected }

// A Call is one command, submit, borrow or start. Its methods publish what happens to it. A Call with ID 0 is the
// engine's own work, such as a timeout's, and publishes nothing.
type Call struct {
	ID int64
	At time.Duration
	// Caller is the task that made the call. It is nil for a goroutine that the engine did not start.
	Caller *TaskContext
	// Tenant is the caller's tenant.
	Tenant string
	// Attempt counts from 1 for a call that may be tried again, and is 0 for any other.
	Attempt int

	rt           *Runtime
	step         watch.Step
	target, pool string
}

// Begin numbers a new call that the task of ctx makes.
func (c *Call) Begin(ctx context.Context, rt *Runtime, step watch.Step, target, pool string) {
	c.begin(ctx, rt, step, target, pool, 0)
}

// BeginAttempts is Begin for a command whose attempts are numbered.
func (c *Call) BeginAttempts(ctx context.Context, rt *Runtime, command, pool string) {
	c.begin(ctx, rt, watch.CommandStep, command, pool, 1)
}

func (c *Call) begin(ctx context.Context, rt *Runtime, step watch.Step, target, pool string, attempt int) {
	*c = Call{
		ID: rt.calls.Add(1), At: rt.clock.Now(), Caller: TaskOf(ctx), Tenant: TenantOf(ctx), Attempt: attempt,
		rt: rt, step: step, target: target, pool: pool,
	}
	if c.Watched(watch.Called) {
		c.Publish(&watch.Event{Kind: watch.Called, Thread: c.Caller.Thread().Ref(), Tenant: c.Tenant})
	}
}

// Target returns the name of the command or pool that was called.
func (c *Call) Target() string { return c.target }

// MoveTo sets the pool that the call is being offered to, for a call that tries several.
func (c *Call) MoveTo(pool string) { c.pool = pool }

// Watched reports whether any feed takes this kind of event of the call.
func (c *Call) Watched(kind watch.EventKind) bool { return c.ID != 0 && c.rt.events.Wants(kind) }

// Publish fills in the fields of e that identify the call, and publishes e.
func (c *Call) Publish(e *watch.Event) {
	e.Call = c.ID
	e.Attempt = c.Attempt
	e.Step = c.step
	e.Target = c.target
	e.Pool = c.pool
	e.Origin = c.Caller.Origin()
	c.rt.Publish(e)
}

// Publish stamps e with the time, and publishes it.
func (rt *Runtime) Publish(e *watch.Event) {
	e.At = rt.clock.Now()
	rt.events.Publish(e)
}

// Decided publishes an admission decision. It calls why only if a feed takes the event.
func (c *Call) Decided(kind watch.EventKind, why func() string) {
	if c.Watched(kind) {
		c.Publish(&watch.Event{Kind: kind, Thread: c.Caller.Thread().Ref(), Text: why()})
	}
}

// Started publishes that thread began the work. The worker is that thread, or the slot that it has borrowed.
func (c *Call) Started(thread *Thread, worker watch.ThreadRef, tenant string) {
	if c.ID == 0 {
		return
	}
	hook := c.rt.hooks.Load().Started
	watched := c.Watched(watch.WorkStarted)
	if hook == nil && !watched {
		return
	}
	waited := c.rt.clock.Now() - c.At
	if hook != nil && c.pool != "" {
		hook(c.pool, waited)
	}
	if watched {
		c.Publish(&watch.Event{
			Kind: watch.WorkStarted, Thread: thread.Ref(), Worker: worker, Tenant: tenant, Took: waited,
		})
	}
}

// Ended publishes that the work, run with ctx, returned err.
func (c *Call) Ended(ctx context.Context, worker watch.ThreadRef, err error) {
	if !c.Watched(watch.WorkEnded) {
		return
	}
	result := watch.WorkOK
	if EndedByInterrupt(ctx, err) {
		result = watch.WorkInterrupted
	} else if err != nil {
		result = watch.WorkFailed
	}
	c.Publish(&watch.Event{
		Kind: watch.WorkEnded, Thread: TaskOf(ctx).Thread().Ref(), Worker: worker, Work: result, Text: Text(err),
	})
}

// NeverRan publishes that the work was cancelled or dropped.
func (c *Call) NeverRan(result watch.WorkResult, why string) {
	if c.ID == 0 {
		return
	}
	if hook := c.rt.hooks.Load().Dropped; hook != nil && result == watch.WorkDropped {
		hook(c.Caller.Origin())
	}
	if c.Watched(watch.WorkEnded) {
		c.Publish(&watch.Event{Kind: watch.WorkEnded, Work: result, Text: why})
	}
}

// TimedOut publishes that the time allowed is up, as noticed by the task of ctx.
func (c *Call) TimedOut(ctx context.Context, allowed time.Duration) {
	if c.Watched(watch.TimedOut) {
		c.Publish(&watch.Event{
			Kind: watch.TimedOut, Thread: TaskOf(ctx).Thread().Ref(), Took: allowed,
			Text: c.target + " timed out after " + watch.Brief(allowed),
		})
	}
}

// Returned publishes what the caller met.
func (c *Call) Returned(outcome watch.Outcome, err error) {
	if c.Watched(watch.Returned) {
		c.Publish(&watch.Event{
			Kind: watch.Returned, Thread: c.Caller.Thread().Ref(), Outcome: outcome,
			Took: c.rt.clock.Now() - c.At, Text: Text(err),
		})
	}
}

// Fallback runs the call's fallback on the thread of ctx.
func (c *Call) Fallback(ctx context.Context, fallback func(context.Context) error) error {
	thread := TaskOf(ctx).Thread()
	thread.countFallback(+1)
	defer thread.countFallback(-1)
	if c.Watched(watch.FallbackStarted) {
		c.Publish(&watch.Event{Kind: watch.FallbackStarted, Thread: thread.Ref()})
	}
	err := Protect(ctx, fallback)
	c.LogPanic(ctx, err)
	if err == nil {
		c.FallbackEnded(ctx, watch.Success, "")
	} else {
		c.FallbackEnded(ctx, watch.Failure, "fallback failed: "+err.Error())
	}
	return err
}

// FallbackEnded publishes what became of the fallback.
func (c *Call) FallbackEnded(ctx context.Context, outcome watch.Outcome, why string) {
	if c.Watched(watch.FallbackEnded) {
		thread := TaskOf(ctx).Thread().Ref()
		c.Publish(&watch.Event{Kind: watch.FallbackEnded, Thread: thread, Outcome: outcome, Text: why})
	}
}

// Text returns the message of err, which may be nil.
func Text(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

// Refusal returns the outcome of a call whose admission failed with err.
func Refusal(err error) watch.Outcome {
	if errors.Is(err, ErrRejected) {
		return watch.Rejected
	}
	return watch.Failure
}

// Result returns the outcome of a call whose work returned err.
func Result(err error) watch.Outcome {
	if err != nil {
		return watch.Failure
	}
	return watch.Success
}
