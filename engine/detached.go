package engine

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/internal/base/tasklog"
)

// A detachedTask is a task from Execute, whose result nobody will wait for. No future outlives the task, so the struct
// is recycled. Its TaskContext is not, because a task may keep its context.
type detachedTask struct {
	job  core.Job
	pool *Pool
	task Task
	// references counts the caller and the worker, until each has called release. A task that never runs has no worker
	// to do so, and is left to the garbage collector.
	references atomic.Int32
}

var spareDetachedTasks = sync.Pool{New: func() any { return new(detachedTask) }}

func newDetachedTask(p *Pool, task Task) *detachedTask {
	d := spareDetachedTasks.Get().(*detachedTask)
	d.pool = p
	d.task = task
	d.references.Store(2)
	return d
}

func (d *detachedTask) release() {
	if d.references.Add(-1) == 0 && d.job.IsRecyclable() {
		*d = detachedTask{}
		spareDetachedTasks.Put(d)
	}
}

func (d *detachedTask) Run(ctx context.Context) error { return d.task(ctx) }

func (d *detachedTask) Settle(ctx context.Context, err error) {
	if err != nil {
		d.pool.rt.LogFailure(ctx, tasklog.Failed, err, "pool", d.job.Target())
	}
}

func (d *detachedTask) Deliver() { d.release() }

// Drop has nobody to tell. The pool counts the task as dropped.
func (d *detachedTask) Drop(error) {}

func (d *detachedTask) Cancel() {
	(*executor)(d.pool).Abandon(&d.job, core.Abandonment{Cancel: true, Interrupt: true})
}
