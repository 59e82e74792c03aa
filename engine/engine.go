package engine

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// A Task is work for a thread. An interrupt cancels its context.
type Task = func(ctx context.Context) error

// An Engine holds named pools and commands, and the threads that use them, on
// one clock. It is a [watch.Source], and has [watch.Controls].
type Engine core.Runtime

// New returns an engine that owns c. Close it to end its threads.
func New(c clock.Clock) *Engine { return (*Engine)(core.New(c, false)) }

// NewJavaModel returns an engine for reproducing a Java service's outage, as a scenario
// does. A Go service wants [New], because this engine loses work where the JDK and
// Spring do:
//
//   - The future of a dropped task never ends.
//   - A shut-down pool drops a new task without an error, unless its policy is Abort or Block.
//   - A task for a pool that does not exist is dropped and logged.
//   - Shutdown waits only for AwaitTermination, and is ShutdownNow for a Spring pool
//     without WaitForTasks.
//   - A Hystrix pool with a queue and a Threshold of 0 rejects every task.
//   - A caller whose context is done can still make calls.
//   - A terminated pool keeps its name, and its place in snapshots.
//   - A lock belongs to a thread, so a task must not share one between goroutines.
func NewJavaModel(c clock.Clock) *Engine { return (*Engine)(core.New(c, true)) }

func (e *Engine) runtime() *core.Runtime { return (*core.Runtime)(e) }

// Close interrupts running tasks, drops queued ones, ends every wait with
// [clock.ErrHalted], and returns once every thread has ended. It logs how many tasks each
// pool lost. To lose none, call [Pool.Shutdown] first. A task must not call Close.
func (e *Engine) Close() { e.runtime().Close() }

// Clock returns the engine's clock.
func (e *Engine) Clock() clock.Clock { return e.runtime().Clock() }

// Go starts a caller: a named thread outside any pool. The calls that it makes
// are shown as made for origin. With an empty name, a request's thread is named after
// its origin, such as main-7. done, if not nil, runs last on the same thread, and gets
// the task's context and its error or panic. Without done, the error is logged.
func (e *Engine) Go(
	ctx context.Context, name string, origin watch.Origin, task Task, done func(context.Context, error),
) error {
	return e.runtime().Go(ctx, &core.TaskThread{Task: task, Done: done}, "", name, origin)
}

// SetLogger sets where errors go that no caller will see, such as those of
// [Pool.Execute]'s tasks. It is [slog.Default] unless set.
func (e *Engine) SetLogger(logger *slog.Logger) { e.runtime().SetLogger(logger) }

// Sleep waits for d on the engine's clock, or until ctx is done.
func (e *Engine) Sleep(ctx context.Context, d time.Duration) error {
	return e.runtime().Pause(ctx, d, watch.Sleeping, "")
}

// Interrupt interrupts whatever task the named thread is running.
func (e *Engine) Interrupt(thread string) error {
	if !e.runtime().Interrupt(thread) {
		return fmt.Errorf("no thread named %s is running a task", thread)
	}
	return nil
}

// Cancel withdraws the work of a call if it has not begun, and interrupts it if
// it has. Calls are numbered from 1, in the order made.
func (e *Engine) Cancel(call int64) error {
	if call <= 0 || !e.runtime().Cancel(call) {
		return fmt.Errorf("call #%d is not under way", call)
	}
	return nil
}

// Overrun returns the first of the engine's own limits, on threads and on queued
// tasks, that a call has run into, or nil. That call got the same error.
func (e *Engine) Overrun() error { return e.runtime().FirstOverrun() }

// Snapshot implements [watch.Source].
func (e *Engine) Snapshot() watch.Snapshot { return e.runtime().Snapshot(nil) }

// PartialSnapshot is a Snapshot for a screen, at a cost that does not grow with the number of threads.
// Every figure is new, but a pool of more than [watch.Crowd] workers keeps the list of workers that it
// has in earlier, and so do that many callers. Resources has only what the other threads wait for.
// With a nil earlier, the snapshot is whole.
func (e *Engine) PartialSnapshot(earlier *watch.Snapshot) watch.Snapshot {
	return e.runtime().Snapshot(earlier)
}

// Subscribe implements [watch.Source].
func (e *Engine) Subscribe(backlog int, kinds ...watch.EventKind) *watch.Feed {
	return e.runtime().Events().Subscribe(backlog, kinds...)
}

// Watched reports whether any feed takes events of this kind.
func (e *Engine) Watched(kind watch.EventKind) bool { return e.runtime().Events().Wants(kind) }

// Publish adds an event of the program's own to the feeds, stamped with the time
// and, if ctx is a task's, with its thread and origin.
func (e *Engine) Publish(ctx context.Context, event *watch.Event) {
	if task := core.TaskOf(ctx); task != nil {
		event.Thread = task.Thread().Ref()
		event.Origin = task.Origin()
	}
	e.runtime().Publish(event)
}
