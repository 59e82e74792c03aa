package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/wording"
)

var errWaitsForItself = errors.New("one of its own tasks cannot wait for that")

// Shutdown closes the pool to new tasks, and waits for the running and queued ones to
// finish. Once its last worker has ended, the pool leaves the engine and its name is free.
//
// If ctx is done first, Shutdown returns that error, as http.Server's does. If an
// AwaitTermination is set and passes first, the error matches [ErrTimeout]. Either way
// the tasks carry on, and those that are running are orphans. If ShutdownNow or Close
// ends the tasks meanwhile, the error matches [ErrDropped] or [clock.ErrHalted].
func (p *Pool) Shutdown(ctx context.Context) error {
	if p == nil {
		return ErrNoPool
	}
	timeout, lostBefore := p.close(false)
	if p.rt.ModelsJava() {
		return p.awaitTermination(ctx, timeout)
	}
	if err := p.awaitTermination(ctx, cmp.Or(timeout, clock.Forever)); err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if lost := p.lost - lostBefore; lost > 0 {
		return fmt.Errorf("%s of %s %s %w or interrupted during its shutdown",
			wording.Counted(lost, "task", "tasks"), p.name(), wording.Form(lost, "was", "were"), ErrDropped)
	}
	return nil
}

// ShutdownNow closes the pool to new tasks, interrupts the running ones, and drops the
// queued ones, whose futures end with [ErrDropped]. It logs how many tasks that was. It
// waits for the workers to end only if an AwaitTermination is set.
func (p *Pool) ShutdownNow(ctx context.Context) error {
	if p == nil {
		return ErrNoPool
	}
	timeout, _ := p.close(true)
	return p.awaitTermination(ctx, timeout)
}

// close shuts the pool down. It returns its AwaitTermination, and how many tasks it has lost so far.
func (p *Pool) close(interrupt bool) (timeout time.Duration, lostSoFar int) {
	var lost core.Unfinished
	defer func() { p.rt.LogUnfinished("the pool was stopped with tasks unfinished", lost) }() // outside the lock
	p.mu.Lock()
	defer p.unlockAndTellDropped()
	p.shutDown = true
	springsDefault := p.rt.ModelsJava() && p.config.Kind == Spring && !p.config.WaitForTasks
	if interrupt || springsDefault {
		lost = p.dropUnstarted(errShutDownNow)
		for job := range p.runningJobs() {
			job.Context.Interrupt()
		}
	}
	p.admitStalled()
	for w := range p.idle.All() {
		p.retire(w)
	}
	p.checkTermination()
	return p.config.AwaitTermination, p.lost
}

// runningJobs yields the jobs that workers have begun. The pool's lock must be held.
func (p *Pool) runningJobs() iter.Seq[*core.Job] {
	return func(yield func(*core.Job) bool) {
		for w := range p.workers.All() {
			if w.job != nil && w.job.Phase == core.Running && !yield(w.job) {
				return
			}
		}
	}
}

// awaitTermination waits for the last worker to end, unless timeout is 0.
func (p *Pool) awaitTermination(ctx context.Context, timeout time.Duration) error {
	if timeout == 0 {
		return nil
	}
	err := errWaitsForItself
	if !p.runsTaskOf(ctx) {
		err = p.awaitLastWorker(ctx, timeout)
	}
	if err != nil {
		return fmt.Errorf("waiting for %s to terminate: %w", p.name(), err)
	}
	return nil
}

func (p *Pool) runsTaskOf(ctx context.Context) bool {
	task := core.TaskOf(ctx)
	onCaller, _ := ctx.Value(onCallerKey{p}).(int64)
	p.mu.Lock()
	defer p.mu.Unlock()
	for job := range p.onCallers.All() {
		if job.ID == onCaller {
			return true
		}
	}
	for job := range p.runningJobs() {
		if job.Context == task {
			return true
		}
	}
	return false
}

// awaitLastWorker leaves the running jobs as orphans if it gives up.
func (p *Pool) awaitLastWorker(ctx context.Context, timeout time.Duration) error {
	var waiter core.Waiter
	var link core.Link[*core.Waiter]
	p.mu.Lock()
	p.awaiting.Push(&link, &waiter)
	p.checkTermination()
	p.mu.Unlock()

	wait := core.WaitSpec{State: watch.Waiting, Detail: p.name() + " to terminate", Timeout: timeout}
	err := p.rt.Wait(ctx, &waiter, wait)

	p.mu.Lock()
	defer p.mu.Unlock()
	p.awaiting.Remove(&link)
	if err != nil {
		for job := range p.runningJobs() {
			p.markAbandoned(job)
		}
	}
	return err
}

// checkTermination removes a shut-down pool that has no task left from the engine, and
// wakes whoever waits for that.
func (p *Pool) checkTermination() {
	if !p.shutDown || p.threadsInUse() > 0 {
		return
	}
	if p.rt.RemoveTerminated(p.name(), (*executor)(p)) && p.onRemoved != nil {
		p.onRemoved()
	}
	for waiter := range p.awaiting.All() {
		waiter.Grant()
	}
}

// threadsInUse counts the workers, and the callers that run a task, which the JDK leaves out.
func (p *Pool) threadsInUse() int {
	if p.rt.ModelsJava() {
		return p.workers.Len()
	}
	return p.workers.Len() + p.onCallers.Len()
}
