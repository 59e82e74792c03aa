package core

import (
	"context"
	"errors"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/scheduler"
)

// ErrDeadline is matched by the error of whatever a deadline has ended.
var ErrDeadline = errors.New("deadline exceeded")

// A deadline comes before the other events of its instant. Queued work is withdrawn first, so that a worker which the
// deadline frees does not take that work up.
const (
	withdrawalRank = -2
	overdueRank    = -1
)

// A deadline is a context value, and is also the error of having passed it. It is no ErrTimeout, because a wait may
// take its own timeout for success, as a sleep does.
type deadline struct{ at, allowed time.Duration }

func (d *deadline) Error() string   { return "deadline of " + watch.Brief(d.allowed) + " exceeded" }
func (d *deadline) Unwrap() []error { return []error{ErrDeadline, context.DeadlineExceeded} }

type deadlineKey struct{}

// WithDeadline returns a context whose deadline is after allowed, unless ctx has an earlier one.
func (rt *Runtime) WithDeadline(ctx context.Context, allowed time.Duration) context.Context {
	at := scheduler.Later(rt.clock.Instant(), allowed)
	if outer := rt.deadlineOf(ctx); at == clock.Forever || outer != nil && outer.at <= at {
		return ctx
	}
	rt.hasDeadlines.Store(true)
	return context.WithValue(ctx, deadlineKey{}, &deadline{at: at, allowed: allowed})
}

// Deaf returns a context with the values of ctx, under which neither an interrupt nor a deadline ends a wait.
func (rt *Runtime) Deaf(ctx context.Context) context.Context {
	if rt.deadlineOf(ctx) != nil {
		ctx = context.WithValue(ctx, deadlineKey{}, nil)
	}
	if task, isTask := ctx.(*TaskContext); isTask {
		return deafTask{task}
	}
	return context.WithoutCancel(ctx)
}

// deadlineOf returns the deadline of ctx, or nil.
func (rt *Runtime) deadlineOf(ctx context.Context) *deadline {
	if !rt.hasDeadlines.Load() {
		return nil
	}
	return findDeadline(ctx)
}

// findDeadline is kept apart, so that deadlineOf is small enough to be inlined into every wait.
//
//go:noinline
func findDeadline(ctx context.Context) *deadline {
	d, _ := ctx.Value(deadlineKey{}).(*deadline)
	return d
}

// CheckDeadline returns an error that matches ErrDeadline if the deadline of ctx has passed, and otherwise nil.
func (rt *Runtime) CheckDeadline(ctx context.Context) error {
	if !rt.hasDeadlines.Load() {
		return nil
	}
	return rt.checkDeadline(ctx) // apart, so that the test above is inlined
}

func (rt *Runtime) checkDeadline(ctx context.Context) error {
	if d := rt.deadlineOf(ctx); d != nil && d.at <= rt.clock.Instant() {
		return d
	}
	return nil
}

// ringAtDeadline makes the deadline end a wait, in place of its timeout.
func (rt *Runtime) ringAtDeadline(w *Waiter, d *deadline) {
	w.inherited = true
	w.deadline = d.at
	if d.at <= rt.clock.Instant() {
		w.end(overdue)
		return
	}
	w.timer.Alarm = (*overdueAlarm)(w)
	w.timer.Rank = overdueRank
	rt.clock.At(&w.timer, d.at)
}

type overdueAlarm Waiter

func (w *overdueAlarm) Ring() { (*Waiter)(w).end(overdue) }

// An Expiry tells a job's pool when the job's deadline passes.
type Expiry struct {
	deadline *deadline
	timer    scheduler.Timer
	// InQueue is true if the deadline has taken the job out of the queue.
	InQueue bool
}

// Start has expire called at the job's deadline, with the deadline's error, unless Stop is called first.
func (e *Expiry) Start(c scheduler.Scheduler, expire func(cause error)) {
	c.Stop(&e.timer)
	e.timer = scheduler.Timer{Rank: withdrawalRank, Alarm: scheduler.AlarmFunc(func() { expire(e.deadline) })}
	c.At(&e.timer, e.deadline.at)
}

// Stop does nothing for a nil Expiry.
func (e *Expiry) Stop(c scheduler.Scheduler) {
	if e != nil {
		c.Stop(&e.timer)
	}
}
