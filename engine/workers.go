package engine

import (
	"time"

	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/internal/base/scheduler"
)

// startWorker adds a worker that has no orders yet.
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

func (p *Pool) begin(w *worker, job *core.Job, now time.Duration) {
	now = max(now, job.At) // the clock is read before the lock is taken, where it can be
	w.job, job.Phase, job.Worker = job, core.Running, &w.thread
	p.bindTenant(w, job)
	w.thread.Take(job.Context, now)
	job.Started(&w.thread, w.thread.Ref(), job.Context.Tenant)
	if job.Abandoned {
		job.AbandonedAt = now
		p.markOrphan(job)
	}
}

// release ends a worker's job, and returns its next one, if that is there already.
func (p *Pool) release(w *worker, err error, panicked bool) (next *core.Job) {
	now := p.rt.Clock().Now()
	p.mu.Lock()
	defer p.mu.Unlock()
	job := w.job
	job.Phase = core.Over
	p.counters.Complete(err)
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

func (p *Pool) replace(w *worker) {
	p.removeWorker(w)
	c := p.config
	if c.Kind != PerTask && p.workers.Len() < c.Max && (!p.shutDown || p.queue.Len() > 0) {
		_ = p.addWorker(c.Spawn, w.inherited) // it fails only on a limit, which the engine records, or on Close
	}
	p.checkTermination()
}

// dispatch is findWork for a worker that awaits its orders.
func (p *Pool) dispatch(w *worker) {
	if p.takeNextJob(w, p.rt.Clock().Now()) != nil {
		w.wake()
	}
}

// takeNextJob gives a free worker the head of the queue and returns that, or lets it idle or go.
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

// nextIdle follows the JDK's queues: a linked one wakes the longest idle worker,
// and a hand-off one the latest, which lets the others time out.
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
