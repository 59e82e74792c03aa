package resilience

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/base/scheduler"
)

// A call is one use of a command: the fallback and the retry, around a series of attempts.
//
// One thread at a time drives a call. That is the caller throughout, unless the call is handed over. Then each
// attempt's answer is acted on by the thread that got the answer, as a CompletableFuture's is.
type call struct {
	*settings
	command  *Command
	work     func(context.Context) (any, error)
	fallback func(context.Context, error) (any, error)
	// job is never run. It has the call's number and its caller's values.
	job  core.Job
	link core.Link[*call]

	// The driving thread owns these fields. The caller may read them once answered is granted.
	backoff  time.Duration
	outcome  watch.Outcome
	result   any
	err      error
	answered core.Answer

	mu      sync.Mutex
	current *attempt
	// ended is set once no attempt may begin any more. answerer is then the task that is giving the answer, if any.
	ended    bool
	answerer *core.TaskContext
	// left says what is to become of the work, once nobody waits for the call.
	left         watch.Maybe[core.Abandonment]
	backoffTimer scheduler.Timer
}

// open counts and numbers the call, and returns its first attempt.
func (x *call) open(ctx context.Context) *attempt {
	c := x.command
	c.beginCall(x)
	x.job.BeginAttempts(ctx, c.rt, c.name, x.Pool)
	x.job.Prepare(ctx, nil)
	return x.nextAttempt(ctx)
}

// start makes the call. It returns once the call has its answer, or has been handed over to other threads.
func (x *call) start(ctx context.Context, first *attempt) {
	x.command.list(x)
	if x.isHandedOver() {
		x.attemptAndHandOver(ctx, first)
	} else {
		x.attemptOnCaller(ctx, first)
	}
}

// isHandedOver reports whether the guarded method would return a future.
func (x *call) isHandedOver() bool {
	return x.command.rt.ModelsJava() && (x.pool != nil || x.timeout() != clock.Forever)
}

// attemptOnCaller makes all the attempts on the thread of ctx.
func (x *call) attemptOnCaller(ctx context.Context, first *attempt) {
	for a := first; a != nil; a = x.nextAttempt(ctx) {
		if !a.begin(ctx) {
			a.awaitWorker(ctx)
		}
		if x.conclude(ctx, a) != backOff {
			return
		}
		if err := x.command.rt.Pause(ctx, x.backoff, watch.Sleeping, "a backoff"); err != nil {
			x.giveUp(err)
		}
	}
}

// nextAttempt returns the attempt that the thread of ctx is to begin, or nil if the call has ended.
func (x *call) nextAttempt(ctx context.Context) *attempt {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.ended {
		return nil
	}
	last := x.current
	a := &attempt{call: x, began: x.command.rt.Clock().Instant()}
	a.job.Call = x.job.Call
	a.job.Caller = core.TaskOf(ctx)
	x.current = a
	if last != nil {
		a.job.Attempt = last.job.Attempt + 1
		x.noteRetry(a, last)
	}
	return a
}

func (x *call) noteRetry(a, last *attempt) {
	x.command.countRetry()
	if a.job.Watched(watch.Retried) {
		a.job.Publish(&watch.Event{
			Kind: watch.Retried, Thread: a.job.Caller.Thread().Ref(), Outcome: last.outcome,
			Took: max(a.began-last.answeredAt, 0),
			Text: fmt.Sprintf("retry: attempt %d of %d", a.job.Attempt, x.Retry.Attempts),
		})
	}
}

// A sequel is what follows an attempt.
type sequel uint8

const (
	nothing    sequel = iota // the call has ended otherwise
	backOff                  // another attempt, after the call's backoff
	wakeCaller               // the call has its answer
)

// conclude acts on an attempt's answer, on the thread that got it. After the last attempt it gives the call its answer,
// which may take the fallback.
func (x *call) conclude(ctx context.Context, a *attempt) sequel {
	c := x.command
	isProblem := a.outcome != watch.Success && a.outcome != watch.BadRequest && !a.cutShort
	isProblem = isProblem && c.rt.CheckDeadline(ctx) == nil // past a deadline there is neither retry nor fallback
	if isProblem && a.job.Attempt < x.Retry.Attempts {
		if err := c.retryBurst.Count(limits.RetriesAtOnce, a.answeredAt); err != nil {
			x.giveUp(err)
			return nothing
		}
		x.backoff = x.Retry.backoffAfter(a.job.Attempt, x.backoff)
		return backOff
	}
	if !x.claimAnswer(core.TaskOf(ctx)) {
		return nothing
	}
	x.outcome = a.outcome
	x.err = a.err
	switch {
	case a.outcome == watch.Success:
		x.result = a.result
	case isProblem && x.fallback != nil && !c.rt.Closed():
		x.err = x.fallBack(ctx, a)
	}
	return wakeCaller
}

// claimAnswer reports whether task is the first to end the call, and so must give the answer.
func (x *call) claimAnswer(task *core.TaskContext) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.ended {
		return false
	}
	x.ended = true
	x.answerer = task
	return true
}

func (x *call) fallBack(ctx context.Context, last *attempt) error {
	x.command.countFallback()
	err := last.job.Fallback(ctx, func(ctx context.Context) (err error) {
		x.result, err = x.fallback(ctx, last.err)
		return err
	})
	if err != nil {
		// Only the original problem is wrapped, because callers match on that.
		return fmt.Errorf("%w; fallback failed: %s", last.err, err.Error())
	}
	return nil
}

// giveUp answers the call with err, with no fallback. It reports false if the call had ended.
func (x *call) giveUp(err error) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.ended {
		return false
	}
	x.ended = true
	x.command.rt.Clock().Stop(&x.backoffTimer)
	x.outcome = watch.Failure
	x.err = err
	x.answered.Grant()
	return true
}
