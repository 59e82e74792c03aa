package borrow

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

const errShutDown = core.Rejection("rejected because the pool is shut down")

var errPanicked = errors.New("panicked")

// A loan is one call, from asking for a slot to giving it back.
type loan struct {
	core.Call
	link   core.Link[*loan]
	served core.Waiter
	// ctx is the borrower's, for its deadline.
	ctx context.Context

	// The pool's lock guards these fields until the pool has set slot or refusal.
	slot    *slot
	spawn   time.Duration
	refusal error

	// The pool's lock guards these fields. holding is true from the lending of the slot to its release.
	holding  bool
	orphaned watch.Maybe[time.Duration]
	pool     *Pool
}

// Orphan implements core.Holding.
func (l *loan) Orphan() {
	l.pool.mu.Lock()
	defer l.pool.mu.Unlock()
	l.markOrphaned()
}

// markOrphaned counts the loan's slot as orphaned from now on. The pool's lock must be held.
func (l *loan) markOrphaned() {
	if l.holding && !l.orphaned.Known {
		l.orphaned = watch.Known(l.pool.rt.Clock().Now())
		l.pool.counters.BeginOrphan(l.orphaned.Value)
	}
}

// Do holds a slot while task runs on the calling thread, and returns the task's
// error. A ctx that is done is refused, and ends the wait for a slot. So does MaxWait,
// with an error that matches engine.ErrRejected. A panic passes through, and frees the slot.
func (p *Pool) Do(ctx context.Context, task engine.Task) error { return p.borrow(ctx, task, false) }

// Leak is Do that never gives the slot back, to show what that bug does.
func (p *Pool) Leak(ctx context.Context, task engine.Task) error { return p.borrow(ctx, task, true) }

func (p *Pool) borrow(ctx context.Context, task engine.Task, leak bool) error {
	if err := p.rt.CheckCaller(ctx); err != nil {
		return err
	}
	l := &loan{pool: p, ctx: ctx}
	l.Begin(ctx, p.rt, watch.BorrowStep, p.name, p.name)
	if err := p.acquire(ctx, l); err != nil {
		l.Returned(core.Refusal(err), err)
		return err
	}
	err := errPanicked // unless use returns
	defer func() {
		l.Ended(ctx, l.slot.ref, err)
		p.release(l.slot, err, leak)
		l.Returned(core.Result(err), err)
	}()
	err = p.use(ctx, l, task)
	return err
}

func (p *Pool) use(ctx context.Context, l *loan, task engine.Task) error {
	if err := p.rt.Pause(context.WithoutCancel(ctx), l.spawn, watch.Running, "making a slot"); err != nil {
		return err
	}
	l.Started(l.Caller.Thread(), l.slot.ref, l.Tenant)
	return task(ctx)
}

func (p *Pool) acquire(ctx context.Context, l *loan) error {
	maxWait, queued := p.tryAcquire(l)
	if !queued {
		return l.refusal
	}
	wait := core.WaitSpec{State: watch.Waiting, Detail: p.name, Timeout: maxWait, On: (*part)(p)}
	err := p.rt.Wait(ctx, &l.served, wait)

	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case l.slot != nil || l.refusal != nil: // the pool decided, even if the wait ended at the same moment
	case errors.Is(err, engine.ErrTimeout):
		p.counters.Overflowed()
		why := fmt.Sprintf("rejected after %s: pool exhausted, %s", watch.Brief(maxWait), p.inUse())
		p.reject(l, core.Rejection(why))
	default:
		p.cancel(l, err)
	}
	return l.refusal
}

// tryAcquire lends a slot or rejects the loan at once, or else queues the loan and returns how long it may wait.
func (p *Pool) tryAcquire(l *loan) (maxWait time.Duration, queued bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.counters.Submitted++
	switch {
	case p.shutDown:
		p.reject(l, errShutDown)
	case p.hasRoom():
		p.lend(l)
		p.counters.NoteServed(&l.Call)
	case p.config.MaxWait == 0:
		p.noteSaturation(l)
		p.counters.Overflowed()
		p.reject(l, core.Rejection("rejected: pool exhausted, "+p.inUse()))
	case p.waiting.Len() >= p.config.MaxWaiters:
		p.noteSaturation(l)
		p.counters.Overflowed()
		why := fmt.Sprintf("rejected: pool exhausted, %s and %d waiting", p.inUse(), p.waiting.Len())
		p.reject(l, core.Rejection(why))
	default:
		l.Decided(watch.Stalled, func() string {
			return fmt.Sprintf("waiting for %s at place %d, %s", p.name, p.waiting.Len()+1, p.inUse())
		})
		p.waiting.Push(&l.link, l)
		p.noteSaturation(l)
		return p.config.MaxWait, true
	}
	return 0, false
}

func (p *Pool) noteSaturation(l *loan) {
	p.counters.NoteSaturated(&l.Call, l.At, p.waiting.Len())
	if p.counters.CensusIsDue() {
		p.counters.TakeCensus(p.holders)
	}
}

// holders yields the threads that hold a slot.
func (p *Pool) holders(yield func(*core.Thread) bool) {
	for s := range p.slots.All() {
		if s.loan == nil || s.leaked {
			continue
		}
		if thread := s.loan.Caller.Thread(); thread != nil && !yield(thread) {
			return
		}
	}
}

func (p *Pool) inUse() string {
	if p.slots.Len() == 1 {
		return "with the only slot in use"
	}
	return fmt.Sprintf("with all %d slots in use", p.slots.Len())
}

func (p *Pool) lend(l *loan) {
	if p.free.Len() > 0 {
		l.slot = p.free.Back()
		p.free.Remove(&l.slot.freeLink)
		l.Decided(watch.Admitted, func() string { return "lent the slot that was returned last" })
	} else {
		l.slot = p.newSlot()
		l.spawn = p.config.Spawn
		l.Decided(watch.Admitted, func() string {
			return fmt.Sprintf("made slot %d, because none was free", p.slots.Len())
		})
	}
	l.slot.loan = l
	l.slot.since = p.rt.Clock().Now()
	l.holding = true
	if holderIsOrphan := l.Caller.Hold(l); holderIsOrphan {
		l.markOrphaned()
	}
	l.served.Grant()
}

func (p *Pool) reject(l *loan, why core.Rejection) {
	p.counters.Rejected++
	l.Decided(watch.Refused, why.Error)
	p.endWait(l, why)
}

func (p *Pool) cancel(l *loan, why error) {
	p.counters.Cancelled++
	p.endWait(l, why)
}

func (p *Pool) endWait(l *loan, why error) {
	p.waiting.Remove(&l.link)
	l.refusal = why
	l.served.Grant()
}

func (p *Pool) release(s *slot, err error, leak bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.counters.Complete(err)
	s.since = p.rt.Clock().Now()
	s.leaked = leak
	l := s.loan
	l.holding = false
	l.Caller.Release(l)
	if l.orphaned.Known {
		p.counters.EndOrphan(s.since)
		l.orphaned = watch.Maybe[time.Duration]{}
	}
	if !leak {
		s.loan = nil
		p.free.Push(&s.freeLink, s)
		p.rebalance()
	}
}
