package resilience

import (
	"context"
	"fmt"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// await waits for the call's answer, and publishes what the caller met.
func (x *call) await(ctx context.Context) (result any, err error) {
	c := x.command
	if x.isHandedOver() {
		wait := core.WaitSpec{State: watch.Waiting, Detail: c.name, Timeout: clock.Forever, On: x}
		err = c.rt.Wait(ctx, &x.answered, wait)
	}
	outcome := watch.Failure
	if err == nil {
		outcome, result, err = x.outcome, x.result, x.err
	} else {
		x.giveUp(err)
		x.leave(core.Abandonment{})
	}
	c.endCall(x, outcome)
	returned := x.job.Call
	returned.Attempt = x.currentAttempt().job.Attempt
	returned.Returned(outcome, err)
	return result, err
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
