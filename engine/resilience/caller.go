package resilience

import (
	"context"
	"errors"
	"fmt"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// await waits for the call's answer, and publishes what the caller met.
func (x *call) await(ctx context.Context) (result any, err error) {
	if x.isHandedOver() {
		wait := core.WaitSpec{State: watch.Waiting, Detail: x.command.name, Timeout: clock.Forever, On: x}
		if err := x.command.rt.Wait(ctx, &x.answered.Waiter, wait); err != nil {
			x.stopWaiting(core.Abandonment{}, err)
			return nil, err
		}
	}
	x.returnWith(x.outcome, x.err)
	return x.result, x.err
}

// stopWaiting ends the caller's wait before the call has its answer. No attempt follows the one under way. The breaker
// counts a deadline as that attempt's failure, and a cancellation not at all.
func (x *call) stopWaiting(how core.Abandonment, why error) {
	x.giveUp(why)
	outcome := how.Outcome()
	overdue := errors.Is(why, engine.ErrDeadline)
	if overdue {
		outcome = watch.Failure
	}
	a := x.currentAttempt()
	decides := (overdue || how.Cancel) && x.isInPool(a) && a.decide(watch.Failure, why, !overdue)
	how.TimedOut = decides // otherwise the time limiter's own timeout may yet be counted
	x.leave(how)
	x.returnWith(outcome, why)
}

func (x *call) returnWith(outcome watch.Outcome, err error) {
	x.command.endCall(x, outcome)
	returned := x.job.Call
	returned.Attempt = x.currentAttempt().job.Attempt
	returned.Returned(outcome, err)
}

func (x *call) currentAttempt() *attempt {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.current
}

// leave tells the pool that nobody waits for the attempt under way.
func (x *call) leave(how core.Abandonment) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.left = watch.Known(how)
	if x.current.inPool {
		x.pool.Abandon(&x.current.job, how)
	}
}

// cancel ends the call at a request from outside. pooled, if not nil, is an attempt that a pool is known to have.
func (x *call) cancel(pooled *attempt) {
	wasUnderWay := x.giveUp(engine.ErrCancelled)
	defer x.leave(stopWork)
	a := x.currentAttempt()
	holdsNoThread := x.isHandedOver() && a.isAnswered() // in a backoff
	switch {
	case (a == pooled || x.isInPool(a)) && a.decide(watch.Failure, engine.ErrCancelled, true):
		a.settled.Grant()
	case wasUnderWay && !holdsNoThread && a.job.Caller != nil:
		a.job.Caller.Interrupt()
	}
}

func (x *call) isInPool(a *attempt) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return a.inPool
}

// Holders implements core.Resource.
func (x *call) Holders() (string, func() []int64) {
	x.mu.Lock()
	a, inPool, answerer := x.current, x.current.inPool, x.answerer
	x.mu.Unlock()
	switch {
	case answerer != nil:
		return heldBy(fmt.Sprintf("the fallback of #%d", x.job.ID), answerer)
	case a.isAnswered():
		return "", nil
	case !inPool:
		return heldBy(fmt.Sprintf("attempt %d of #%d", a.job.Attempt, x.job.ID), a.job.Caller)
	case x.timeout() == clock.Forever:
		return x.pool.Holders(&a.job)
	default:
		return "", nil
	}
}

func heldBy(name string, task *core.TaskContext) (string, func() []int64) {
	holders := []int64{task.Thread().Ref().ID}
	return name, func() []int64 { return holders }
}
