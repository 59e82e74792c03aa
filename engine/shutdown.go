package engine

import (
	"context"
	"fmt"
	"time"

	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// Shutdown closes the pool to new tasks, and lets running and queued ones
// finish. A Spring pool without WaitForTasks does ShutdownNow instead.
//
// It then waits up to AwaitTermination for the workers to end. If they have not,
// the error matches [ErrTimeout], and they carry on as orphans.
func (p *Pool) Shutdown(ctx context.Context) error {
	return p.awaitTermination(ctx, p.close(false))
}

// ShutdownNow is Shutdown that also interrupts running tasks and drops queued
// ones, whose futures never complete.
func (p *Pool) ShutdownNow(ctx context.Context) error {
	return p.awaitTermination(ctx, p.close(true))
}

// close returns how long the shutdown is to wait.
func (p *Pool) close(now bool) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.shutDown = true
	if now || p.config.Kind == Spring && !p.config.WaitForTasks {
		p.stopWork()
	}
	p.admitStalled()
	for w := range p.idle.All() {
		p.retire(w)
	}
	return p.config.AwaitTermination
}

func (p *Pool) stopWork() {
	const why = "dropped by the pool's shutdown"
	for job := range p.queue.All() {
		p.drop(job, why)
	}
	for w := range p.workers.All() {
		switch {
		case w.job == nil:
		case w.job.Phase == core.Running:
			w.job.Scope.Interrupt()
		default:
			p.drop(w.job, why)
		}
	}
}

func (p *Pool) awaitTermination(ctx context.Context, patience time.Duration) error {
	if patience == 0 {
		return nil
	}
	var waiter core.Waiter
	var link core.Link[*core.Waiter]
	p.mu.Lock()
	p.awaiting.Push(&link, &waiter)
	p.announceTermination()
	p.mu.Unlock()

	err := p.rt.Wait(ctx, &waiter, core.Wait{State: watch.Waiting, Detail: p.name() + " to terminate", Timeout: patience})

	p.mu.Lock()
	defer p.mu.Unlock()
	p.awaiting.Remove(&link)
	if err == nil {
		return nil
	}
	for w := range p.workers.All() {
		if w.job != nil && w.job.Phase == core.Running {
			p.leave(w.job)
		}
	}
	return fmt.Errorf("waiting for %s to terminate: %w", p.name(), err)
}

func (p *Pool) announceTermination() {
	if p.shutDown && p.workers.Len() == 0 {
		for waiter := range p.awaiting.All() {
			waiter.Grant()
		}
	}
}
