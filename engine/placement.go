package engine

import (
	"context"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
)

// An followUp is what is left for the caller to do once the pool's lock is released.
type followUp struct {
	// toWake has been given the job. Waking it under the lock would hold up every other call.
	toWake                   *worker
	runOnCaller, waitForRoom bool
}

func (x *executor) Admit(ctx context.Context, job *core.Job) error {
	p := (*Pool)(x)
	next, err := p.offer(job)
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
	now := p.rt.Clock().Now()
	switch d := p.decide(); {
	case refusal != nil:
	case p.rt.Closed():
		refusal = clock.ErrHalted
	case d.hasRoom():
		var assignee *worker
		assignee, refusal = p.place(job, d, now)
		assignee.wake()
	case d.verdict == full:
		p.noteSaturation(job, now)
		p.counters.Overflowed()
		fallthrough
	default:
		refusal = &rejection{d}
	}
	if refusal != nil {
		p.counters.Rejected++
	}
	return refusal
}

func (p *Pool) offer(job *core.Job) (followUp, error) {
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
	if assignee, err = p.place(job, d, now); err != nil {
		return nil, p.refuse(job, err)
	}
	return assignee, nil
}

// place carries out a decision that has room, and returns the worker that must be sent
// its orders, if any. It fails only on the engine's own limits.
func (p *Pool) place(job *core.Job, d decision, now time.Duration) (assignee *worker, err error) {
	switch d.verdict {
	case enqueue:
		if p.queue.Len() >= limits.Queued.Max {
			return nil, p.rt.Overrun(limits.Queued)
		}
		job.Decided(watch.Queued, d.why)
		job.Phase = core.Queued
		p.queue.Push(&job.Link, job)
		p.noteSaturation(job, now)
		return nil, nil
	case handToIdle:
		assignee = p.nextIdle()
		p.stopIdling(assignee)
	default:
		if assignee, err = p.startWorker(p.config.Spawn, job.Tenant); err != nil {
			return nil, err
		}
	}
	job.Decided(watch.Admitted, d.why)
	p.counters.NoteServed(&job.Call)
	if d.verdict != handToIdle && assignee.spawn > 0 {
		assignee.job, job.Phase = job, core.Assigned
		return nil, nil
	}
	p.begin(assignee, job, now)
	return assignee, nil
}

func (p *Pool) noteSaturation(job *core.Job, now time.Duration) {
	p.counters.NoteSaturated(&job.Call, now, p.queue.Len())
}

// overflow applies the pool's policy to a job that it has no room for. A shut-down pool
// rejects the job, except that the JDK lets its policy drop the job in silence.
func (p *Pool) overflow(job *core.Job, d decision) (followUp, error) {
	if d.verdict != closed {
		p.noteSaturation(job, job.At)
		p.counters.Overflowed()
	}
	policy := p.config.WhenFull
	if d.verdict == closed && (policy == Block || !p.rt.ModelsJava()) {
		policy = Abort
	}
	switch {
	case policy == Abort, d.verdict == overThreshold:
		return followUp{}, p.refuse(job, &rejection{d})
	case policy == Block:
		job.Decided(watch.Stalled, func() string { return "waiting for room, " + d.why() })
		job.Phase, job.Room = core.Stalled, &core.Waiter{}
		p.stalled.Push(&job.Link, job)
		return followUp{waitForRoom: true}, nil
	case policy == CallerRuns && d.verdict == full:
		job.Decided(watch.Admitted, func() string { return "run by its caller, " + d.why() })
		job.Phase = core.Running
		p.onCallers.Push(&job.Link, job)
		return followUp{runOnCaller: true}, nil
	default:
		p.drop(job, &discard{d})
		return followUp{}, nil
	}
}

func (p *Pool) refuse(job *core.Job, why error) error {
	job.Phase = core.Over
	p.counters.Rejected++
	job.Decided(watch.Refused, why.Error)
	return why
}

// onCallerKey finds, in a context, the ID of the call that a pool runs on its caller.
type onCallerKey struct{ pool *Pool }

// runOnCaller uses the caller's context: the task is part of the caller's own.
func (p *Pool) runOnCaller(ctx context.Context, job *core.Job) {
	thread := job.Caller.Thread()
	job.Started(thread, thread.Ref(), job.Tenant)
	if !p.rt.ModelsJava() {
		ctx = context.WithValue(ctx, onCallerKey{p}, job.ID)
	}
	err := errGoexit // unless perform returns
	defer func() {
		p.mu.Lock()
		p.onCallers.Remove(&job.Link)
		job.Phase = core.Over
		p.counters.Complete(err)
		p.checkTermination()
		p.mu.Unlock()
		job.Work.Deliver()
	}()
	_, err = perform(ctx, job, thread)
}

func (p *Pool) waitForRoom(ctx context.Context, job *core.Job) error {
	wait := core.WaitSpec{State: watch.Waiting, Detail: "room in " + p.name(), Timeout: clock.Forever}
	if !job.Timed {
		wait.On = (*anyWorker)(p)
	}
	err := p.rt.Wait(ctx, job.Room, wait)

	p.mu.Lock()
	defer p.mu.Unlock()
	if p.stalled.Remove(&job.Link) {
		job.Phase = core.Over
		p.counters.Cancelled++
		return err
	}
	return job.Refusal
}

// admitStalled lets waiting callers in, first come, first served, as far as there
// is room. After a shutdown it turns them all away.
func (p *Pool) admitStalled() {
	for p.stalled.Len() > 0 {
		d := p.decide()
		if !d.hasRoom() && d.verdict != closed {
			return
		}
		job := p.stalled.Front()
		p.stalled.Remove(&job.Link)
		if d.hasRoom() {
			var assignee *worker
			assignee, job.Refusal = p.placeOrRefuse(job, d, p.rt.Clock().Now())
			assignee.wake()
		} else {
			job.Refusal = p.refuse(job, &rejection{d})
		}
		job.Room.Grant()
	}
}
