package engine

import (
	"context"
	"errors"
	"time"

	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// A Join is a fan-out: calls that one goroutine makes without waiting between them, and then waits for together. Add
// tasks with [Join.Add], and commands with their package's Start. End with [Join.Wait] or [Join.Leave], unless adding
// has failed. Only one goroutine may use a Join.
type Join core.Join

// NewJoin returns an empty Join for the goroutine that has ctx.
func (e *Engine) NewJoin(ctx context.Context) *Join { return (*Join)(e.runtime().NewJoin(ctx)) }

// Add adds a task that is in no Join yet. timeout and then are a limit of the task's own, as in [Future.Wait], which
// counts from now. If a command of the Join has been rejected, Add leaves every call, and returns that rejection.
func (j *Join) Add(ctx context.Context, f *Future, timeout time.Duration, then OnTimeout) error {
	return (*core.Join)(j).Add(ctx, (*pendingFuture)(f), core.Limit{Timeout: timeout, Then: then.abandonment()})
}

// Wait waits for every call, even after one has failed, and then returns the error of the first to fail.
//
// It gives up sooner if a command is rejected and no fallback answers, when ctx is done, or after timeout. Only the
// timeout does what then says about the calls under way. Work that runs on is an orphan.
func (j *Join) Wait(ctx context.Context, timeout time.Duration, then OnTimeout) error {
	return (*core.Join)(j).Wait(ctx, core.Limit{Timeout: timeout, Then: then.abandonment()})
}

// Leave stops waiting for the calls under way, whose callers are said to have met the error why. Their work runs on.
func (j *Join) Leave(ctx context.Context, why error) { (*core.Join)(j).Leave(ctx, why) }

// pendingFuture is a Future as a core.Pending.
type pendingFuture Future

func (f *pendingFuture) Job() *core.Job { return &f.job }

func (f *pendingFuture) Holders() (string, func() []int64) { return (*futureWork)(f).Holders() }

func (f *pendingFuture) OnAnswer(notify func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.done {
		notify()
	} else {
		f.onDone = notify
	}
}

func (f *pendingFuture) Collect(ctx context.Context) (watch.Outcome, error) {
	return (*Future)(f).collect(ctx)
}

func (f *pendingFuture) Leave(ctx context.Context, how core.Abandonment, why error) {
	if how.TimedOut && errors.Is(why, ErrTimeout) {
		f.job.TimedOut(ctx, f.rt.Clock().Now()-f.job.At)
	}
	(*Future)(f).leave(how, why)
}
