package engine

import (
	"cmp"
	"context"

	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// DefaultPool is the pool that an empty name stands for.
const DefaultPool = "default"

// Submit hands task to the pool, and returns its future. If the pool has no
// room, its FullPolicy applies: the error may match [ErrRejected], and Submit may
// block, or run the task itself.
//
// A task that panics fails with a [*PanicError], and its worker is replaced.
func (p *Pool) Submit(ctx context.Context, task Task) (*Future, error) {
	return p.newFuture(ctx, task).submit(ctx)
}

// Execute is Submit for a task whose result nobody will wait for. If the task
// fails, its error is logged with the name of its worker.
func (p *Pool) Execute(ctx context.Context, task Task) error {
	return p.newFuture(ctx, task).forget(ctx)
}

// Pool returns the pool of that name, or nil.
func (e *Engine) Pool(name string) *Pool {
	x, _ := e.runtime().Find(core.Pools, name).(*executor)
	return (*Pool)(x)
}

// Submit is [Pool.Submit] on the named pool, or on DefaultPool for an empty name.
// With a name that has no pool, the task is dropped as if discarded. That is logged
// rather than returned, and the name appears in the snapshot's MissingPools.
func (e *Engine) Submit(ctx context.Context, pool string, task Task) (*Future, error) {
	return e.route(ctx, pool, task).submit(ctx)
}

// Execute is [Engine.Submit] for a task whose result nobody will wait for.
func (e *Engine) Execute(ctx context.Context, pool string, task Task) error {
	return e.route(ctx, pool, task).forget(ctx)
}

func (e *Engine) route(ctx context.Context, pool string, task Task) *Future {
	pool = cmp.Or(pool, DefaultPool)
	if p := e.Pool(pool); p != nil {
		return p.newFuture(ctx, task)
	}
	f := &Future{rt: e.runtime()}
	f.job.Begin(ctx, f.rt, watch.SubmitStep, pool, "")
	f.job.NeverRan(watch.WorkDropped, "dropped, because there is no pool named "+pool)
	f.rt.NoteMissing(pool)
	f.rt.LogError(ctx, "task dropped, because there is no such pool", "pool", pool)
	return f
}

func (p *Pool) newFuture(ctx context.Context, task Task) *Future {
	f := &Future{rt: p.rt, pool: (*executor)(p), task: task}
	f.job.Begin(ctx, p.rt, watch.SubmitStep, p.name(), p.name())
	f.job.Prepare(ctx, (*futureWork)(f))
	return f
}

func (f *Future) submit(ctx context.Context) (*Future, error) {
	if f.pool == nil {
		return f, nil
	}
	if err := f.pool.Admit(ctx, &f.job); err != nil {
		f.job.Returned(core.Refusal(err), err)
		return nil, err
	}
	return f, nil
}

func (f *Future) forget(ctx context.Context) error {
	f.forgotten = true
	_, err := f.submit(ctx)
	if err == nil {
		f.job.Returned(watch.Success, nil)
	}
	return err
}
