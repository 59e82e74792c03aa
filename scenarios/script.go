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

// A script makes a scenario's changes when they are due. Only its journal and make
// may be used by other goroutines than the one that steps the run.
type script struct {
	run     *Run
	timer   scheduler.Timer
	cues    cues
	placed  int
	journal journal
	// lastStep is the one of the run in which it last rang.
	lastStep int64
}

// A cue is the next time that a change is made.
type cue struct {
	act        func(now time.Duration)
	due, every time.Duration
	place      int // orders the changes of one instant
	made       bool
}

// startScript also has the changes that an earlier run was given from outside.
func startScript(r *Run, earlier []*spec.Change) *script {
	s := &script{run: r, journal: journal{changes: earlier}}
	s.timer = scheduler.Timer{Alarm: s, Rank: changeRank, Daemon: true}
	for _, c := range r.scenario.spec.Changes {
		s.interject(c.At, func(now time.Duration) { s.follow(c, now) }).every = c.Every
		if c.Action == spec.Fire {
			r.ending.noteFire(c.At)
		}
	}
	for n, c := range earlier {
		s.interject(c.At, func(now time.Duration) {
			if s.journal.repeat(n, c) {
				s.follow(c, now)
			}
		})
	}
	r.ending.reconsider()
	return s
}

// interject adds a cue, after any others of its instant.
func (s *script) interject(due time.Duration, act func(now time.Duration)) *cue {
	s.placed++
	c := &cue{act: act, due: due, place: s.placed}
	heap.Push(&s.cues, c)
	s.run.clock.At(&s.timer, s.next())
	return c
}

// next returns when the next change is due, or Forever.
func (s *script) next() time.Duration {
	if len(s.cues) == 0 {
		return clock.Forever
	}
	return s.cues[0].due
}

// Ring makes the next change.
func (s *script) Ring() {
	c := heap.Pop(&s.cues).(*cue)
	c.act(c.due)
	c.made, s.lastStep = true, s.run.steps
	if c.due = scheduler.Later(c.due, c.every); c.every > 0 && s.run.ending.arrivalsLast(c.due) {
		heap.Push(&s.cues, c)
	}
	s.run.clock.At(&s.timer, s.next())
}

func (s *script) follow(c *spec.Change, now time.Duration) {
	if err := s.make(c, now); err != nil {
		s.run.world.announce("no change: " + err.Error())
	}
}

func (s *script) make(c *spec.Change, now time.Duration) error {
	w, ending := s.run.world, s.run.ending
	switch c.Action {
	case spec.Set:
		defer ending.reconsider()
		return w.set(c.Set, now)
	case spec.AddPool:
		return w.add(c.Pools)
	case spec.Fire:
		if now >= ending.duration {
			return fmt.Errorf("arrivals stopped at %s", watch.Brief(ending.duration))
		}
		w.announce(fmt.Sprintf("fire %d of %s", c.Count, c.Target))
		w.loadOf[c.Target].Fire(c.Count, now)
		ending.noteFire(now)
		ending.reconsider()
		return nil
	case spec.Cancel:
		return w.cancel(int64(c.Call))
	default:
		w.announce(string(c.Action) + " " + c.Target)
		return s.actOn(c.Target, c.Action)
	}
}

func (s *script) actOn(target string, action spec.Action) error {
	e := s.run.world.Engine
	switch pool := e.Pool(target); {
	case action == spec.Interrupt:
		return e.Interrupt(target)
	case action == spec.Purge:
		pool.Purge()
	case pool == nil:
		s.run.world.lender(target).Shutdown()
	case action == spec.ShutdownNow:
		return s.onOwnThread(pool.ShutdownNow)
	default:
		return s.onOwnThread(pool.Shutdown)
	}
	return nil
}

// onOwnThread is for a shutdown, which may wait, as an alarm must not.
func (s *script) onOwnThread(shutdown func(context.Context) error) error {
	e := s.run.world.Engine
	return e.Go(context.Background(), "shutdown", watch.Origin{}, shutdown, func(ctx context.Context, err error) {
		if err != nil {
			e.Publish(ctx, &watch.Event{Kind: watch.Noted, Text: err.Error()})
		}
	})
}

// cues is a heap, soonest first.
type cues []*cue

func (c *cues) Len() int      { return len(*c) }
func (c *cues) Swap(i, j int) { (*c)[i], (*c)[j] = (*c)[j], (*c)[i] }
func (c *cues) Push(x any)    { *c = append(*c, x.(*cue)) }

func (c *cues) Less(i, j int) bool {
	a, b := (*c)[i], (*c)[j]
	return a.due < b.due || a.due == b.due && a.place < b.place
}

func (c *cues) Pop() any {
	last := (*c)[len(*c)-1]
	*c = (*c)[:len(*c)-1]
	return last
}
