package scheduler

import (
	"context"
	"sync/atomic"
	"time"
)

// patience is how long the threads that one timer wakes may hold up the next.
const patience = 2 * time.Millisecond

// NewStepped returns a real clock that keeps the virtual clock's order of
// events, for running an experiment in real time.
//
// After a timer rings, Step gives the threads it woke up to 2 ms to wait again.
// Timers that they set meanwhile count from the instant at which the first was
// due, so lateness does not add up, and what would coincide on the virtual
// clock coincides here. Now is always the true time.
//
// One goroutine steps it, and only its own threads may park.
func NewStepped() Stepper {
	s := &stepped{wall: newWall(&census{})}
	s.instant.Store(betweenEvents)
	return s
}

const betweenEvents = -1

type stepped struct {
	*wall
	instant atomic.Int64 // when the event under way was due
}

func (s *stepped) After(t *Timer, d time.Duration) time.Duration {
	start := time.Duration(s.instant.Load())
	if start == betweenEvents {
		start = s.Now()
	}
	due := Later(start, d)
	s.At(t, due)
	return due
}

func (s *stepped) Step(ctx context.Context, limit time.Duration) Progress {
	alarm, due, progress := s.awaitAlarm(ctx, limit)
	if progress != Rang {
		return progress
	}
	c := s.census
	c.excused.Store(min(c.excused.Load(), c.running.Load()))
	s.instant.Store(int64(due))
	alarm.Ring()
	s.settle()
	s.instant.Store(betweenEvents)
	c.cameToRest.Store(false)
	return Rang
}

func (s *stepped) settle() {
	c := s.census
	s.nap.Reset(patience)
	for c.running.Load() > c.excused.Load() {
		select {
		case <-s.nudge:
		case <-s.nap.C:
			c.excused.Store(c.running.Load())
			return
		}
	}
}
