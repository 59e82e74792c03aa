package engine

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/pooltop/pooltop/engine/internal/core"
)

// A detachedTask is a task whose result nobody will wait for. With no future to outlive
// it, its record can serve again. Its scope cannot, since a task may keep its context.
type detachedTask struct {
	job  core.Job
	pool *Pool
	task Task
	// holders counts which of its caller and its worker have not let go. A task that
	// never runs has no worker to do so, and is left to the collector.
	holders atomic.Int32
}

var spareDetachedTasks = sync.Pool{New: func() any { return new(detachedTask) }}

func newDetachedTask(p *Pool, task Task) *detachedTask {
	f := spareDetachedTasks.Get().(*detachedTask)
	f.pool, f.task = p, task
	f.holders.Store(2)
	return f
}

func (f *detachedTask) release() {
	// A job that was left or sought may still be known to a timer or a cancellation.
	if f.holders.Add(-1) == 0 && !f.job.Abandoned && !f.job.CancelRequested {
		*f = detachedTask{}
		spareDetachedTasks.Put(f)
	}
}

func (f *detachedTask) Run(ctx context.Context) error { return f.task(ctx) }

func (f *detachedTask) Settle(ctx context.Context, err error) {
	if err != nil {
		f.pool.rt.LogFailure(ctx, "task failed", err, "pool", f.job.Target())
	}
}

func (f *detachedTask) Deliver() { f.release() }

// Drop has nobody to tell. The pool counts the task as dropped.
func (f *detachedTask) Drop(error) {}

func (f *detachedTask) Cancel() {
	(*executor)(f.pool).Abandon(&f.job, core.Abandonment{Cancel: true, Interrupt: true})
}
