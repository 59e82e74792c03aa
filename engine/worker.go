package engine

import (
	"context"
	"errors"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// A worker is one of a pool's threads. The pool decides everything for it, under
// the pool's lock, and the worker only carries that out. Numbering, reuse and
// counts are therefore the same on both clocks, whichever goroutine is quicker.
type worker struct {
	pool   *Pool
	thread core.Thread
	spawn  time.Duration
	// inherited is the tenant of whoever caused it to start.
	inherited string
	// orders is granted when job is set, or when the worker is to end, with no job.
	orders core.Waiter

	job              *core.Job
	member, idleLink core.Link[*worker]
	keepAlive        clock.Timer
	expires          watch.Maybe[time.Duration]
}

func (w *worker) run() {
	defer w.thread.Exit()
	if w.spawn > 0 && !w.boot() {
		return
	}
	for job := w.awaitOrders(); job != nil; {
		if job = w.work(job); job == nil {
			job = w.awaitOrders()
		}
	}
}

// awaitOrders returns the worker's next job, or nil if it is to end.
func (w *worker) awaitOrders() *core.Job {
	if w.pool.rt.Wait(context.Background(), &w.orders, core.Wait{State: watch.Idle, Timeout: clock.Forever}) != nil {
		return nil
	}
	w.orders.Reset()
	return w.job
}

var errGoexit = errors.New("the task called runtime.Goexit")

// work returns the job that the worker goes straight on to, if any. It frees the
// pool's place even if the task ends its goroutine, as t.Fatal does.
func (w *worker) work(job *core.Job) (next *core.Job) {
	died, returned, err := true, false, errGoexit
	defer func() {
		if !returned {
			job.Ended(job.Scope, w.thread.Ref(), err)
			job.Work.Settle(job.Scope, err)
		}
		next = w.pool.release(w, err, died)
		job.Work.Deliver()
	}()
	died, err = perform(job.Scope, job, &w.thread)
	returned = true
	return nil
}

// boot pays the cost of starting, and reports false if the engine closed meanwhile.
func (w *worker) boot() bool {
	p := w.pool
	var starting core.Scope
	starting.Inherit(context.Background(), watch.Origin{})
	w.thread.Take(&starting, p.rt.Clock().Now())
	if p.rt.Pause(context.WithoutCancel(&starting), w.spawn, watch.Running, "starting") != nil {
		return false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if job := w.job; job != nil && job.Phase == core.Assigned {
		p.begin(w, job)
		w.orders.Grant()
	} else {
		p.sendToWork(w)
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

// hire adds a worker that has no orders yet.
func (p *Pool) hire(spawn time.Duration, tenant string) (*worker, error) {
	w := &worker{pool: p, spawn: spawn, inherited: tenant}
	w.keepAlive = clock.Timer{Alarm: w, Daemon: true}
	name := p.lastNumber.Next().Name(p.config.NamePattern(p.name()))
	if err := p.rt.Start(&w.thread, p.name(), name, w.run); err != nil {
		return nil, err
	}
	p.lastNumber = p.lastNumber.Next()
	p.workers.Push(&w.member, w)
	p.ledger.PeakSize = max(p.ledger.PeakSize, p.workers.Len())
	return w, nil
}

// employ gives a new worker its first job.
func (p *Pool) employ(w *worker, job *core.Job) {
	if w.spawn > 0 {
		w.job, job.Phase = job, core.Assigned
		return
	}
	p.begin(w, job)
	w.orders.Grant()
}

// addWorker starts a worker that serves the queue.
func (p *Pool) addWorker(spawn time.Duration, tenant string) error {
	w, err := p.hire(spawn, tenant)
	if err == nil && spawn == 0 {
		p.sendToWork(w)
	}
	return err
}

func (p *Pool) begin(w *worker, job *core.Job) {
	now := p.rt.Clock().Now()
	w.job, job.Phase, job.Worker = job, core.Running, &w.thread
	p.bindTenant(w, job)
	w.thread.Take(job.Scope, now)
	job.Started(&w.thread, w.thread.Ref(), job.Scope.Tenant)
	if job.Left {
		job.LeftAt = now
		p.markOrphan(job)
	}
}

// release ends a worker's job, and returns its next one, if that is there already.
func (p *Pool) release(w *worker, err error, panicked bool) (next *core.Job) {
	p.mu.Lock()
	defer p.mu.Unlock()
	job := w.job
	job.Phase = core.Over
	p.ledger.Complete(err)
	if job.Orphaned {
		p.ledger.EndOrphan(p.rt.Clock().Now())
	}
	if job.Freed != nil {
		job.Freed()
	}
	if panicked {
		p.replace(w)
	} else {
		next = p.findWork(w)
	}
	p.admitStalled()
	return next
}

func (p *Pool) replace(w *worker) {
	p.dismiss(w)
	c := p.config
	if c.Kind != PerTask && p.workers.Len() < c.Max && (!p.shutDown || p.queue.Len() > 0) {
		_ = p.addWorker(c.Spawn, w.inherited) // it fails only on a limit, which the engine records, or on Close
	}
	p.announceTermination()
}

// sendToWork is findWork for a worker that awaits its orders.
func (p *Pool) sendToWork(w *worker) {
	if p.findWork(w) != nil {
		w.orders.Grant()
	}
}

// findWork gives a free worker the head of the queue and returns that, or lets it idle or go.
func (p *Pool) findWork(w *worker) *core.Job {
	if p.config.Kind == PerTask || p.workers.Len() > p.config.Max || p.rt.Closed() {
		p.retire(w)
		return nil
	}
	for p.queue.Len() > 0 {
		job := p.queue.Front()
		p.queue.Remove(&job.Link)
		if job.Phase == core.Queued {
			p.begin(w, job)
			return job
		}
	}
	if p.shutDown {
		p.retire(w)
		return nil
	}
	w.job = nil
	w.thread.Take(nil, p.rt.Clock().Now())
	p.idle.Push(&w.idleLink, w)
	p.startKeepAlive(w)
	return nil
}

// nextIdle follows the JDK's queues: a linked one wakes the longest idle worker,
// and a hand-off one the latest, which lets the others time out.
func (p *Pool) nextIdle() *worker {
	if p.config.Queue == 0 && p.config.Kind != Tomcat {
		return p.idle.Back()
	}
	return p.idle.Front()
}

// rouse ends a worker's idling, if any, and sends it its orders.
func (p *Pool) rouse(w *worker) {
	p.idle.Remove(&w.idleLink)
	p.stopKeepAlive(w)
	w.orders.Grant()
}

func (p *Pool) retire(w *worker) {
	p.dismiss(w)
	p.announceTermination()
}

func (p *Pool) dismiss(w *worker) {
	w.job = nil
	p.workers.Remove(&w.member)
	p.rouse(w)
}

func (p *Pool) hasSurplus() bool { return p.config.CoreTimeout || p.workers.Len() > p.config.Core }

func (p *Pool) startKeepAlive(w *worker) {
	if p.hasSurplus() {
		w.expires = watch.Known(p.rt.Clock().After(&w.keepAlive, p.config.KeepAlive))
	} else {
		p.stopKeepAlive(w)
	}
}

func (p *Pool) stopKeepAlive(w *worker) {
	if w.expires.Known {
		w.expires.Known = false
		p.rt.Clock().Stop(&w.keepAlive)
	}
}

// Ring is the end of the worker's keep-alive. No worker is "a core worker":
// whichever idles that long goes, as long as there is a surplus.
func (w *worker) Ring() {
	p := w.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if w.expires.Known && w.expires.Value <= p.rt.Clock().Now() && p.hasSurplus() {
		p.retire(w)
	}
}
