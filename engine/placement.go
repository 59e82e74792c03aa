package engine

import (
	"context"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
)

// A followUp is what a submitter has left to do once the pool's lock is released.
type followUp struct {
	// toWake is the worker that was given the job. Waking a worker under the lock would hold up every other call.
	toWake                   *worker
	runOnCaller, waitForRoom bool
}

func (x *executor) Admit(ctx context.Context, job *core.Job) error {
	p := (*Pool)(x)
	next, err := p.decideAndPlace(job)
	switch {
	case next.runOnCaller:
		p.runOnCaller(ctx, job)
	case next.waitForRoom:
		return p.waitForRoom(ctx, job)
	default:
		next.toWake.wake()
	}
	return err
}

func (x *executor) Offer(job *core.Job, refusal error) error {
	p := (*Pool)(x)
	p.mu.Lock()
	defer p.mu.Unlock()
	job.MoveTo(p.name())
	p.counters.Submitted++
	if refusal == nil {
		refusal = p.placeWithoutPolicy(job)
	}
	if refusal != nil {
		p.counters.Rejected++
	}
	return refusal
}

// placeWithoutPolicy places a job if there is room, and otherwise returns the refusal. It ignores WhenFull.
func (p *Pool) placeWithoutPolicy(job *core.Job) error {
	if p.rt.Closed() {
		return clock.ErrHalted
	}
	now := p.rt.Clock().Now()
	d := p.decide()
	if d.hasRoom() {
		assignee, err := p.place(job, d, now)
		assignee.wake()
		return err
	}
	if d.verdict == full {
		p.noteSaturation(job, now)
		p.counters.Overflowed()
	}
	return &rejection{d}
}

// decideAndPlace is the part of Admit that runs under the pool's lock.
func (p *Pool) decideAndPlace(job *core.Job) (followUp, error) {
	p.mu.Lock()
	defer p.unlockAndTellDropped()
	p.counters.Submitted++
	switch {
	case job.Phase == core.Over: // its command timed out on the way here
		return followUp{}, nil
	case p.rt.Closed():
		return followUp{}, p.refuse(job, clock.ErrHalted)
	}
	d := p.decide()
	for d.verdict == full && p.config.WhenFull == DiscardOldest && p.queue.Len() > 0 {
		p.counters.Overflowed()
		p.drop(p.queue.Front(), errEvicted)
		d = p.decide()
	}
	if d.hasRoom() {
		assignee, err := p.placeOrRefuse(job, d, job.At)
		return followUp{toWake: assignee}, err
	}
	return p.overflow(job, d)
}

func (p *Pool) placeOrRefuse(job *core.Job, d decision, now time.Duration) (assignee *worker, err error) {
	assignee, err = p.place(job, d, now)
	if err != nil {
		return nil, p.refuse(job, err)
	}
	return assignee, nil
}

// place carries out a decision that has room, and returns the worker that must be woken, if any. It fails only on the
// engine's own limits.
func (p *Pool) place(job *core.Job, d decision, now time.Duration) (assignee *worker, err error) {
	switch d.verdict {
	case enqueue:
		if p.queue.Len() >= limits.Queued.Max {
			return nil, p.rt.Overrun(limits.Queued)
		}
		job.Decided(watch.Queued, d.why)
		job.Phase = core.Queued
		p.queue.Push(&job.Link, job)
		p.watchDeadline(job)
		p.noteSaturation(job, now)
		return nil, nil
	case handToIdle:
		assignee = p.nextIdle()
		p.stopIdling(assignee)
	default:
		assignee, err = p.startWorker(p.config.Spawn, job.Tenant)
		if err != nil {
			return nil, err
		}
	}
	job.Decided(watch.Admitted, d.why)
	p.counters.NoteServed(&job.Call)
	p.watchDeadline(job)
	if d.verdict != handToIdle && assignee.spawn > 0 {
		assignee.job = job
		job.Phase = core.Assigned
		return nil, nil
	}
	p.begin(assignee, job, now)
	return assignee, nil
}

func (p *Pool) noteSaturation(job *core.Job, now time.Duration) {
	p.counters.NoteSaturated(&job.Call, now, p.queue.Len())
	if p.counters.CensusIsDue() {
		p.counters.TakeCensus(p.busyThreads)
	}
}

func (p *Pool) busyThreads(yield func(*core.Thread) bool) {
	for w := range p.workers.All() {
		if w.job != nil && !yield(&w.thread) {
			return
		}
	}
}
