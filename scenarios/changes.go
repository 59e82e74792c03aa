package scenarios

import (
	"container/heap"
	"context"
	"fmt"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/scheduler"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
)

// A changeScheduler makes a scenario's changes when they are due. Only its journal and its apply method may be
// used by other goroutines than the one that steps the run.
type changeScheduler struct {
	run          *Run
	timer        scheduler.Timer
	pending      changeHeap
	lastSequence int
	journal      journal
	// lastStep is the number of the run's step in which the timer last rang.
	lastStep int64
}

// A scheduledChange is a change, and when it is next due.
type scheduledChange struct {
	act        func(now time.Duration)
	due, every time.Duration
	sequence   int // orders the changes of one instant
	made       bool
}

// startChangeScheduler schedules the scenario's changes, and those that an earlier run was given from outside.
func startChangeScheduler(r *Run, earlier []*spec.Change) *changeScheduler {
	s := &changeScheduler{run: r, journal: journal{changes: earlier}}
	s.timer = scheduler.Timer{Alarm: s, Rank: changeRank, Daemon: true}
	for _, c := range r.scenario.spec.Changes {
		if c.Action == spec.Say {
			continue // the captioner has it
		}
		scheduled := s.schedule(c.At, func(now time.Duration) { s.applyOrPublish(c, now) })
		scheduled.every = c.Every
		if c.Action == spec.Fire {
			r.ending.noteFire(c.At)
		}
	}
	for n, c := range earlier {
		s.schedule(c.At, func(now time.Duration) {
			if s.journal.repeat(n, c) {
				s.applyOrPublish(c, now)
			}
		})
	}
	r.ending.updateArrivalsEnd()
	return s
}

// schedule schedules act for an instant, after any other changes of that instant.
func (s *changeScheduler) schedule(due time.Duration, act func(now time.Duration)) *scheduledChange {
	s.lastSequence++
	c := &scheduledChange{act: act, due: due, sequence: s.lastSequence}
	heap.Push(&s.pending, c)
	s.run.clock.At(&s.timer, s.next())
	return c
}

// next returns when the next change is due, or Forever.
func (s *changeScheduler) next() time.Duration {
	if len(s.pending) == 0 {
		return clock.Forever
	}
	return s.pending[0].due
}

// Ring makes the next change.
func (s *changeScheduler) Ring() {
	c := heap.Pop(&s.pending).(*scheduledChange)
	c.act(c.due)
	c.made = true
	s.lastStep = s.run.steps.Load()
	c.due = scheduler.Later(c.due, c.every)
	if c.every > 0 && s.run.ending.arrivalsContinueAt(c.due) {
		heap.Push(&s.pending, c)
	}
	s.run.clock.At(&s.timer, s.next())
}

// applyOrPublish makes a change that is due. Nobody waits for the result, so a refusal is published as an
// event.
func (s *changeScheduler) applyOrPublish(c *spec.Change, now time.Duration) {
	if err := s.apply(c, now); err != nil {
		s.run.system.publishChange("no change: " + err.Error())
	}
}

// apply makes a change to the run.
func (s *changeScheduler) apply(c *spec.Change, now time.Duration) error {
	sys := s.run.system
	ending := s.run.ending
	switch c.Action {
	case spec.Set:
		defer ending.updateArrivalsEnd()
		return sys.set(c.Set, now)
	case spec.AddPool:
		return sys.add(c.Pools)
	case spec.Fire:
		if now >= ending.duration {
			return fmt.Errorf("arrivals stopped at %s", watch.Brief(ending.duration))
		}
		sys.publishChange(fmt.Sprintf("fire %d of %s", c.Count, c.Target))
		sys.loadOf[c.Target].Fire(c.Count, now)
		ending.noteFire(now)
		ending.updateArrivalsEnd()
		return nil
	case spec.Cancel:
		return sys.cancel(int64(c.Call))
	default:
		sys.publishChange(string(c.Action) + " " + c.Target)
		return s.actOn(c.Target, c.Action)
	}
}

// actOn interrupts a thread, or purges or shuts down a pool.
func (s *changeScheduler) actOn(target string, action spec.Action) error {
	e := s.run.system.Engine
	pool := e.Pool(target)
	switch {
	case action == spec.Interrupt:
		return e.Interrupt(target)
	case action == spec.Purge:
		pool.Purge()
	case pool == nil: // a borrow pool
		s.run.system.borrowPool(target).Shutdown()
	case action == spec.ShutdownNow:
		return s.onOwnThread(pool.ShutdownNow)
	default:
		return s.onOwnThread(pool.Shutdown)
	}
	return nil
}

// onOwnThread runs a shutdown on a new thread, because a shutdown may wait and an alarm must not.
func (s *changeScheduler) onOwnThread(shutdown func(context.Context) error) error {
	e := s.run.system.Engine
	return e.Go(context.Background(), "shutdown", watch.Origin{}, shutdown, func(ctx context.Context, err error) {
		if err != nil {
			e.Publish(ctx, &watch.Event{Kind: watch.Noted, Text: err.Error()})
		}
	})
}

// changeHeap is a heap of changes, with the soonest first.
type changeHeap []*scheduledChange

func (c *changeHeap) Len() int      { return len(*c) }
func (c *changeHeap) Swap(i, j int) { (*c)[i], (*c)[j] = (*c)[j], (*c)[i] }
func (c *changeHeap) Push(x any)    { *c = append(*c, x.(*scheduledChange)) }

func (c *changeHeap) Less(i, j int) bool {
	a, b := (*c)[i], (*c)[j]
	return a.due < b.due || a.due == b.due && a.sequence < b.sequence
}

func (c *changeHeap) Pop() any {
	last := (*c)[len(*c)-1]
	*c = (*c)[:len(*c)-1]
	return last
}
