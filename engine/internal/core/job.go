package core

import (
	"context"
	"time"
)

// A Job is a call whose work goes to a pool's worker.
type Job struct {
	Call
	// Scope is the context in which a worker runs it. It is allocated apart, because the
	// task may keep it, as do the calls that the task makes, and they must not keep the job.
	Context *TaskContext
	Work    Work
	// Timed is true if a timer will withdraw the job should it not have begun.
	Timed bool
	// Dropped, if not nil, is told when the job is thrown away, and Freed when its work
	// has given up its worker. The executor's lock is held, so no other call sees the
	// one without the other.
	Dropped func(why string)
	Freed   func()

	// The executor's lock guards the rest.
	Link   Link[*Job]
	Phase  Phase
	Worker *Thread
	// Abandoned is true once the caller has stopped waiting, at LeftAt.
	Abandoned   bool
	AbandonedAt time.Duration
	// Orphaned is true once the work has been seen to outlast that.
	Orphaned bool
	// CancelRequested is true once a request to cancel it has taken it out from under the lock.
	CancelRequested bool
	// Room is the wait of a caller that is Stalled, and Refusal how that ended.
	Room    *Waiter
	Refusal error
}

// Work is what a job does. Futures and commands implement it.
type Work interface {
	// Run does the work on the thread of ctx.
	Run(ctx context.Context) error
	// Settle follows Run, and may hold the thread for a fallback.
	Settle(ctx context.Context, err error)
	// Deliver follows Settle, once the worker is free again, so that a caller
	// woken here never finds the pool full of its own finished work.
	Deliver()
	// Cancel is a request from outside to give the job up.
	Cancel()
	// Drop says that the job was thrown away, and will never run. No lock is held.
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
	// Offer is Admit for a job that may go on to another pool. It never blocks, and
	// a refusal is counted but not published. A veto that is not nil is the refusal.
	Offer(job *Job, refusal error) error
	// Rename gives the pool another name.
	Rename(name string) error
	// Abandon says that the job's caller has stopped waiting. It reports
	// whether that kept the work from ever running.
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

// A Abandonment is what a caller does about the work that it leaves.
type Abandonment struct {
	TimedOut bool
	// Cancel keeps work that has not begun from running. It holds its place in
	// the queue, as in the JDK, unless Unqueue is set too, as in Hystrix.
	Cancel, Unqueue bool
	// Interrupt interrupts work that has begun.
	Interrupt bool
}

// Prepare readies a job whose call has begun.
func (j *Job) Prepare(ctx context.Context, work Work) {
	j.Context, j.Work = &TaskContext{call: j.ID}, work
	j.Context.Inherit(ctx, j.Caller.Origin())
}

// PrepareInternal readies a job that the engine itself does for another one.
func (j *Job) PrepareInternal(of *Job, tenant string, work Work) {
	j.Context = &TaskContext{Tenant: tenant, parent: of.Context.parent, origin: of.Context.origin, call: of.ID}
	j.At, j.Work = of.rt.clock.Now(), work
}
