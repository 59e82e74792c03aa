package cpu

import (
	"context"
	"errors"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/internal/base/scheduler"
)

// A solo is work that has a core to itself, because there is no limit. It ends at a time that is known from the start.
type solo struct {
	link   core.Link[*solo]
	waiter core.Waiter
	due    time.Duration
	// left is the work that was still to do when a limit was set.
	left    time.Duration
	stopped atomic.Bool
}

// runAlone waits for a solo to end, and returns the work that is left if a limit has been set meanwhile.
func (c *Cores) runAlone(ctx context.Context, s *solo, work time.Duration) (left time.Duration, err error) {
	wait := computing(work)
	if scheduler.IsReal(c.rt.Clock()) {
		wait.Block = s.spin
		wait.Abort = s.stop
	}
	err = c.rt.Wait(ctx, &s.waiter, wait)
	if errors.Is(err, core.ErrTimeout) {
		err = nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.alone.Remove(&s.link)
	return s.left, err
}

// spin keeps a processor busy until stop is called.
func (s *solo) spin() {
	for !s.stopped.Load() {
		runtime.Gosched() // so that timers stay on time with every core burning
	}
}

func (s *solo) stop() { s.stopped.Store(true) }

// recallSolos wakes each solo's thread, to do the rest of its work under the new limit. The lock must be held.
func (c *Cores) recallSolos() {
	for s := range c.alone.All() {
		c.alone.Remove(&s.link)
		s.left = s.due - c.updated
		s.stop()
		s.waiter.Grant()
	}
}
