package engine

import (
	"time"

	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/internal/base/scheduler"
)

// startWorker adds a worker that has no job yet. The tenant is the one that it inherits.
func (p *Pool) startWorker(spawn time.Duration, tenant string) (*worker, error) {
	w := &worker{pool: p, spawn: spawn, inherited: tenant}
	w.keepAlive = scheduler.Timer{Alarm: w, Daemon: true}
	name := p.lastNumber.Next().Name(p.config.NamePattern(p.name()))
	if err := p.rt.Start(&w.thread, p.name(), name, w.run); err != nil {
		return nil, err
	}
	p.lastNumber = p.lastNumber.Next()
	p.workers.Push(&w.member, w)
	p.counters.PeakSize = max(p.counters.PeakSize, p.workers.Len())
	return w, nil
}

// addWorker starts a worker that serves the queue.
func (p *Pool) addWorker(spawn time.Duration, tenant string) error {
	w, err := p.startWorker(spawn, tenant)
	if err == nil && spawn == 0 {
		p.dispatch(w)
	}
	return err
}

// begin makes a job the worker's running job. The worker has yet to be woken.
func (p *Pool) begin(w *worker, job *core.Job, now time.Duration) {
	now = max(now, job.At) // now may have been read before the lock was taken, and so before the job was made
	w.job = job
	w.began = now
	w.queued = 0
	if job.Phase == core.Queued {
		w.queued = now - job.At
	}
	job.Phase = core.Running
	job.Worker = &w.thread
	p.bindTenant(w, job)
	w.thread.Take(job.Context, now)
	job.Started(&w.thread, w.thread.Ref(), job.Context.Tenant)
	if job.Abandoned {
		job.AbandonedAt = now
		p.markOrphan(job)
	}
}

// release ends a worker's job, and returns the worker's next job if the queue has one.
func (p *Pool) release(w *worker, err error, panicked bool) (next *core.Job) {
	now := p.rt.Clock().Now()
	p.mu.Lock()
	defer p.mu.Unlock()
	job := w.job
	job.Phase = core.Over
	job.Expiry.Stop(p.rt.Clock())
	p.counters.Complete(err)
	p.counters.Times.Add(job.Context.Origin().Load, w.queued, max(now-w.began, 0), now)
	if job.Orphaned {
		p.counters.EndOrphan(max(now, job.AbandonedAt))
	}
	if job.Freed != nil {
		job.Freed()
	}
	if panicked {
		p.replace(w)
	} else {
		next = p.takeNextJob(w, now)
	}
	p.admitStalled()
	return next
}

// replace removes a worker whose task panicked, and starts another if the pool still needs it.
func (p *Pool) replace(w *worker) {
	p.removeWorker(w)
	c := p.config
	if c.Kind != PerTask && p.workers.Len() < c.Max && (!p.shutDown || p.queue.Len() > 0) {
		_ = p.addWorker(c.Spawn, w.inherited) // it fails only on a limit, which the engine records, or on Close
	}
	p.checkTermination()
}

// dispatch is takeNextJob for a worker that is parked.
func (p *Pool) dispatch(w *worker) {
	if p.takeNextJob(w, p.rt.Clock().Now()) != nil {
		w.wake()
	}
}

// takeNextJob begins the head of the queue on a free worker, and returns that job. With no job to begin, the worker
// idles or is retired.
func (p *Pool) takeNextJob(w *worker, now time.Duration) *core.Job {
	if p.config.Kind == PerTask || p.workers.Len() > p.config.Max || p.rt.Closed() {
		p.retire(w)
		return nil
	}
	for p.queue.Len() > 0 {
		job := p.queue.Front()
		p.queue.Remove(&job.Link)
		if job.Phase == core.Queued {
			p.begin(w, job, now)
			return job
		}
	}
	if p.shutDown {
		p.retire(w)
		return nil
	}
	w.job = nil
	w.thread.Take(nil, now)
	p.idle.Push(&w.idleLink, w)
	p.startKeepAlive(w)
	return nil
}

// nextIdle returns the idle worker that gets the next job, as the JDK's queues choose it. A linked queue wakes the
// worker that has been idle longest. A hand-off wakes the latest, which lets the others time out.
func (p *Pool) nextIdle() *worker {
	if p.config.Queue == 0 && p.config.Kind != Tomcat {
		return p.idle.Back()
	}
	return p.idle.Front()
}

func (p *Pool) stopIdling(w *worker) {
	p.idle.Remove(&w.idleLink)
	p.stopKeepAlive(w)
}

func (p *Pool) retire(w *worker) {
	p.removeWorker(w)
	p.checkTermination()
}

func (p *Pool) removeWorker(w *worker) {
	w.job = nil
	p.workers.Remove(&w.member)
	p.stopIdling(w)
	w.wake()
}
