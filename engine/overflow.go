package engine

import (
	"context"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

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
		job.Phase = core.Stalled
		job.Room = &core.Waiter{}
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

// runOnCaller runs a job under CallerRuns. The task gets the caller's context, because it is part of the caller's own
// work.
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

// waitForRoom blocks the caller of a stalled job until admitStalled has placed or refused that job.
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

// admitStalled places the jobs of waiting callers, first come, first served, as far as there is room. After a shutdown
// it refuses them all.
func (p *Pool) admitStalled() {
	for p.stalled.Len() > 0 {
		d := p.decide()
		if !d.hasRoom() && d.verdict != closed {
			return
		}
		job := p.stalled.Front()
		p.stalled.Remove(&job.Link)
		switch overdue := p.rt.CheckDeadline(job.Context); {
		case overdue != nil: // the same deadline may have made the room
			job.Phase = core.Over
			job.Refusal = overdue
			p.counters.Cancelled++
		case d.hasRoom():
			var assignee *worker
			assignee, job.Refusal = p.placeOrRefuse(job, d, p.rt.Clock().Now())
			assignee.wake()
		default:
			job.Refusal = p.refuse(job, &rejection{d})
		}
		job.Room.Grant()
	}
}
