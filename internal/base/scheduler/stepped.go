package scheduler

import (
	"context"
	"sync/atomic"
	"time"
)

// settleTimeout is how long the threads that one timer wakes may hold up the next timer.
const settleTimeout = 2 * time.Millisecond

// NewStepped returns a real clock that keeps the virtual clock's order of events, for running a scenario in real time.
//
// After a timer rings, Step gives the threads that it woke up to 2 ms to wait again. Timers set by those threads count
// from the ringing timer's due time, so lateness does not add up, and events that coincide on the virtual clock
// coincide here too. Now is always the true time.
//
// One goroutine steps the clock, and only the clock's own threads may park.
func NewStepped() Stepper {
	s := &stepped{realClock: newRealClock(&threadCounts{})}
	s.instant.Store(betweenEvents)
	return s
}

const betweenEvents = -1

type stepped struct {
	*realClock
	instant atomic.Int64 // when the event under way was due
}

func (s *stepped) Instant() time.Duration {
	if due := time.Duration(s.instant.Load()); due != betweenEvents {
		return due
	}
	return s.Now()
}

func (s *stepped) After(t *Timer, d time.Duration) time.Duration {
	due := Later(s.Instant(), d)
	s.At(t, due)
	return due
}

func (s *stepped) Step(ctx context.Context, limit time.Duration) Progress {
	alarm, due, progress := s.awaitAlarm(ctx, limit)
	if progress != Rang {
		return progress
	}
	c := s.threadCounts
	c.overdue.Store(min(c.overdue.Load(), c.running.Load()))
	s.instant.Store(int64(due))
	alarm.Ring()
	s.settle()
	s.instant.Store(betweenEvents)
	c.allParked.Store(false)
	return Rang
}

// settle waits until the threads that the last timer woke have parked again.
func (s *stepped) settle() {
	c := s.threadCounts
	s.sleepTimer.Reset(settleTimeout)
	for c.running.Load() > c.overdue.Load() {
		select {
		case <-s.changed:
		case <-s.sleepTimer.C:
			c.overdue.Store(c.running.Load())
			return
		}
	}
}
