// Package scheduler gives the engine its time, its timers and its threads.
//
// The engine is ordinary blocking code written against [Scheduler]. On a real clock a thread is a goroutine and a
// second takes a second. On the virtual clock a thread is a coroutine, one runs at a time, and time jumps from timer
// to timer, so that a run is fast and repeats exactly.
//
// The engine and the scenarios call it. A library user sees a Scheduler only as an engine/clock.Clock.
package scheduler

import (
	"context"
	"errors"
	"math"
	"time"
)

// Forever is the duration of a wait that has no limit.
const Forever time.Duration = math.MaxInt64

var (
	// ErrHalted ends every wait on a clock that has been halted.
	ErrHalted = errors.New("clock halted")
	// ErrStuck ends a wait, made from outside the virtual clock's threads,
	// that no event is left to end.
	ErrStuck = errors.New("nothing can move any more")
)

// A Clock is the part of a Scheduler that a library user sees. Only a Scheduler implements it.
type Clock interface {
	// Now returns the current instant, which is the time since the clock was made.
	Now() time.Duration

	sealed()
}

// Of returns the scheduler that a clock belongs to.
func Of(c Clock) Scheduler { return c.(Scheduler) }

// IsReal reports whether a second of the clock takes a second.
func IsReal(c Clock) bool {
	_, isVirtual := c.(*virtual)
	return !isVirtual
}

// A Scheduler tells the time, runs threads and rings timers.
type Scheduler interface {
	Clock

	// Go starts a thread. On a real clock its goroutine carries the pprof
	// labels "pool" and "worker". It must not be called after Halt.
	Go(pool, name string, body func())

	// Instant returns the instant from which After counts. That is Now, except that a stepped clock gives the time at
	// which the event under way was due.
	Instant() time.Duration

	// After sets t to ring once d has passed, and returns that instant.
	// A timer that is already set is moved. Forever stops it.
	After(t *Timer, d time.Duration) time.Duration
	// At is After for an instant.
	At(t *Timer, instant time.Duration)
	// Stop unsets t. On a real clock its alarm may already be on its way.
	Stop(t *Timer)
	// AfterDone rings alarm once ctx is done, unless stop is called first. The
	// virtual clock notices at its next step.
	AfterDone(ctx context.Context, alarm Alarm) (stop func())

	// Park suspends the calling thread until p is unparked or, on a real
	// clock, ctx is done. It may also return early, so call it in a loop.
	Park(ctx context.Context, p *Parker) error
	// ParkIn calls block, which waits for something the clock cannot see, such
	// as a socket. The thread counts as parked until block returns or p is
	// unparked. If ctx is done first, a real clock calls abort.
	ParkIn(ctx context.Context, p *Parker, block, abort func())

	// Halt ends every wait with ErrHalted, and returns when every thread has
	// ended. It must not be called from one of them.
	Halt()
}

// A Stepper is a clock whose timers ring only when its owner steps it. The
// threads that one timer wakes run until they wait before the next one rings.
type Stepper interface {
	Scheduler

	// Step rings the next timer, unless it is due after limit.
	Step(ctx context.Context, limit time.Duration) Progress
}

// Progress is what one Step did.
type Progress int

const (
	// Rang means that a timer rang or, on a real clock, that threads which had
	// run on by themselves have come to rest.
	Rang Progress = iota
	// Paused means that the limit was reached, or the context was done.
	Paused
	// Idle means that no thread can run and only daemon timers remain.
	Idle
)

// Later returns the instant d after start, or Forever if that overflows.
func Later(start, d time.Duration) time.Duration {
	if d > Forever-start {
		return Forever
	}
	return start + d
}
