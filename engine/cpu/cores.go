package cpu

import (
	"context"
	"math"
	"sync"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/scheduler"
)

// Unbounded is the limit under which every thread has a core to itself.
const Unbounded = math.MaxFloat64

// Cores is the processors of one service. On a real clock it is safe for concurrent use.
type Cores struct {
	rt    *core.Runtime
	shown core.Link[core.Part]

	mu        sync.Mutex
	limit     float64
	dedicated core.List[*dedicatedWork] // empty under a limit
	sharing   sharing
	usage     usage
	// next rings at due, when the first of the shared bursts ends. updated is when their progress was last added up.
	next         scheduler.Timer
	due, updated time.Duration
}

// New adds the cores of an engine's service. They are [Unbounded] until [Cores.SetLimit] is called.
func New(e *engine.Engine) *Cores {
	c := &Cores{rt: (*core.Runtime)(e), limit: Unbounded, due: clock.Forever}
	c.next.Alarm = scheduler.AlarmFunc(c.finishBursts)
	c.rt.Show(&c.shown, (*part)(c))
	return c
}

// SetLimit sets how many cores there are, which may be a fraction. It applies at once to the work under way.
func (c *Cores) SetLimit(cores float64) error {
	var rules core.Validator
	rules.Require(cores > 0, "cores", "must be above 0")
	if err := rules.Err(); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if cores == c.limit {
		return nil
	}
	c.advance()
	c.limit = min(cores, Unbounded)
	c.recallDedicated()
	c.schedule()
	return nil
}

type elsewhereKey struct{}

// Elsewhere returns a context for work that stands for another machine's, and so is under no limit.
func Elsewhere(ctx context.Context) context.Context {
	return context.WithValue(ctx, elsewhereKey{}, true)
}

// Use returns once the calling thread has had work's worth of one core's time. Neither ctx nor a deadline cuts that
// short. Only the engine's Close does.
//
// With no limit, a thread on a real clock truly keeps a processor busy. Under a limit the thread only waits, so that a
// small machine can stand in for a large one.
func (c *Cores) Use(ctx context.Context, work time.Duration) (err error) {
	ctx = c.rt.Deaf(ctx)
	for work > 0 && err == nil {
		c.mu.Lock()
		if c.limit < Unbounded && ctx.Value(elsewhereKey{}) == nil {
			b := c.beginBurst(ctx, work)
			c.mu.Unlock()
			return c.rt.Wait(ctx, &b.ended, computing(clock.Forever))
		}
		w := &dedicatedWork{due: scheduler.Later(c.rt.Clock().Instant(), work)}
		c.dedicated.Push(&w.link, w)
		c.mu.Unlock()
		work, err = c.runDedicated(ctx, w, work)
	}
	return err
}

func computing(timeout time.Duration) core.WaitSpec {
	return core.WaitSpec{State: watch.Running, Detail: watch.Computing, Timeout: timeout}
}

// beginBurst adds work to those that share the cores. The lock must be held.
func (c *Cores) beginBurst(ctx context.Context, work time.Duration) *burst {
	c.advance()
	b := c.sharing.add(work)
	b.user = c.usage.begin(core.TaskOf(ctx))
	c.schedule()
	return b
}

// advance adds up the progress since it was last called. It comes before each change to the speed.
func (c *Cores) advance() {
	now := max(c.rt.Clock().Instant(), c.updated)
	c.usage.pass(now-c.updated, c.limit, c.sharing.Len())
	c.sharing.pass(now-c.updated, c.limit)
	c.updated = now
}

// schedule moves the timer to the end of the first burst. It follows each change to the speed.
func (c *Cores) schedule() {
	c.due = scheduler.Later(c.updated, c.sharing.untilFirstEnds(c.limit))
	c.rt.Clock().At(&c.next, c.due)
}

// finishBursts wakes the threads whose work is done.
func (c *Cores) finishBursts() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.advance()
	// On a real clock the timer may have been moved while its alarm was on its way.
	for done := c.due <= c.updated; done; done = c.sharing.untilFirstEnds(c.limit) == 0 {
		b := c.sharing.removeFirst()
		c.usage.end(b.user)
		b.ended.Grant()
	}
	c.schedule()
}

// part is the face that Cores shows to the rest of the engine.
type part Cores

func (c *part) Cancel(int64) bool { return false }

func (c *part) Describe(s *core.SnapshotBuilder) {
	c.mu.Lock()
	defer c.mu.Unlock()
	s.CPU = c.usage.describe(max(c.rt.Clock().Now()-c.updated, 0), c.limit, c.sharing.Len())
}
