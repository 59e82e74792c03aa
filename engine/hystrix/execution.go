package hystrix

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/scheduler"
)

// An execution is one call of a command. Its work, its timer, a refusal and a cancellation race to decide the call.
// The winner alone sets the answer, and then wakes the caller.
type execution struct {
	*settings
	command     *Command
	userCode    userCode
	hasFallback bool
	holdsPermit bool
	job         core.Job
	link        core.Link[*execution]

	deadline scheduler.Timer
	rang     atomic.Bool // the deadline has handed the call to a timer thread
	decided  atomic.Bool
	decider  atomic.Pointer[core.Thread]
	workWon  bool

	answered core.Answer
	outcome  watch.Outcome
	err      error
	// dropped is why the pool threw the work away. The caller then runs the fallback.
	dropped error
}

// start makes the call, unless ctx rules that out.
func (x *execution) start(ctx context.Context) error {
	c := x.command
	if err := c.rt.CheckCaller(ctx); err != nil {
		return err
	}
	var allowed bool
	x.settings, allowed = c.beginCall()
	x.job.Begin(ctx, c.rt, watch.CommandStep, c.name, x.Pool)
	x.job.Prepare(ctx, x)
	switch {
	case !allowed:
		x.job.Decided(watch.Refused, ErrShortCircuited.Error)
		x.refuse(ctx, watch.ShortCircuited, ErrShortCircuited)
	case x.pool == nil:
		x.runOnCaller(ctx)
	default:
		x.startTimer()
		if refusal := x.pool.Admit(ctx, &x.job); refusal != nil {
			x.refuse(ctx, core.Refusal(refusal), refusal)
		}
	}
	return nil
}

func (x *execution) runOnCaller(ctx context.Context) {
	if !x.command.takePermit(x) {
		refusal := core.Rejection(fmt.Sprintf("rejected with all %d permits taken", x.Permits))
		x.job.Decided(watch.Refused, refusal.Error)
		x.refuse(ctx, watch.Rejected, refusal)
		return
	}
	x.job.Decided(watch.Admitted, func() string { return fmt.Sprintf("took one of %d permits", x.Permits) })
	x.startTimer()
	thread := x.job.Caller.Thread()
	x.job.Started(thread, thread.Ref(), x.job.Tenant)
	err := core.Protect(ctx, x.Run)
	x.command.leaveCaller(x)
	x.job.Ended(ctx, thread.Ref(), err)
	x.Settle(ctx, err)
	x.Deliver()
}

// await waits for the answer of a call that has been started.
func (x *execution) await(ctx context.Context) (watch.Outcome, error) {
	wait := core.WaitSpec{State: watch.Waiting, Detail: x.command.name, Timeout: clock.Forever, On: x}
	if err := x.command.rt.Wait(ctx, &x.answered.Waiter, wait); err != nil {
		x.leave(ctx, core.Abandonment{}, err)
		return watch.Failure, err
	}
	return x.collect(ctx)
}

// collect takes the answer, once there is one.
func (x *execution) collect(ctx context.Context) (watch.Outcome, error) {
	if x.dropped != nil {
		x.decider.Store(x.job.Caller.Thread())
		x.resolveDrop(ctx)
	}
	if x.command.rt.CheckDeadline(ctx) != nil && errors.Is(x.err, engine.ErrDeadline) {
		x.abandon(core.Abandonment{TimedOut: true}) // as leave would have, had the deadline reached the caller first
	}
	x.returnWith(x.outcome, x.err)
	return x.outcome, x.err
}

func (x *execution) resolveDrop(ctx context.Context) {
	if errors.Is(x.dropped, engine.ErrDeadline) {
		x.resolve(ctx, watch.Failure, x.dropped)
	} else {
		x.resolve(ctx, watch.Rejected, fmt.Errorf("%w: %w", engine.ErrRejected, x.dropped))
	}
}

// leave ends the caller's wait before the call has its answer. The call goes on without its caller, unless it is
// cancelled or its deadline has passed. The breaker counts a deadline as a failure, and a cancellation not at all.
func (x *execution) leave(ctx context.Context, how core.Abandonment, why error) {
	overdue := errors.Is(why, engine.ErrDeadline)
	decides := (overdue || how.Cancel) && x.win(nil)
	outcome := how.Outcome()
	how.TimedOut = decides // otherwise the command's own timeout may yet be counted
	how.Unqueue = true
	x.abandon(how)
	switch {
	case overdue:
		outcome = watch.Failure
		if decides {
			x.resolve(ctx, outcome, why)
		}
	case decides:
		x.command.returnPermit(x)
	}
	x.returnWith(outcome, why)
}

func (x *execution) returnWith(outcome watch.Outcome, err error) {
	x.command.countReturn(outcome)
	x.job.Returned(outcome, err)
}

func (x *execution) abandon(how core.Abandonment) {
	if x.pool != nil {
		x.pool.Abandon(&x.job, how)
	}
}

// win reports whether thread is the first to decide the call.
func (x *execution) win(thread *core.Thread) bool {
	if x.decided.Swap(true) {
		return false
	}
	x.decider.Store(thread)
	x.command.rt.Clock().Stop(&x.deadline)
	return true
}

// refuse decides a call that was not admitted, and runs its fallback on the caller.
func (x *execution) refuse(ctx context.Context, outcome watch.Outcome, problem error) {
	if x.win(x.job.Caller.Thread()) {
		x.resolve(ctx, outcome, problem)
		x.answered.Grant()
	}
}

// resolve sets the answer, and runs the fallback if one is due. It runs on the winner's thread.
func (x *execution) resolve(ctx context.Context, outcome watch.Outcome, problem error) {
	x.outcome = outcome
	x.err = problem
	rt := x.command.rt
	if outcome != watch.Success && outcome != watch.BadRequest && !rt.Closed() && rt.CheckDeadline(ctx) == nil {
		x.err = x.fallBack(ctx, problem)
	}
	x.command.record(outcome)
	x.command.returnPermit(x)
}

func (x *execution) fallBack(ctx context.Context, problem error) error {
	if !x.command.takeFallbackPermit(x.hasFallback) {
		why := fmt.Sprintf("fallback rejected with all %d fallback permits taken", x.FallbackPermits)
		refusal := core.Rejection(why)
		x.job.FallbackEnded(ctx, watch.Rejected, refusal.Error())
		return fmt.Errorf("%w; %w", problem, refusal)
	}
	if !x.hasFallback {
		return problem
	}
	defer x.command.returnFallbackPermit()
	err := x.job.Fallback(ctx, func(ctx context.Context) error { return x.userCode.runFallback(ctx, problem) })
	if err != nil {
		// Only the original problem is wrapped, because callers match on that.
		return fmt.Errorf("%w; fallback failed: %s", problem, err.Error())
	}
	return nil
}

// giveUp answers the call with err, with no fallback and without telling the breaker. It reports false if the call was
// decided already.
func (x *execution) giveUp(err error) bool {
	if !x.win(nil) {
		return false
	}
	x.abandon(core.Abandonment{Cancel: true, Unqueue: true, Interrupt: true})
	x.outcome = watch.Failure
	x.err = err
	x.command.returnPermit(x)
	x.answered.Grant()
	return true
}

// Run implements core.Work.
func (x *execution) Run(ctx context.Context) error { return x.userCode.runWork(ctx) }

// Settle implements core.Work. A result that comes late is thrown away.
func (x *execution) Settle(ctx context.Context, err error) {
	x.job.LogPanic(ctx, err)
	x.workWon = x.win(core.TaskOf(ctx).Thread())
	if !x.workWon {
		return
	}
	switch {
	case err == nil:
		x.resolve(ctx, watch.Success, nil)
	case errors.Is(err, ErrBadRequest):
		x.resolve(ctx, watch.BadRequest, err)
	default:
		x.resolve(ctx, watch.Failure, err)
	}
}

// Deliver implements core.Work.
func (x *execution) Deliver() {
	if x.workWon {
		x.answered.Grant()
	}
}

// Drop implements core.Work.
func (x *execution) Drop(cause error) {
	if x.win(nil) {
		x.dropped = cause
		x.answered.Grant()
	}
}

// Cancel implements core.Work.
func (x *execution) Cancel() {
	if !x.giveUp(engine.ErrCancelled) {
		x.job.Context.Interrupt()
	}
}

// Holders implements core.Resource.
func (x *execution) Holders() (string, func() []int64) {
	if thread := x.decider.Load(); thread != nil {
		holders := []int64{thread.Ref().ID}
		return fmt.Sprintf("the fallback of #%d", x.job.ID), func() []int64 { return holders }
	}
	if x.Timeout != clock.Forever || x.pool == nil {
		return "", nil
	}
	return x.pool.Holders(&x.job)
}
