package resilience

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/base/scheduler"
)

// An attempt is one pass through the layers inside the retry. On a pool, its work, its timeout and a cancellation race
// to answer it.
type attempt struct {
	*call
	job   core.Job
	began time.Duration
	// inPool is true once the pool has admitted the job. The call's lock guards it.
	inPool bool

	permitLink core.Link[*attempt]
	permitted  core.Waiter

	// race guards the setting of the fields below, which never change once outcome is set.
	race       sync.Mutex
	deadline   scheduler.Timer
	outcome    watch.Outcome
	err        error
	answeredAt time.Duration
	// cutShort is true if the attempt ended because its caller or the engine must stop. No retry or fallback follows.
	cutShort bool

	// next is set by the thread that won the race.
	next sequel

	// The thread that runs the work sets these fields.
	result  any
	workWon bool
	// settled is what a Go service's caller waits on, while a pool has the work.
	settled core.Waiter
}

// begin takes the attempt through the breaker, the rate limiter and the bulkhead, on the thread of ctx. It reports
// whether the attempt has been answered there. If not, a pool has the work.
func (a *attempt) begin(ctx context.Context) (answered bool) {
	if err := a.command.askBreaker(); err != nil {
		a.job.Decided(watch.Refused, err.Error)
		return a.decide(watch.ShortCircuited, err, false)
	}
	if err := a.passRateLimit(ctx); err != nil {
		return a.refuse(ctx, err)
	}
	if a.pool == nil {
		return a.workHere(ctx)
	}
	a.job.At = a.command.rt.Clock().Now()
	a.job.Prepare(ctx, a)
	if err := a.pool.Admit(ctx, &a.job); err != nil {
		return a.decide(core.Refusal(err), err, isCutShort(ctx, err))
	}
	if a.isHandedOver() {
		a.startTimer()
	}
	a.enterPool()
	return false
}

// refuse answers an attempt that the rate limiter or the semaphore did not let through.
func (a *attempt) refuse(ctx context.Context, err error) bool {
	if errors.Is(err, engine.ErrRejected) {
		a.job.Decided(watch.Refused, err.Error)
	}
	return a.decide(core.Refusal(err), err, isCutShort(ctx, err))
}

// workHere runs the work on the thread of ctx, inside the semaphore bulkhead if there is one.
func (a *attempt) workHere(ctx context.Context) bool {
	if err := a.takePermit(ctx); err != nil {
		return a.refuse(ctx, err)
	}
	a.job.Decided(watch.Admitted, a.whyAdmitted)
	thread := a.job.Caller.Thread()
	a.job.Started(thread, thread.Ref(), core.TenantOf(ctx))
	err := a.runWithPermit(ctx)
	a.job.Ended(ctx, thread.Ref(), err)
	return a.decideByWork(ctx, err)
}

func (a *attempt) whyAdmitted() string {
	if a.Permits == 0 {
		return "run with no bulkhead"
	}
	return fmt.Sprintf("took one of %d permits", a.Permits)
}

func (a *attempt) runWithPermit(ctx context.Context) error {
	defer a.returnPermit()
	return core.Protect(ctx, a.Run)
}

func (a *attempt) decideByWork(ctx context.Context, err error) bool {
	a.job.LogPanic(ctx, err)
	if errors.Is(err, ErrBadRequest) {
		return a.decide(watch.BadRequest, err, false)
	}
	// To interrupt a pool's worker is to make its work fail. Only a caller's interrupt calls the attempt off.
	byCaller := a.pool == nil && core.EndedByInterrupt(ctx, err)
	return a.decide(core.Result(err), err, byCaller || isEnginesOwn(err))
}

// isCutShort reports whether a wait of the thread of ctx ended with err because that thread must stop.
func isCutShort(ctx context.Context, err error) bool {
	return core.EndedByInterrupt(ctx, err) || isEnginesOwn(err)
}

func isEnginesOwn(err error) bool {
	_, overLimit := errors.AsType[limits.Limit](err)
	return overLimit || errors.Is(err, clock.ErrHalted)
}

// decide answers the attempt and tells the breaker. It reports false if the attempt had its answer already.
func (a *attempt) decide(outcome watch.Outcome, err error, cutShort bool) bool {
	a.race.Lock()
	defer a.race.Unlock()
	if a.outcome != "" {
		return false
	}
	a.setAnswer(outcome, err, cutShort)
	return true
}

// timeOut is decide for a timeout that the thread of ctx has noticed. how is what becomes of the work.
func (a *attempt) timeOut(ctx context.Context, how core.Abandonment) bool {
	a.race.Lock()
	defer a.race.Unlock()
	if a.outcome != "" {
		return false
	}
	a.job.TimedOut(ctx, a.Timeout)
	how.TimedOut = true
	a.pool.Abandon(&a.job, how)
	a.setAnswer(watch.Timeout, a.timedOut, false)
	return true
}

func (a *attempt) isAnswered() bool {
	a.race.Lock()
	defer a.race.Unlock()
	return a.outcome != ""
}

func (a *attempt) setAnswer(outcome watch.Outcome, err error, cutShort bool) {
	a.command.rt.Clock().Stop(&a.deadline)
	a.outcome = outcome
	a.err = err
	a.cutShort = cutShort
	a.answeredAt = a.command.rt.Clock().Instant()
	if outcome != watch.ShortCircuited {
		a.command.tellBreaker(a)
	}
}

// stopWork withdraws work that is queued, and interrupts work that has begun.
var stopWork = core.Abandonment{Cancel: true, Unqueue: true, Interrupt: true}

// enterPool notes that the pool has the job, and passes on what happened to the call while the job was on its way.
func (a *attempt) enterPool() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.inPool = true
	if a.left.Known {
		a.pool.Abandon(&a.job, a.left.Value)
	}
}

// awaitWorker holds a Go service's caller until the attempt that a pool has is answered.
func (a *attempt) awaitWorker(ctx context.Context) {
	c := a.command
	if a.timeout() != clock.Forever {
		a.job.Context.ExpectInterrupt()
	}
	err := c.rt.Wait(ctx, &a.settled, core.WaitSpec{
		State: watch.Waiting, Detail: c.name, Timeout: a.timeout(), On: a.call,
	})
	switch {
	case err == nil:
	case errors.Is(err, engine.ErrTimeout):
		a.timeOut(ctx, stopWork)
	case a.decide(watch.Failure, err, true):
		a.pool.Abandon(&a.job, stopWork)
	}
}

// Run implements core.Work.
func (a *attempt) Run(ctx context.Context) (err error) {
	a.result, err = a.work(ctx)
	return err
}

// Settle implements core.Work. A result that comes late reaches neither the caller nor the breaker.
func (a *attempt) Settle(ctx context.Context, err error) {
	a.workWon = a.decideByWork(ctx, err)
	if a.workWon && a.isHandedOver() {
		a.next = a.conclude(ctx, a)
	}
}

// Deliver implements core.Work.
func (a *attempt) Deliver() {
	switch {
	case !a.workWon:
	case a.isHandedOver():
		a.handOn(a.next)
	default:
		a.settled.Grant()
	}
}

// Drop implements core.Work. In a model of Java, a pool tells only of a job whose deadline has passed.
func (a *attempt) Drop(cause error) {
	if errors.Is(cause, engine.ErrDeadline) { // which ends the caller's wait too
		if a.decide(watch.Failure, cause, false) {
			a.pool.Abandon(&a.job, core.Abandonment{TimedOut: true})
			a.settled.Grant()
		}
		return
	}
	if a.decide(watch.Rejected, fmt.Errorf("%w: %w", engine.ErrRejected, cause), isEnginesOwn(cause)) {
		a.settled.Grant()
	}
}

// Cancel implements core.Work. The job may be an orphan of an earlier attempt.
func (a *attempt) Cancel() {
	a.cancel(a)
	a.pool.Abandon(&a.job, stopWork)
}
