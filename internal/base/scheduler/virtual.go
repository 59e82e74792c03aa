package scheduler

import (
	"context"
	"iter"
	"slices"
	"time"
)

// NewVirtual returns the scheduler behind engine/clock.NewVirtual, which has the contract.
func NewVirtual() Stepper { return &virtual{} }

type virtual struct {
	now         time.Duration
	timerQueue  timerQueue
	ready       []*coroutine // can run now, in the order woken
	spare       []*coroutine // have no body to run; reusing a coroutine also reuses its stack
	all         []*coroutine
	doneWatches []*doneWatch
	current     *coroutine
	ringing     bool
	halted      bool
}

type coroutine struct {
	parkedThread
	body   func()
	resume func() (struct{}, bool)
	stop   func()
	yield  func(struct{}) bool
}

func (v *virtual) sealed() {}

func (v *virtual) Now() time.Duration { return v.now }

func (v *virtual) Instant() time.Duration { return v.now }

func (v *virtual) Go(_, _ string, body func()) {
	if len(v.spare) == 0 {
		v.spare = append(v.spare, v.newCoroutine())
	}
	last := len(v.spare) - 1
	c := v.spare[last]
	v.spare = v.spare[:last]
	c.body = body
	c.wake()
}

func (v *virtual) newCoroutine() *coroutine {
	c := &coroutine{}
	c.wake = func() { v.ready = append(v.ready, c) }
	c.resume, c.stop = iter.Pull(func(yield func(struct{}) bool) {
		c.yield = yield
		for {
			c.body()
			c.body = nil
			v.spare = append(v.spare, c)
			if !yield(struct{}{}) {
				return
			}
		}
	})
	v.all = append(v.all, c)
	return c
}

func (v *virtual) After(t *Timer, d time.Duration) time.Duration {
	due := Later(v.now, max(d, 0))
	v.timerQueue.set(t, due)
	return due
}

func (v *virtual) At(t *Timer, instant time.Duration) { v.timerQueue.set(t, max(instant, v.now)) }

func (v *virtual) Stop(t *Timer) { v.timerQueue.remove(t) }

// A doneWatch is a timer that is set once a context is done.
type doneWatch struct {
	Timer
	ctx     context.Context
	stopped bool
}

func (v *virtual) AfterDone(ctx context.Context, alarm Alarm) (stop func()) {
	if ctx.Done() == nil {
		return func() {}
	}
	watch := &doneWatch{Timer: Timer{Alarm: alarm}, ctx: ctx}
	v.doneWatches = append(v.doneWatches, watch)
	return func() {
		watch.stopped = true
		v.Stop(&watch.Timer)
	}
}

func (v *virtual) checkDoneWatches() {
	v.doneWatches = slices.DeleteFunc(v.doneWatches, func(watch *doneWatch) bool {
		due := !watch.stopped && watch.ctx.Err() != nil
		if due {
			v.At(&watch.Timer, v.now)
		}
		return due || watch.stopped
	})
}

func (v *virtual) Park(ctx context.Context, p *Parker) error {
	switch {
	case v.halted:
		return ErrHalted
	case v.ringing:
		panic("clock: an alarm must not park")
	case v.current == nil:
		return v.stepUntilUnparked(ctx, p)
	}
	c := v.current
	defer p.leave(&c.parkedThread)
	if p.enter(&c.parkedThread) && !c.yield(struct{}{}) {
		return ErrHalted
	}
	return nil
}

func (v *virtual) stepUntilUnparked(ctx context.Context, p *Parker) error {
	defer p.state.Store(nil)
	v.runReady()
	for p.state.Load() == nil && ctx.Err() == nil {
		if v.Step(ctx, Forever) == Idle {
			return ErrStuck
		}
	}
	return nil
}

func (v *virtual) ParkIn(_ context.Context, _ *Parker, block, _ func()) { block() }

func (v *virtual) Step(_ context.Context, limit time.Duration) Progress {
	v.runReady()
	if len(v.doneWatches) > 0 {
		v.checkDoneWatches()
	}
	due := v.timerQueue.nextDue()
	if v.halted || v.timerQueue.nonDaemons == 0 && due > v.now {
		return Idle
	}
	if due > limit {
		v.now = max(v.now, limit)
		return Paused
	}
	v.now = due
	v.ringing = true
	v.timerQueue.pop().Ring()
	v.ringing = false
	v.runReady()
	return Rang
}

func (v *virtual) runReady() {
	// Not a range loop: the threads that run add to the list.
	for next := 0; next < len(v.ready); next++ {
		v.current = v.ready[next]
		v.current.resume()
	}
	v.current = nil
	v.ready = v.ready[:0]
}

func (v *virtual) Halt() {
	v.halted = true
	v.runReady() // a body that has not begun still has to run to its end
	for _, c := range v.all {
		c.stop()
	}
	v.all = nil
	v.spare = nil
	v.ready = nil
}
