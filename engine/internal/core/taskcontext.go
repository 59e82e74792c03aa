package core

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// ErrInterrupted ends the interruptible waits of a task that was interrupted.
var ErrInterrupted error = interruptedError{}

type interruptedError struct{}

func (interruptedError) Error() string { return "interrupted" }
func (interruptedError) Unwrap() error { return context.Canceled }

// A TaskContext is the context of one task. It has the values of the context that the task was submitted with, but
// only an interrupt cancels it.
type TaskContext struct {
	// Tenant takes the place of any tenant among the parent's values. It must not change once the task has begun.
	Tenant string

	parent      context.Context // for its values only
	origin      watch.Origin
	call        int64
	thread      atomic.Pointer[Thread]
	interrupted atomic.Bool
	// interruptDue is true if a timeout is going to interrupt the task.
	interruptDue atomic.Bool

	// Most tasks never call Value or Done, so the context that answers those is made on demand.
	mu   sync.Mutex
	made *lazyContext
}

type lazyContext struct {
	ctx    context.Context
	cancel context.CancelCauseFunc // nil until Done is called
}

type taskKey struct{}

// TaskOf returns the task that ctx belongs to, or nil.
func TaskOf(ctx context.Context) *TaskContext {
	switch c := ctx.(type) {
	case *TaskContext:
		return c
	case deafTask:
		return c.task
	default:
		task, _ := ctx.Value(taskKey{}).(*TaskContext)
		return task
	}
}

// A deafTask is context.WithoutCancel of a task's context, which takes no allocation to make or to find the task of.
type deafTask struct{ task *TaskContext }

func (deafTask) Deadline() (time.Time, bool) { return time.Time{}, false }
func (deafTask) Done() <-chan struct{}       { return nil }
func (deafTask) Err() error                  { return nil }
func (d deafTask) Value(key any) any         { return context.WithoutCancel(d.task).Value(key) }

// Inherit gives a new task context the values and the tenant of ctx, and an origin.
func (c *TaskContext) Inherit(ctx context.Context, origin watch.Origin) {
	c.origin = origin
	c.Tenant = TenantOf(ctx)
	if parent, ok := ctx.(*TaskContext); ok {
		c.parent = parent.parent // or a task that resubmits itself would keep every ancestor
	} else {
		c.parent = ctx
	}
}

// Thread returns the thread that runs the task. It is nil for a nil TaskContext.
func (c *TaskContext) Thread() *Thread {
	if c == nil {
		return nil
	}
	return c.thread.Load()
}

// Origin returns the task's request. It is zero for a nil TaskContext.
func (c *TaskContext) Origin() watch.Origin {
	if c == nil {
		return watch.Origin{}
	}
	return c.origin
}

// ExpectInterrupt records that a timeout is going to interrupt the task, so that its
// interruptible waits are not taken for a deadlock.
func (c *TaskContext) ExpectInterrupt() { c.interruptDue.Store(true) }

// Interrupt cancels the context, and ends its thread's wait unless that wait is deaf. An interrupt stays in force for
// the rest of the task, and never reaches the thread's next task.
func (c *TaskContext) Interrupt() {
	if c.interrupted.Swap(true) {
		return
	}
	c.closeDone()

	t := c.Thread()
	if t == nil {
		return
	}
	task, waiter := t.current()
	if task != c {
		return
	}
	interruptible := waiter != nil && waiter.ctx.Err() != nil
	if t.rt.events.Wants(watch.Interrupted) {
		text := "interrupted"
		if waiter != nil && !interruptible {
			text += ", but still " + string(waiter.how.State)
		}
		t.rt.Publish(&watch.Event{Kind: watch.Interrupted, Origin: c.origin, Worker: t.Ref(), Text: text})
	}
	if interruptible {
		waiter.end(interrupted)
	}
}

// EndedByInterrupt reports whether err is the result of an interrupt of ctx's own task, as opposed to the passed-on
// error of another task.
func EndedByInterrupt(ctx context.Context, err error) bool {
	return ctx.Err() != nil && errors.Is(err, ctx.Err())
}

// Deadline implements context.Context. A task has none.
func (c *TaskContext) Deadline() (time.Time, bool) { return time.Time{}, false }

// Err implements context.Context.
func (c *TaskContext) Err() error {
	if !c.interrupted.Load() {
		return nil
	}
	c.closeDone() // Done's channel must be closed by the time Err returns an error
	return context.Canceled
}

func (c *TaskContext) closeDone() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if b := c.made; b != nil && b.cancel != nil {
		b.cancel(ErrInterrupted)
	}
}

// Done implements context.Context.
func (c *TaskContext) Done() <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	b := c.lazy()
	if b.cancel == nil {
		b.ctx, b.cancel = context.WithCancelCause(b.ctx)
		if c.interrupted.Load() {
			b.cancel(ErrInterrupted)
		}
	}
	return b.ctx.Done()
}

// Value implements context.Context. Going through the lazy context lets
// package context cancel derived contexts directly, without a goroutine.
func (c *TaskContext) Value(key any) any {
	switch key.(type) {
	case taskKey:
		return c
	case tenantKey:
		return c.Tenant
	}
	if c.interrupted.Load() {
		c.Done() // so that context.Cause finds the interrupt
	}
	c.mu.Lock()
	values := c.lazy().ctx
	c.mu.Unlock()
	return values.Value(key)
}

func (c *TaskContext) lazy() *lazyContext {
	if c.made == nil {
		c.made = &lazyContext{ctx: context.WithoutCancel(c.parent)}
	}
	return c.made
}
