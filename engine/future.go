package engine

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// A Future is the result of a submitted task. Several goroutines may wait for it.
type Future struct {
	rt   *core.Runtime
	job  core.Job
	pool core.Executor // nil if the task went to no pool
	task Task
	ran  error // the task's error, between Settle and Deliver

	mu       sync.Mutex
	done     bool
	result   error
	reported bool // whether the call's outcome has been published
	waiters  core.List[*core.Waiter]
	onDone   func() // tells the future's Join, if it has one
}

// OnTimeout is what a caller that runs out of time does about the task.
type OnTimeout string

const (
	// ThenLeave lets the task run, even if it is still queued, as Future.get does.
	ThenLeave OnTimeout = "leave"
	// ThenCancel is Future.Cancel(false).
	ThenCancel OnTimeout = "cancel"
	// ThenInterrupt is Future.Cancel(true).
	ThenInterrupt OnTimeout = "interrupt"
)

// Wait returns the task's error once it has ended, or [ErrCancelled], or [ErrDropped].
//
// It gives up when ctx is done, or after timeout, which may be clock.Forever, with an
// error that matches [ErrTimeout]. Only the timeout does what then says: the end of ctx
// leaves the task alone, as an interrupt of Future.get does. A task that runs on is an orphan.
func (f *Future) Wait(ctx context.Context, timeout time.Duration, then OnTimeout) error {
	err := f.await(ctx, timeout, then)
	switch {
	case err == nil:
		_, err = f.collect(ctx)
	case errors.Is(err, ErrTimeout):
		f.job.TimedOut(ctx, timeout)
		err = fmt.Errorf("%s %w after %s", f.job.Target(), err, watch.Brief(timeout))
		f.leave(then.abandonment(), err)
	default:
		f.leave(core.Abandonment{TimedOut: errors.Is(err, ErrDeadline)}, err)
	}
	return err
}

func (then OnTimeout) abandonment() core.Abandonment {
	return core.Abandonment{TimedOut: true, Cancel: then != ThenLeave, Interrupt: then == ThenInterrupt}
}

// collect takes the result of a future that is done.
func (f *Future) collect(ctx context.Context) (watch.Outcome, error) {
	// A deadline ends both the task and the wait for it. The outcome must not depend on which comes first.
	if f.rt.CheckDeadline(ctx) != nil && errors.Is(f.result, ErrDeadline) {
		f.leave(core.Abandonment{TimedOut: true}, f.result)
		return watch.Timeout, f.result
	}
	outcome := core.Result(f.result)
	f.report(outcome, f.result)
	return outcome, f.result
}

// leave ends a wait that has no result.
func (f *Future) leave(how core.Abandonment, why error) {
	if how.Cancel {
		f.cancel(how)
	} else {
		f.abandon(how)
	}
	f.report(how.Outcome(), why)
}

// await returns nil once the future is done.
func (f *Future) await(ctx context.Context, timeout time.Duration, then OnTimeout) error {
	var place struct { // one allocation for both
		waiter core.Waiter
		link   core.Link[*core.Waiter]
	}
	f.mu.Lock()
	if f.done {
		f.mu.Unlock()
		return nil
	}
	f.waiters.Push(&place.link, &place.waiter)
	f.mu.Unlock()

	if then == ThenInterrupt && timeout != clock.Forever {
		f.job.Context.ExpectInterrupt()
	}
	err := f.rt.Wait(ctx, &place.waiter, core.WaitSpec{
		State: watch.Waiting, Detail: f.job.Target(), Timeout: timeout, On: (*futureWork)(f),
	})

	f.mu.Lock()
	defer f.mu.Unlock()
	f.waiters.Remove(&place.link)
	return err
}

// Cancel ends the future with ErrCancelled, and reports false if it had ended.
// A queued task never runs, but holds its place until a worker reaches it or
// the pool is purged. A running one is interrupted, or left to finish, and is an
// orphan for as long as it goes on.
func (f *Future) Cancel(interrupt bool) bool {
	return f.cancel(core.Abandonment{Cancel: true, Interrupt: interrupt})
}

func (f *Future) cancel(how core.Abandonment) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.done {
		return false
	}
	// First, so that whoever the cancellation wakes finds the task withdrawn.
	f.abandon(how)
	f.complete(ErrCancelled)
	return true
}

func (f *Future) abandon(how core.Abandonment) {
	if f.pool != nil {
		f.pool.Abandon(&f.job, how)
	}
}

func (f *Future) complete(result error) {
	f.done = true
	f.result = result
	for waiter := range f.waiters.All() {
		waiter.Grant()
	}
	if f.onDone != nil {
		f.onDone()
	}
}

// report publishes the outcome of the first wait, since a call has only one.
func (f *Future) report(outcome watch.Outcome, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.reported {
		f.reported = true
		f.job.Returned(outcome, err)
	}
}

// futureWork is a Future as core.Work. It is a separate type so that these methods are not public.
type futureWork Future

func (f *futureWork) Run(ctx context.Context) error { return f.task(ctx) }

func (f *futureWork) Settle(ctx context.Context, err error) {
	f.job.LogPanic(ctx, err)
	f.ran = err
}

func (f *futureWork) Deliver() { f.end(f.ran) }

func (f *futureWork) Drop(cause error) { f.end(cause) }

// end gives the future its result, unless a cancellation has given it one.
func (f *futureWork) end(result error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.done {
		(*Future)(f).complete(result)
	}
}

// Cancel also interrupts a task that runs on after an earlier Cancel(false).
func (f *futureWork) Cancel() {
	if !(*Future)(f).Cancel(true) {
		f.job.Context.Interrupt()
	}
}

func (f *futureWork) Holders() (string, func() []int64) {
	if f.pool == nil {
		return "", nil
	}
	return f.pool.Holders(&f.job)
}
