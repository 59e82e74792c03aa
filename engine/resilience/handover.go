package resilience

import (
	"context"
	"errors"
	"fmt"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/scheduler"
)

const defaultTimers = 2

// SetTimers sets the size of both sets of threads that the commands of a model of Java share: pool-1-thread-N, which
// fire the timeouts, and pool-2-thread-N, which make the retries. It is 2 unless set. While a whole set is busy, what
// is due comes late. A Go service has no such threads, so there SetTimers does nothing.
func SetTimers(e *engine.Engine, threads int) error {
	if !(*core.Runtime)(e).ModelsJava() {
		return nil
	}
	if _, err := sharedThreadsOf(e); err != nil {
		return err
	}
	return errors.Join(
		e.Pool(watch.TimeLimiterPool).Configure(sharedConfig(watch.TimeLimiterThread, threads)),
		e.Pool(watch.RetryPool).Configure(sharedConfig(watch.RetryThread, threads)))
}

func sharedConfig(threadName string, threads int) engine.Config {
	return engine.Config{Core: threads, Max: threads, Queue: engine.Unbounded, ThreadName: threadName}
}

// sharedThreads are the two pools that a model of Java hands its calls over to.
type sharedThreads struct{ timers, retriers core.Executor }

// sharedThreadsOf adds the pools if this is the engine's first command. A Go service has none.
func sharedThreadsOf(e *engine.Engine) (sharedThreads, error) {
	if !(*core.Runtime)(e).ModelsJava() {
		return sharedThreads{}, nil
	}
	timers, timersErr := sharedPool(e, watch.TimeLimiterPool, watch.TimeLimiterThread)
	retriers, retriersErr := sharedPool(e, watch.RetryPool, watch.RetryThread)
	return sharedThreads{timers, retriers}, errors.Join(timersErr, retriersErr)
}

func sharedPool(e *engine.Engine, name, threadName string) (core.Executor, error) {
	_, err := e.NewPool(name, sharedConfig(threadName, defaultTimers))
	if pool, found := (*core.Runtime)(e).Find(core.Pools, name).(core.Executor); found {
		return pool, nil
	}
	return nil, fmt.Errorf("cannot start the pool %s: %w", name, err)
}

// attemptAndHandOver begins an attempt on the thread of ctx, and leaves the rest to the thread that gets its answer.
func (x *call) attemptAndHandOver(ctx context.Context, a *attempt) {
	if a.begin(ctx) {
		x.handOn(x.conclude(ctx, a))
	}
}

// handOn wakes the caller, or starts the backoff, which holds no thread.
func (x *call) handOn(next sequel) {
	switch next {
	case nothing:
	case wakeCaller:
		x.answered.Grant()
	case backOff:
		x.mu.Lock()
		defer x.mu.Unlock()
		if !x.ended {
			x.backoffTimer.Alarm = scheduler.AlarmFunc(x.retryIsDue)
			x.command.rt.Clock().After(&x.backoffTimer, x.backoff)
		}
	}
}

func (x *call) retryIsDue() {
	x.handTo(x.command.retriers, func(ctx context.Context) sequel {
		if err := x.command.rt.CheckDeadline(ctx); err != nil {
			x.giveUp(err)
		}
		if a := x.nextAttempt(ctx); a != nil && a.begin(ctx) {
			return x.conclude(ctx, a)
		}
		return nothing
	})
}

// startTimer starts the time limiter for an attempt that the pool has admitted.
func (a *attempt) startTimer() {
	a.race.Lock()
	defer a.race.Unlock()
	if a.outcome == "" {
		a.deadline.Alarm = scheduler.AlarmFunc(a.timeIsUp)
		a.command.rt.Clock().After(&a.deadline, a.timeout())
	}
}

// timeIsUp does not decide the attempt: until a timer thread is free, the work can still win. The time limiter only
// completes a future, so the work is neither interrupted nor taken out of the queue.
func (a *attempt) timeIsUp() {
	a.handTo(a.command.timers, func(ctx context.Context) sequel {
		if a.timeOut(ctx, core.Abandonment{}) {
			return a.conclude(ctx, a)
		}
		return nothing
	})
}

// handTo has one of a set of shared threads drive the call for a while.
func (x *call) handTo(threads core.Executor, drive func(context.Context) sequel) {
	t := &turn{call: x, drive: drive}
	tenant := ""
	// A service that gives its bulkhead's workers the caller's context gives it to these threads too.
	if x.pool == nil || x.pool.CarriesTenant() {
		tenant = x.job.Tenant
	}
	t.job.PrepareInternal(&x.job, tenant, t)
	if err := threads.Admit(context.Background(), &t.job); err != nil {
		x.giveUp(err)
	}
}

// A turn is a shared thread's job of driving one call. It implements core.Work.
type turn struct {
	job   core.Job
	call  *call
	drive func(context.Context) sequel
	next  sequel
}

func (t *turn) Run(ctx context.Context) error {
	t.next = t.drive(ctx)
	return nil
}

func (t *turn) Settle(context.Context, error) {}
func (t *turn) Deliver()                      { t.call.handOn(t.next) }
func (t *turn) Cancel()                       {}
func (t *turn) Drop(cause error)              { t.call.giveUp(cause) }
