package engine

import (
	"context"
	"time"

	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// WithDeadline returns a context whose work must end within allowed, on the engine's clock. Unlike the deadline of
// [context.WithTimeout], this one travels with the work to each worker, and does not close the context's Done. Of
// nested deadlines the earliest holds. When the deadline passes:
//
//   - Each of the engine's waits under it ends with an error that matches [ErrDeadline], on whichever thread.
//   - Work under it that is still queued is withdrawn, and counts as cancelled.
//   - A new call under it is refused.
//   - Work that runs on all the same is an orphan.
func (e *Engine) WithDeadline(ctx context.Context, allowed time.Duration) context.Context {
	return e.runtime().WithDeadline(ctx, allowed)
}

// CheckDeadline returns an error that matches [ErrDeadline] if a deadline from [Engine.WithDeadline] has passed.
func (e *Engine) CheckDeadline(ctx context.Context) error { return e.runtime().CheckDeadline(ctx) }

// Deaf returns a context with the values of ctx, under which neither an interrupt nor a deadline ends a wait.
func (e *Engine) Deaf(ctx context.Context) context.Context { return e.runtime().Deaf(ctx) }

// watchDeadline starts the expiry of a job that has a deadline. The pool's lock must be held.
func (p *Pool) watchDeadline(job *core.Job) {
	if job.Expiry != nil {
		job.Expiry.Start(p.rt.Clock(), func(cause error) {
			if withdrawn := p.expire(job, cause); withdrawn {
				job.Work.Drop(cause)
			}
		})
	}
}

// expire acts on a job whose deadline has passed, and reports whether the job's owner must be told that it will never
// run. A caller that waits for room needs no telling, because the deadline ends its wait.
func (p *Pool) expire(job *core.Job, cause error) (withdrawn bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch job.Phase {
	case core.Running:
		p.markAbandoned(job)
	case core.Queued, core.Assigned:
		job.Phase = core.Over
		p.counters.Cancelled++
		job.NeverRan(watch.WorkCancelled, "cancelled before it began: "+cause.Error())
		if job.Dropped != nil {
			job.Dropped(cause.Error())
		}
		job.Expiry.InQueue = p.queue.Remove(&job.Link)
		p.admitStalled()
		return true
	default:
	}
	return false
}
