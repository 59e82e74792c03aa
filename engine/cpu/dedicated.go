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

// A dedicatedWork has a core to itself, because there is no limit. Its end is known from the start.
type dedicatedWork struct {
	link   core.Link[*dedicatedWork]
	waiter core.Waiter
	due    time.Duration
	// left is the work that was still to do when a limit was set.
	left    time.Duration
	stopped atomic.Bool
}

// runDedicated waits for dedicated work to end, and returns the work that is left if a limit has been set meanwhile.
func (c *Cores) runDedicated(ctx context.Context, w *dedicatedWork, work time.Duration) (time.Duration, error) {
	wait := computing(work)
	if scheduler.IsReal(c.rt.Clock()) {
		wait.Block = w.spin
		wait.Abort = w.stop
	}
	err := c.rt.Wait(ctx, &w.waiter, wait)
	if errors.Is(err, core.ErrTimeout) {
		err = nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.dedicated.Remove(&w.link)
	return w.left, err
}

// spin keeps a processor busy until stop is called.
func (w *dedicatedWork) spin() {
	for !w.stopped.Load() {
		runtime.Gosched() // so that timers stay on time with every core burning
	}
}

func (w *dedicatedWork) stop() { w.stopped.Store(true) }

// recallDedicated wakes the thread of each dedicatedWork, to do the rest under the new limit. The lock must be held.
func (c *Cores) recallDedicated() {
	for w := range c.dedicated.All() {
		c.dedicated.Remove(&w.link)
		w.left = w.due - c.updated
		w.stop()
		w.waiter.Grant()
	}
}
