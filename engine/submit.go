package engine

import (
	"context"
	"fmt"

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
	f := newFuture(ctx, p.rt, p.name, (*executor)(p), task)
	if err := f.pool.Admit(ctx, &f.job); err != nil {
		f.job.Returned(core.Refusal(err), err)
		return nil, err
	}
	return f, nil
}

// Execute is Submit for a task whose result nobody will wait for.
func (p *Pool) Execute(ctx context.Context, task Task) error {
	return forget(p.Submit(ctx, task))
}

// Pool returns the pool of that name, or nil.
func (e *Engine) Pool(name string) *Pool {
	x, _ := e.runtime().Find(core.Pools, name).(*executor)
	return (*Pool)(x)
}

// Submit is [Pool.Submit] on the named pool, or on DefaultPool for an empty name.
// A name with no pool is not an error: the task is dropped, as if discarded, and
// the name appears in the snapshot's MissingPools.
func (e *Engine) Submit(ctx context.Context, pool string, task Task) (*Future, error) {
	if pool == "" {
		pool = DefaultPool
	}
	if p := e.Pool(pool); p != nil {
		return p.Submit(ctx, task)
	}
	e.runtime().NoteMissing(pool)
	f := newFuture(ctx, e.runtime(), pool, nil, task)
	f.job.NeverRan(watch.WorkDropped, fmt.Sprintf("dropped, because there is no pool named %s", pool))
	return f, nil
}

// Execute is [Engine.Submit] for a task whose result nobody will wait for.
func (e *Engine) Execute(ctx context.Context, pool string, task Task) error {
	return forget(e.Submit(ctx, pool, task))
}

func forget(f *Future, err error) error {
	if err == nil {
		f.job.Returned(watch.Success, nil)
	}
	return err
}
