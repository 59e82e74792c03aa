package engine

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/pooltop/pooltop/engine/internal/core"
)

// A forgotten is a task whose result nobody will wait for. With no future to outlive
// it, its record can serve again. Its scope cannot, since a task may keep its context.
type forgotten struct {
	job  core.Job
	pool *Pool
	task Task
	// holders counts which of its caller and its worker have not let go. A task that
	// never runs has no worker to do so, and is left to the collector.
	holders atomic.Int32
}

var spareForgotten = sync.Pool{New: func() any { return new(forgotten) }}

func newForgotten(p *Pool, task Task) *forgotten {
	f := spareForgotten.Get().(*forgotten)
	f.pool, f.task = p, task
	f.holders.Store(2)
	return f
}

func (f *forgotten) letGo() {
	// A job that was left or sought may still be known to a timer or a cancellation.
	if f.holders.Add(-1) == 0 && !f.job.Left && !f.job.Sought {
		*f = forgotten{}
		spareForgotten.Put(f)
	}
}

func (f *forgotten) Run(ctx context.Context) error { return f.task(ctx) }

func (f *forgotten) Settle(ctx context.Context, err error) {
	if err != nil {
		f.pool.rt.LogFailure(ctx, "task failed", err, "pool", f.job.Target())
	}
}

func (f *forgotten) Deliver() { f.letGo() }

// Drop has nobody to tell. The pool counts the task as dropped.
func (f *forgotten) Drop(error) {}

func (f *forgotten) Cancel() {
	(*executor)(f.pool).Abandon(&f.job, core.Parting{Cancel: true, Interrupt: true})
}
