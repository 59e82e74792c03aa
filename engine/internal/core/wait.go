package core

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/scheduler"
)

// ErrTimeout ends a wait that reached its time limit.
var ErrTimeout error = timeoutError{}

type timeoutError struct{}

func (timeoutError) Error() string { return "timed out" }
func (timeoutError) Unwrap() error { return context.DeadlineExceeded }

// A WaitSpec describes one wait.
type WaitSpec struct {
	State   watch.State
	Detail  string
	Timeout time.Duration
	// On is what the thread waits for, if the engine knows who holds that.
	On Resource
	// Block, if set, does the waiting outside the clock, and Abort makes it return.
	Block, Abort func()
	// Outside is true if another program may end the wait.
	Outside bool
}

// A Resource is something that a thread can wait for.
type Resource interface {
	// Holders returns the name of the resource, and a function that lists the threads which could end the wait. The
	// name is empty if the wait will end without any of them.
	Holders() (name string, list func() []int64)
}

// A Waiter is where one wait is decided, by the first of a grant, the timeout, a deadline, an interrupt and a halt.
// The zero value is ready to use.
type Waiter struct {
	verdict atomic.Int32
	// inherited is true if deadline is that of ctx, and not the end of the timeout.
	inherited bool
	parker    scheduler.Parker
	timer     scheduler.Timer

	// These are set before anything but Grant can reach the waiter.
	ctx      context.Context
	how      WaitSpec
	deadline time.Duration
}

const (
	undecided int32 = iota
	granted
	expired
	overdue
	interrupted
	halted
)

// Grant ends the wait in success, and reports false if it had ended otherwise.
// It may come before the wait begins.
func (w *Waiter) Grant() bool { return w.end(granted) }

// Ring ends the wait with its timeout.
func (w *Waiter) Ring() { w.end(expired) }

// Reset readies a waiter for another wait. Its last wait must have had no timeout.
func (w *Waiter) Reset() { w.verdict.Store(undecided) }

func (w *Waiter) end(verdict int32) bool {
	if !w.verdict.CompareAndSwap(undecided, verdict) {
		return false
	}
	w.parker.Unpark()
	if verdict != granted && w.how.Abort != nil {
		w.how.Abort()
	}
	return true
}

// Wait suspends the calling thread until w is decided. Every wait in the engine goes through Wait. It returns nil for
// a grant, ErrTimeout, ErrDeadline, clock.ErrHalted, or the reason that ctx is done. To wait deaf to interrupts, pass
// context.WithoutCancel. To be deaf to a deadline too, pass the context that Deaf returns.
func (rt *Runtime) Wait(ctx context.Context, w *Waiter, how WaitSpec) error {
	w.ctx = ctx
	w.how = how
	w.deadline = clock.Forever
	if d := rt.deadlineOf(ctx); d != nil && d.at <= scheduler.Later(rt.clock.Instant(), how.Timeout) {
		rt.ringAtDeadline(w, d)
		defer rt.clock.Stop(&w.timer)
	} else if how.Timeout != clock.Forever {
		w.timer.Alarm = w
		w.deadline = rt.clock.After(&w.timer, how.Timeout)
		defer rt.clock.Stop(&w.timer)
	} else if how.Outside {
		// The clock cannot see that an answer may come, and must not seem idle.
		w.timer.Alarm = w
		rt.clock.At(&w.timer, clock.Forever-1)
		defer rt.clock.Stop(&w.timer)
	}
	watched := ctx
	task := TaskOf(ctx)
	thread := task.Thread()
	if thread != nil && thread.beginWait(task, w) {
		defer thread.endWait()
		if ctx == task {
			watched = context.Background() // an interrupt ends w directly
		}
	}
	return rt.await(watched, w)
}

// WaitOut is Wait for a wait that nothing can grant.
func (rt *Runtime) WaitOut(ctx context.Context, how WaitSpec) error {
	w := rt.spareWaiters.Take()
	if w == nil {
		w = new(Waiter)
	} else {
		*w = Waiter{}
	}
	err := rt.Wait(ctx, w, how)
	rt.spareWaiters.Keep(w)
	return err
}

// await parks until w is decided. The scheduler wakes it when watched is done.
func (rt *Runtime) await(watched context.Context, w *Waiter) error {
	block := w.how.Block
	for {
		switch {
		case rt.Closed():
			w.end(halted)
		case w.ctx.Err() != nil:
			w.end(interrupted)
		}
		verdict := w.verdict.Load()
		switch {
		case block != nil && verdict <= granted:
			rt.clock.ParkIn(watched, &w.parker, block, func() { w.end(interrupted) })
			block = nil
			w.end(granted)
		case verdict == overdue:
			return rt.deadlineOf(w.ctx)
		case verdict != undecided:
			return w.result(verdict)
		default:
			err := rt.clock.Park(watched, &w.parker)
			if err != nil && w.end(halted) {
				return err
			}
		}
	}
}

func (w *Waiter) result(verdict int32) error {
	switch verdict {
	case granted:
		return nil
	case expired:
		return ErrTimeout
	case interrupted:
		return interruption(w.ctx)
	default:
		return clock.ErrHalted
	}
}

// interruption returns the error for a wait that ctx has ended, or nil.
func interruption(ctx context.Context) error {
	err := ctx.Err()
	if task := TaskOf(ctx); task != nil && task.interrupted.Load() && errors.Is(err, context.Canceled) {
		return ErrInterrupted
	}
	return err
}

// Pause waits for d to pass, shown as state.
func (rt *Runtime) Pause(ctx context.Context, d time.Duration, state watch.State, detail string) error {
	if d <= 0 || ctx.Err() != nil {
		return interruption(ctx)
	}
	return rt.sleep(ctx, WaitSpec{State: state, Detail: detail, Timeout: d})
}

// Yield lets the clock take a step, so that work which takes no time cannot keep
// the virtual clock's owner from stopping it.
func (rt *Runtime) Yield(ctx context.Context) error {
	return rt.sleep(ctx, WaitSpec{State: watch.Running})
}

// sleep is a wait that only its timeout ends well.
func (rt *Runtime) sleep(ctx context.Context, how WaitSpec) error {
	err := rt.WaitOut(ctx, how)
	if errors.Is(err, ErrTimeout) {
		return nil
	}
	return err
}
