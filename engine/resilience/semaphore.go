package resilience

import (
	"context"
	"errors"
	"fmt"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// A semaphore is the semaphore bulkhead. The command's lock guards it.
type semaphore struct {
	// permits is 0 for no limit. The running attempts are listed even then, so that a limit can be set at any time.
	permits int
	running core.List[*attempt]
	waiting core.List[*attempt] // empty unless every permit is taken

	refused watch.Refusals
}

func (s *semaphore) hasRoom() bool { return s.permits == 0 || s.running.Len() < s.permits }

// serve gives the free permits to the waiters, first come, first served.
func (s *semaphore) serve() {
	for s.waiting.Len() > 0 && s.hasRoom() {
		a := s.waiting.Front()
		s.waiting.Remove(&a.permitLink)
		s.running.Push(&a.permitLink, a)
		a.permitted.Grant()
	}
}

// takePermit returns nil once the attempt has a permit, which returnPermit must give back.
func (a *attempt) takePermit(ctx context.Context) error {
	c := a.command
	s := &c.semaphore
	c.mu.Lock()
	defer c.mu.Unlock()
	if s.hasRoom() {
		s.running.Push(&a.permitLink, a)
		return nil
	}
	if a.MaxWait == 0 {
		s.refused.Add(c.rt.Clock().Instant())
		return core.Rejection(fmt.Sprintf("rejected with all %d permits taken", s.permits))
	}
	s.waiting.Push(&a.permitLink, a)
	a.job.Decided(watch.Stalled, func() string {
		return fmt.Sprintf("waiting at place %d, with all %d permits taken", s.waiting.Len(), s.permits)
	})

	c.mu.Unlock()
	err := c.rt.Wait(ctx, &a.permitted, core.WaitSpec{
		State: watch.Waiting, Detail: "a permit of " + c.name, Timeout: a.MaxWait, On: (*anyPermit)(c),
	})
	c.mu.Lock()

	switch stillWaiting := s.waiting.Remove(&a.permitLink); {
	case !stillWaiting: // the permit came, even if the wait ended at the same moment
		return nil
	case errors.Is(err, engine.ErrTimeout):
		s.refused.Add(c.rt.Clock().Instant())
		why := fmt.Sprintf("rejected after %s with all %d permits taken", watch.Brief(a.MaxWait), s.permits)
		return core.Rejection(why)
	default:
		return err
	}
}

func (a *attempt) returnPermit() {
	c := a.command
	c.mu.Lock()
	defer c.mu.Unlock()
	c.semaphore.running.Remove(&a.permitLink)
	c.semaphore.serve()
}

// anyPermit is a command as a core.Resource: a wait for a permit ends when any holder gives one back.
type anyPermit Command

func (c *anyPermit) Holders() (string, func() []int64) {
	return "a permit of " + c.name, func() (ids []int64) {
		c.mu.Lock()
		defer c.mu.Unlock()
		for a := range c.semaphore.running.All() {
			ids = append(ids, a.job.Caller.Thread().Ref().ID)
		}
		return ids
	}
}
