package engine

import (
	"context"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/limits"
)

// errand is what is left for the caller to do once the pool's lock is released.
type errand uint8

const (
	nothing errand = iota
	runIt
	waitForRoom
)

func (x *executor) Admit(ctx context.Context, job *core.Job) error {
	p := (*Pool)(x)
	switch next, err := p.offer(job); next {
	case runIt:
		p.runOnCaller(ctx, job)
		return nil
	case waitForRoom:
		return p.waitForRoom(ctx, job)
	default:
		return err
	}
}

func (x *executor) Offer(job *core.Job, veto error) error {
	p := (*Pool)(x)
	p.mu.Lock()
	defer p.mu.Unlock()
	job.MoveTo(p.name())
	p.ledger.Submitted++
	switch d := p.decide(); {
	case veto != nil:
	case p.rt.Closed():
		veto = clock.ErrHalted
	case d.hasRoom():
		veto = p.place(job, d)
	case d.verdict == full:
		p.noteStrain(job)
		p.ledger.Overflowed()
		fallthrough
	default:
		veto = &rejection{d}
	}
	if veto != nil {
		p.ledger.Rejected++
	}
	return veto
}

func (p *Pool) offer(job *core.Job) (errand, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.ledger.Submitted++
	switch {
	case job.Phase == core.Over: // its command timed out on the way here
		return nothing, nil
	case p.rt.Closed():
		return nothing, p.refuse(job, clock.ErrHalted)
	}
	d := p.decide()
	for d.verdict == full && p.config.WhenFull == DiscardOldest && p.queue.Len() > 0 {
		p.ledger.Overflowed()
		p.drop(p.queue.Front(), "dropped from the head of a full queue, to make room")
		d = p.decide()
	}
	if d.hasRoom() {
		return nothing, p.placeOrRefuse(job, d)
	}
	return p.overflow(job, d)
}

func (p *Pool) placeOrRefuse(job *core.Job, d decision) error {
	if err := p.place(job, d); err != nil {
		return p.refuse(job, err)
	}
	return nil
}

// place carries out a decision that has room. It fails only on the engine's own limits.
func (p *Pool) place(job *core.Job, d decision) error {
	switch d.verdict {
	case enqueue:
		if p.queue.Len() >= limits.Queued.Max {
			return p.rt.Overrun(limits.Queued)
		}
		job.Decided(watch.Queued, d.why)
		job.Phase = core.Queued
		p.queue.Push(&job.Link, job)
		p.noteStrain(job)
		return nil
	case handToIdle:
		job.Decided(watch.Admitted, d.why)
		w := p.nextIdle()
		p.begin(w, job)
		p.rouse(w)
	default:
		w, err := p.hire(p.config.Spawn, job.Tenant)
		if err != nil {
			return err
		}
		job.Decided(watch.Admitted, d.why)
		p.employ(w, job)
	}
	p.ledger.Served(&job.Call)
	return nil
}

func (p *Pool) noteStrain(job *core.Job) {
	p.ledger.Strained(&job.Call, p.rt.Clock().Now(), p.queue.Len())
}

// overflow applies the pool's policy to a job that it has no room for. As in the
// JDK, a shut-down pool applies it too, except that nothing runs or waits.
func (p *Pool) overflow(job *core.Job, d decision) (errand, error) {
	if d.verdict != closed {
		p.noteStrain(job)
		p.ledger.Overflowed()
	}
	switch policy := p.config.WhenFull; {
	case policy == Abort, d.verdict == overThreshold, policy == Block && d.verdict == closed:
		return nothing, p.refuse(job, &rejection{d})
	case policy == Block:
		job.Decided(watch.Stalled, func() string { return "waiting for room, " + d.why() })
		job.Phase, job.Room = core.Stalled, &core.Waiter{}
		p.stalled.Push(&job.Link, job)
		return waitForRoom, nil
	case policy == CallerRuns && d.verdict == full:
		job.Decided(watch.Admitted, func() string { return "run by its caller, " + d.why() })
		job.Phase = core.Running
		p.onCallers.Push(&job.Link, job)
		return runIt, nil
	default:
		p.drop(job, "dropped "+d.why())
		return nothing, nil
	}
}

func (p *Pool) refuse(job *core.Job, why error) error {
	job.Phase = core.Over
	p.ledger.Rejected++
	job.Decided(watch.Refused, why.Error)
	return why
}

// drop throws away a job that has not begun, without a word to its caller.
func (p *Pool) drop(job *core.Job, why string) {
	p.queue.Remove(&job.Link)
	if job.Phase != core.Over {
		job.Phase = core.Over
		p.ledger.Dropped++
		job.NeverRan(watch.WorkDropped, why)
		if job.Dropped != nil {
			job.Dropped(why)
		}
	}
}

// runOnCaller uses the caller's context: the task is part of the caller's own.
func (p *Pool) runOnCaller(ctx context.Context, job *core.Job) {
	thread := job.Caller.Thread()
	job.Started(thread, thread.Ref(), job.Tenant)
	_, err := perform(ctx, job, thread)

	p.mu.Lock()
	p.onCallers.Remove(&job.Link)
	job.Phase = core.Over
	p.ledger.Complete(err)
	p.mu.Unlock()
	job.Work.Deliver()
}

func (p *Pool) waitForRoom(ctx context.Context, job *core.Job) error {
	wait := core.Wait{State: watch.Waiting, Detail: "room in " + p.name(), Timeout: clock.Forever}
	if !job.Timed {
		wait.On = (*anyWorker)(p)
	}
	err := p.rt.Wait(ctx, job.Room, wait)

	p.mu.Lock()
	defer p.mu.Unlock()
	if p.stalled.Remove(&job.Link) {
		job.Phase = core.Over
		p.ledger.Cancelled++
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
			job.Refusal = p.placeOrRefuse(job, d)
		} else {
			job.Refusal = p.refuse(job, &rejection{d})
		}
		job.Room.Grant()
	}
}
