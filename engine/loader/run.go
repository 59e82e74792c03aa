package loader

import (
	"context"
	"fmt"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/wording"
)

// closeTimeout is how long a run that has ended waits for its reader to close the source.
const closeTimeout = time.Second

// A run is one pass of a loader over its source: the state that the reader, the puts and the consumers share.
type run struct {
	*Loader
	caller context.Context
	// over is granted when the last consumer has finished, or on the first failure.
	over core.Waiter
	// closed is granted when the reader has closed the source.
	closed core.Waiter
	// Only the reader uses these, once it has started.
	executor Executor
	putting  *batch

	progress watch.Loader
	cause    error
	stages   core.List[*stage]

	queue        []entry
	allPut       bool
	room         *core.Waiter            // of a put that is blocked
	idle         core.List[*core.Waiter] // of the consumers that have nothing to do
	consumers    int
	lastConsumer core.WorkerNumber
}

// A stage is one of a run's own threads.
type stage struct {
	core.TaskThread
	link core.Link[*stage]
}

// supervise runs on the caller of Run. It starts the stages, waits for the run to end, and shuts the executor down.
func (r *run) supervise(ctx context.Context) (err error) {
	own := &putter{run: r, wakeUp: &core.Waiter{}}
	r.executor = own
	if r.newExecutor != nil {
		r.executor, err = r.newExecutor()
		if err != nil {
			return fmt.Errorf("making the executor: %w", err)
		}
	}
	r.publish(ctx, watch.Noted, "start loader %s", r.name)
	r.mu.Lock()
	r.start("reader", r.readAll)
	if r.newExecutor == nil {
		r.start("putter", own.serve)
	}
	r.startConsumers()
	r.mu.Unlock()

	r.fail(r.rt.Wait(ctx, &r.over, core.WaitSpec{State: watch.Waiting, Detail: r.name, Timeout: clock.Forever}))

	deaf := r.rt.Deaf(ctx)
	// A reader that ignores its interrupt is left behind.
	forReader := core.WaitSpec{State: watch.Waiting, Detail: "the reader to stop", Timeout: closeTimeout}
	_ = r.rt.Wait(deaf, &r.closed, forReader)
	if err := r.executor.Shutdown(deaf); err != nil {
		return fmt.Errorf("shutting the executor down: %w", err)
	}
	return nil
}

func (r *run) end(err error) (queued int64, _ error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stop(err)
	p := &r.progress
	p.Ended = r.rt.Clock().Now()
	p.Try = 0
	if r.cause != nil {
		p.Status = watch.LoaderFailed
		p.Reason = r.cause.Error()
		r.publish(r.caller, watch.Warned, "loader %s failed: %s", r.name, p.Reason)
		return p.Queued, fmt.Errorf("loader %s failed: %w", r.name, r.cause)
	}
	p.Status = watch.LoaderDone
	r.publish(r.caller, watch.Noted, "loader %s is done, with %s",
		r.name, wording.Counted(p.Queued, "item", "items"))
	return p.Queued, nil
}

// start runs a stage, whose error fails the run. The lock must be held.
func (r *run) start(role string, task engine.Task) {
	s := &stage{}
	s.Task = task
	s.Done = func(_ context.Context, err error) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.stages.Remove(&s.link)
		r.live--
		if err != nil {
			r.stop(fmt.Errorf("%s: %w", role, err))
		}
	}
	origin := core.TaskOf(r.caller).Origin()
	if err := r.rt.Go(r.caller, &s.TaskThread, r.name, r.name+"-"+role, origin); err != nil {
		r.stop(err)
		return
	}
	r.stages.Push(&s.link, s)
	r.live++
}

func (r *run) fail(cause error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stop(cause)
}

// stop fails the run with its first cause, and interrupts every stage. It does nothing for a nil cause. The loader's
// lock must be held.
func (r *run) stop(cause error) {
	if cause == nil || r.cause != nil {
		return
	}
	r.cause = cause
	r.queue = nil
	r.wakeAll()
	for s := range r.stages.All() {
		s.Context.Interrupt()
	}
	r.over.Grant()
}

func (r *run) publish(ctx context.Context, kind watch.EventKind, format string, args ...any) {
	if !r.rt.Events().Wants(kind) {
		return
	}
	task := core.TaskOf(ctx)
	text := fmt.Sprintf(format, args...)
	r.rt.Publish(&watch.Event{Kind: kind, Thread: task.Thread().Ref(), Origin: task.Origin(), Text: text})
}
