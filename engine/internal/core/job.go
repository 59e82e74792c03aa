package core

import (
	"context"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// A Job is a call whose work goes to a pool's worker.
type Job struct {
	Call
	// Context is the context in which a worker runs the job. It is allocated apart from the job, because the task and
	// the calls that it makes may keep the context, and must not keep the job.
	Context *TaskContext
	Work    Work
	// Timed is true if a timer will withdraw the job unless the job has begun by then.
	Timed bool
	// Expiry is nil unless the job is under a deadline.
	Expiry *Expiry
	// Dropped, if not nil, is called when the job is thrown away. Freed, if not nil, is called when its work has given
	// up its worker. Both are called under the executor's lock, so that no other call sees the pool changed and the
	// job's owner unchanged.
	Dropped func(why string)
	Freed   func()

	// The executor's lock guards the rest.
	Link   Link[*Job]
	Phase  Phase
	Worker *Thread
	// Abandoned is true once the caller has stopped waiting, at AbandonedAt.
	Abandoned   bool
	AbandonedAt time.Duration
	// Orphaned is true once the work has been seen to run on after it was abandoned.
	Orphaned bool
	// CancelRequested is set when Cancel holds the job outside the pool's lock.
	CancelRequested bool
	// Room is what the caller of a Stalled job waits on. Refusal is the error of that wait, if the job was refused.
	Room    *Waiter
	Refusal error
}

// Work is what a job does. Futures and commands implement it.
type Work interface {
	// Run does the work on the thread of ctx.
	Run(ctx context.Context) error
	// Settle follows Run on the same thread, with its error. It may keep the thread, to run a fallback.
	Settle(ctx context.Context, err error)
	// Deliver follows Settle, once the worker is free again, so that a caller
	// woken here never finds the pool full of its own finished work.
	Deliver()
	// Cancel is a request from outside to give the job up.
	Cancel()
	// Drop says that the job was thrown away or has passed its deadline, and will never run. No lock is held.
	Drop(cause error)
}

// Phase is where a job is.
type Phase uint8

// A job only moves down this list.
const (
	Fresh   Phase = iota
	Stalled       // its caller waits for room in the pool
	Queued
	Assigned // its worker is still starting
	Running
	Over // a cancelled job may be over and still hold its place in the queue
)

// An Executor is a pool, as a command or a process sees it.
type Executor interface {
	Part
	// Admit decides what becomes of a job. It may block the caller, or run the
	// job on it, if the pool is full.
	Admit(ctx context.Context, job *Job) error
	// Offer is Admit for a job that may go on to another pool. It never blocks, and a refusal is counted but not
	// published. If refusal is not nil, Offer only counts and returns it.
	Offer(job *Job, refusal error) error
	// Rename gives the pool another name.
	Rename(name string) error
	// Abandon says that the job's caller has stopped waiting. It reports whether the work was withdrawn, and so will
	// never run.
	Abandon(job *Job, how Abandonment) (withdrawn bool)
	// CarriesTenant reports whether work gets its caller's tenant.
	CarriesTenant() bool
	// Holders is Resource.Holders for the job's result.
	Holders(job *Job) (name string, list func() []int64)
	// OnRemoved sets a function to call, under the executor's lock, once the pool has
	// terminated and has left the runtime's registry.
	OnRemoved(func())
	// DropQueued drops the jobs that have not begun, because the runtime is closing.
	DropQueued() Unfinished
}

// Unfinished counts the calls that a pool still had when it was stopped or closed.
type Unfinished struct {
	Pool             string
	Dropped, Running int
}

// An Abandonment is what a caller does about the work that it stops waiting for.
type Abandonment struct {
	TimedOut bool
	// Cancel keeps work that has not begun from running. The job holds its place in the queue, as in the JDK, unless
	// Unqueue is set too, as in Hystrix.
	Cancel, Unqueue bool
	// Interrupt interrupts work that has begun.
	Interrupt bool
}

// Outcome returns what a caller met that has left in this way.
func (a Abandonment) Outcome() watch.Outcome {
	if a.TimedOut {
		return watch.Timeout
	}
	return watch.Failure
}

// Prepare gives a job its work, and a context with the values of ctx. Its call must have begun.
func (j *Job) Prepare(ctx context.Context, work Work) {
	j.Context = &TaskContext{call: j.ID}
	j.Work = work
	j.Context.Inherit(ctx, j.Caller.Origin())
	if d := j.rt.deadlineOf(ctx); d != nil {
		j.Expiry = &Expiry{deadline: d}
	}
}

// IsRecyclable reports whether the pool has let go of a job that is over. A timer may still hold a job that was
// abandoned or has a deadline, and a cancellation a job that it has found.
func (j *Job) IsRecyclable() bool { return !j.Abandoned && j.Expiry == nil && !j.CancelRequested }

// PrepareInternal readies a job that the engine itself runs on behalf of another job, such as that job's timeout.
func (j *Job) PrepareInternal(of *Job, tenant string, work Work) {
	j.Context = &TaskContext{Tenant: tenant, parent: of.Context.parent, origin: of.Context.origin, call: of.ID}
	j.At = of.rt.clock.Now()
	j.Work = work
}
