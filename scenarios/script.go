package scenarios

import (
	"container/heap"
	"context"
	"fmt"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
)

// A script makes a scenario's changes when they are due. It is used only by the
// goroutine that steps the run.
type script struct {
	world  *world
	ending *ending
	timer  clock.Timer
	cues   cues
}

// A cue is the next time that a change is made.
type cue struct {
	*spec.Change
	due   time.Duration
	place int // in the file, which orders the changes of one instant
}

func startScript(w *world, e *ending, changes []*spec.Change) *script {
	s := &script{world: w, ending: e}
	s.timer = clock.Timer{Alarm: s, Rank: changeRank, Daemon: true}
	for i, c := range changes {
		s.cues = append(s.cues, cue{Change: c, due: c.At, place: i})
		if c.Action == spec.Fire {
			e.lastFire = max(e.lastFire, c.At)
		}
	}
	heap.Init(&s.cues)
	w.Engine.Clock().At(&s.timer, s.next())
	e.reconsider()
	return s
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
	c := heap.Pop(&s.cues).(cue)
	if err := s.make(c); err != nil {
		s.world.announce("no change: " + err.Error())
	}
	if c.due = clock.Later(c.due, c.Every); c.Every > 0 && s.ending.arrivalsLast(c.due) {
		heap.Push(&s.cues, c)
	}
	s.world.Engine.Clock().At(&s.timer, s.next())
}

func (s *script) make(c cue) error {
	w := s.world
	switch c.Action {
	case spec.Set:
		defer s.ending.reconsider()
		return w.set(c.Set, c.due)
	case spec.AddPool:
		return w.add(c.Pools)
	case spec.Fire:
		w.announce(fmt.Sprintf("fire %d of %s", c.Count, c.Target))
		w.loadOf[c.Target].Fire(c.Count, c.due)
		return nil
	case spec.Cancel:
		return w.cancel(int64(c.Call))
	default:
		w.announce(string(c.Action) + " " + c.Target)
		return s.actOn(c.Target, c.Action)
	}
}

func (s *script) actOn(target string, action spec.Action) error {
	e := s.world.Engine
	switch pool := e.Pool(target); {
	case action == spec.Interrupt:
		return e.Interrupt(target)
	case action == spec.Purge:
		pool.Purge()
	case pool == nil:
		s.world.lender(target).Shutdown()
	case action == spec.ShutdownNow:
		return s.onOwnThread(pool.ShutdownNow)
	default:
		return s.onOwnThread(pool.Shutdown)
	}
	return nil
}

// onOwnThread is for a shutdown, which may wait, as an alarm must not.
func (s *script) onOwnThread(shutdown func(context.Context) error) error {
	e := s.world.Engine
	return e.Go(context.Background(), "shutdown", watch.Origin{}, shutdown, func(ctx context.Context, err error) {
		if err != nil {
			e.Publish(ctx, &watch.Event{Kind: watch.Noted, Text: err.Error()})
		}
	})
}

// cues is a heap, soonest first.
type cues []cue

func (c *cues) Len() int      { return len(*c) }
func (c *cues) Swap(i, j int) { (*c)[i], (*c)[j] = (*c)[j], (*c)[i] }
func (c *cues) Push(x any)    { *c = append(*c, x.(cue)) }

func (c *cues) Less(i, j int) bool {
	a, b := (*c)[i], (*c)[j]
	return a.due < b.due || a.due == b.due && a.place < b.place
}

func (c *cues) Pop() any {
	last := (*c)[len(*c)-1]
	*c = (*c)[:len(*c)-1]
	return last
}
