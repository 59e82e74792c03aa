package engine

import (
	"context"
	"errors"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/scheduler"
)

// A worker is one of a pool's threads. The pool decides everything for the worker, under the pool's lock, and the
// worker only carries that out. Numbering, reuse and counts are therefore the same on both clocks, whichever goroutine
// is quicker.
type worker struct {
	pool   *Pool
	thread core.Thread
	spawn  time.Duration
	// inherited is the tenant of the call that caused the worker to start.
	inherited string
	// wakeUp is granted once job is set. If job is nil then, the worker ends.
	wakeUp core.Waiter

	job *core.Job
	// began is when the job began, after it had been in the queue for queued.
	began, queued    time.Duration
	member, idleLink core.Link[*worker]
	keepAlive        scheduler.Timer
	expires          watch.Maybe[time.Duration]
}

func (w *worker) run() {
	defer w.thread.Exit()
	if w.spawn > 0 && !w.startUp() {
		return
	}
	job := w.awaitJob()
	for job != nil {
		job = w.work(job)
		if job == nil {
			job = w.awaitJob()
		}
	}
}

// awaitJob returns the worker's next job, or nil if it is to end.
func (w *worker) awaitJob() *core.Job {
	idle := core.WaitSpec{State: watch.Idle, Timeout: clock.Forever}
	if w.pool.rt.Wait(context.Background(), &w.wakeUp, idle) != nil {
		return nil
	}
	w.wakeUp.Reset()
	return w.job
}

// wake ends awaitJob. It does nothing for a nil worker.
func (w *worker) wake() {
	if w != nil {
		w.wakeUp.Grant()
	}
}

var errGoexit = errors.New("the task called runtime.Goexit")

// work runs a job, and returns the worker's next job if the queue has one. It frees the worker's place even if the
// task ends its goroutine, as t.Fatal does.
func (w *worker) work(job *core.Job) (next *core.Job) {
	// These stand unless perform returns.
	died := true
	err := errGoexit
	returned := false
	defer func() {
		if !returned {
			job.Ended(job.Context, w.thread.Ref(), err)
			job.Work.Settle(job.Context, err)
		}
		next = w.pool.release(w, err, died)
		job.Work.Deliver()
	}()
	died, err = perform(job.Context, job, &w.thread)
	returned = true
	return nil
}

// startUp waits for the pool's Spawn time, and reports false if the engine was closed meanwhile.
func (w *worker) startUp() bool {
	p := w.pool
	var starting core.TaskContext
	starting.Inherit(context.Background(), watch.Origin{})
	w.thread.Take(&starting, p.rt.Clock().Now())
	if p.rt.Pause(context.WithoutCancel(&starting), w.spawn, watch.Running, "starting") != nil {
		return false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if job := w.job; job != nil && job.Phase == core.Assigned {
		p.begin(w, job, p.rt.Clock().Now())
		w.wake()
	} else {
		p.dispatch(w)
		p.admitStalled()
	}
	return true
}

// perform runs a job on the calling thread.
func perform(ctx context.Context, job *core.Job, thread *core.Thread) (panicked bool, err error) {
	panicked, err = core.Try(ctx, job.Work.Run)
	job.Ended(ctx, thread.Ref(), err)
	job.Work.Settle(ctx, err)
	return panicked, err
}
