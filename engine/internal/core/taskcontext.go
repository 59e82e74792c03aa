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

// A TaskContext is the context of one task. It has the values of the context that the
// task was submitted with, but only an interrupt cancels it.
type TaskContext struct {
	// Tenant hides any among those values. It must not change once the task has begun.
	Tenant string

	parent      context.Context // for its values only
	origin      watch.Origin
	call        int64
	thread      atomic.Pointer[Thread]
	interrupted atomic.Bool
	// interruptDue is true if a timeout is going to interrupt the task.
	interruptDue atomic.Bool

	// Most tasks never ask for a value or for Done, so what answers is made on demand.
	mu          sync.Mutex
	lazyContext *lazyContext
}

type lazyContext struct {
	ctx    context.Context
	cancel context.CancelCauseFunc // nil until Done is called
}

type taskKey struct{}

// TaskOf returns the task that ctx belongs to, or nil.
func TaskOf(ctx context.Context) *TaskContext {
	if s, ok := ctx.(*TaskContext); ok {
		return s
	}
	s, _ := ctx.Value(taskKey{}).(*TaskContext)
	return s
}

// Inherit gives a new scope the values and the tenant of ctx, and an origin.
func (s *TaskContext) Inherit(ctx context.Context, origin watch.Origin) {
	s.origin, s.Tenant = origin, TenantOf(ctx)
	if parent, ok := ctx.(*TaskContext); ok {
		s.parent = parent.parent // or a task that resubmits itself would keep every ancestor
	} else {
		s.parent = ctx
	}
}

// Thread returns the thread that runs the task. It is nil for a nil scope.
func (s *TaskContext) Thread() *Thread {
	if s == nil {
		return nil
	}
	return s.thread.Load()
}

// Origin returns the task's request. It is zero for a nil scope.
func (s *TaskContext) Origin() watch.Origin {
	if s == nil {
		return watch.Origin{}
	}
	return s.origin
}

// ExpectInterrupt records that a timeout is going to interrupt the task, so that its
// interruptible waits are not taken for a deadlock.
func (s *TaskContext) ExpectInterrupt() { s.interruptDue.Store(true) }

// Interrupt cancels the scope, and ends its thread's wait unless that is deaf.
// It stays in force for the rest of the task, and never reaches the next one.
func (s *TaskContext) Interrupt() {
	if s.interrupted.Swap(true) {
		return
	}
	s.closeDone()

	t := s.Thread()
	if t == nil {
		return
	}
	task, waiter := t.current()
	if task != s {
		return
	}
	hears := waiter != nil && waiter.ctx.Err() != nil
	if t.rt.events.Wants(watch.Interrupted) {
		text := "interrupted"
		if waiter != nil && !hears {
			text += ", but still " + string(waiter.how.State)
		}
		t.rt.Publish(&watch.Event{Kind: watch.Interrupted, Origin: s.origin, Worker: t.ref, Text: text})
	}
	if hears {
		waiter.end(interrupted)
	}
}

// EndedByInterrupt reports whether err is the result of an interrupt of ctx's own task,
// rather than news of another's.
func EndedByInterrupt(ctx context.Context, err error) bool {
	return ctx.Err() != nil && errors.Is(err, ctx.Err())
}

// Deadline implements context.Context. A task has none.
func (s *TaskContext) Deadline() (time.Time, bool) { return time.Time{}, false }

// Err implements context.Context.
func (s *TaskContext) Err() error {
	if !s.interrupted.Load() {
		return nil
	}
	s.closeDone() // it must be closed by the time Err says so
	return context.Canceled
}

func (s *TaskContext) closeDone() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if b := s.lazyContext; b != nil && b.cancel != nil {
		b.cancel(ErrInterrupted)
	}
}

// Done implements context.Context.
func (s *TaskContext) Done() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	b := s.lazy()
	if b.cancel == nil {
		b.ctx, b.cancel = context.WithCancelCause(b.ctx)
		if s.interrupted.Load() {
			b.cancel(ErrInterrupted)
		}
	}
	return b.ctx.Done()
}

// Value implements context.Context. Going through the backing context lets
// package context cancel derived contexts directly, without a goroutine.
func (s *TaskContext) Value(key any) any {
	switch key.(type) {
	case taskKey:
		return s
	case tenantKey:
		return s.Tenant
	}
	if s.interrupted.Load() {
		s.Done() // so that context.Cause finds the interrupt
	}
	s.mu.Lock()
	values := s.lazy().ctx
	s.mu.Unlock()
	return values.Value(key)
}

func (s *TaskContext) lazy() *lazyContext {
	if s.lazyContext == nil {
		s.lazyContext = &lazyContext{ctx: context.WithoutCancel(s.parent)}
	}
	return s.lazyContext
}
