package hystrix

import (
	"context"
	"errors"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

const defaultTimers = 2

// SetTimers sets how many HystrixTimer threads the engine's commands share. It
// is 2 unless set. While all are busy with fallbacks, timeouts come late.
func SetTimers(e *engine.Engine, threads int) error {
	if _, err := timersOf(e); err != nil {
		return err
	}
	return e.Pool(watch.TimerPool).Configure(timerConfig(threads))
}

func timerConfig(threads int) engine.Config {
	config := engine.Defaults(engine.JDK)
	config.Core = threads
	config.Max = threads
	config.ThreadName = watch.TimerThread
	return config
}

// timersOf returns the engine's HystrixTimer pool, and adds it if this is the engine's first command.
func timersOf(e *engine.Engine) (core.Executor, error) {
	_, err := e.NewPool(watch.TimerPool, timerConfig(defaultTimers))
	if pool, found := (*core.Runtime)(e).Find(core.Pools, watch.TimerPool).(core.Executor); found {
		return pool, nil
	}
	return nil, errors.Join(errors.New("cannot start the HystrixTimer pool"), err)
}

func (x *execution) startTimer() {
	if x.Timeout == clock.Forever {
		return
	}
	x.job.Timed = true
	if x.Interrupt {
		x.job.Context.ExpectInterrupt()
	}
	x.deadline.Alarm = x
	x.command.rt.Clock().After(&x.deadline, x.Timeout)
}

// Ring hands the call to a HystrixTimer thread at its deadline. The call is not lost yet: until a timer thread is free
// to take it, the work can still win.
func (x *execution) Ring() {
	x.rang.Store(true)
	e := &timeoutJob{call: x}
	tenant := ""
	// In Hystrix, the concurrency strategy that gives workers the caller's tenant gives it to the timers too.
	if x.pool == nil || x.pool.CarriesTenant() {
		tenant = x.job.Tenant
	}
	e.job.PrepareInternal(&x.job, tenant, e)
	if err := x.command.timers.Admit(context.Background(), &e.job); err != nil {
		x.giveUp(err)
	}
}

// A timeoutJob is a HystrixTimer thread's job of timing one call out.
type timeoutJob struct {
	job  core.Job
	call *execution
	won  bool
}

func (e *timeoutJob) Run(ctx context.Context) error {
	x := e.call
	e.won = x.win(core.TaskOf(ctx).Thread())
	if e.won {
		x.job.TimedOut(ctx, x.Timeout)
		x.abandon(core.Abandonment{TimedOut: true, Cancel: true, Unqueue: true, Interrupt: x.Interrupt})
		x.resolve(ctx, watch.Timeout, x.timedOut)
	}
	return nil
}

func (e *timeoutJob) Settle(context.Context, error) {}
func (e *timeoutJob) Cancel()                       {}

func (e *timeoutJob) Drop(cause error) { e.call.giveUp(cause) }

func (e *timeoutJob) Deliver() {
	if e.won {
		e.call.answered.Grant()
	}
}
