package engine

import (
	"cmp"
	"context"
	"fmt"

	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/tasklog"
)

// DefaultPool is the pool that an empty name stands for.
const DefaultPool = "default"

// Submit hands task to the pool, and returns its future. If the pool has no room, its
// FullPolicy applies: the error may match [ErrRejected], and Submit may block, or run the
// task itself. A pool that is shut down rejects the task, and a ctx that is done is
// refused with its own error.
//
// A task that panics fails with a [*PanicError], which is logged with its stack, and its
// worker is replaced.
func (p *Pool) Submit(ctx context.Context, task Task) (*Future, error) {
	if p == nil {
		return nil, ErrNoPool
	}
	f := &Future{rt: p.rt, pool: (*executor)(p), task: task}
	if err := p.call(ctx, &f.job, (*futureWork)(f)); err != nil {
		return nil, err
	}
	return f, nil
}

// Execute is Submit for a task whose result nobody will wait for. If the task
// fails, its error is logged with the name of its worker.
func (p *Pool) Execute(ctx context.Context, task Task) error {
	if p == nil {
		return ErrNoPool
	}
	f := newDetachedTask(p, task)
	defer f.release()
	err := p.call(ctx, &f.job, f)
	if err == nil {
		f.job.Returned(watch.Success, nil)
	}
	return err
}

func (p *Pool) call(ctx context.Context, job *core.Job, work core.Work) error {
	if err := p.rt.CheckCaller(ctx); err != nil {
		return err
	}
	job.Begin(ctx, p.rt, watch.SubmitStep, p.name(), p.name())
	job.Prepare(ctx, work)
	err := (*executor)(p).Admit(ctx, job)
	if err != nil {
		job.Returned(core.Refusal(err), err)
	}
	return err
}

// Pool returns the pool of that name, or nil.
func (e *Engine) Pool(name string) *Pool {
	x, _ := e.runtime().Find(core.Pools, name).(*executor)
	return (*Pool)(x)
}

// Submit is [Pool.Submit] on the named pool, or on DefaultPool for an empty name. If there
// is no such pool, the error matches [ErrNoPool], and the name appears in the snapshot's
// MissingPools.
func (e *Engine) Submit(ctx context.Context, pool string, task Task) (*Future, error) {
	pool = cmp.Or(pool, DefaultPool)
	if p := e.Pool(pool); p != nil {
		return p.Submit(ctx, task)
	}
	return e.submitToMissing(ctx, pool)
}

// Execute is [Engine.Submit] for a task whose result nobody will wait for.
func (e *Engine) Execute(ctx context.Context, pool string, task Task) error {
	pool = cmp.Or(pool, DefaultPool)
	if p := e.Pool(pool); p != nil {
		return p.Execute(ctx, task)
	}
	future, err := e.submitToMissing(ctx, pool)
	if err == nil {
		future.job.Returned(watch.Success, nil)
	}
	return err
}

// submitToMissing refuses a task for a pool that does not exist. A model of Java drops the
// task instead, and returns a future that never ends.
func (e *Engine) submitToMissing(ctx context.Context, pool string) (*Future, error) {
	f := &Future{rt: e.runtime()}
	f.job.Begin(ctx, f.rt, watch.SubmitStep, pool, "")
	f.rt.NoteMissing(pool)
	if f.rt.ModelsJava() {
		f.job.NeverRan(watch.WorkDropped, "dropped, because there is no pool named "+pool)
		f.rt.Logger().ErrorContext(ctx, tasklog.Dropped, "pool", pool)
		return f, nil
	}
	err := fmt.Errorf("%w: %q", ErrNoPool, pool)
	f.job.Decided(watch.Refused, err.Error)
	f.job.Returned(watch.Rejected, err)
	return nil, err
}
