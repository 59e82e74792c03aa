package hystrix

import (
	"fmt"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/scheduler"
)

// A Command is what the calls made under one command key share: settings,
// permits and a breaker. Pass it to [Run].
type Command struct {
	rt     *core.Runtime
	name   string
	timers core.Executor
	spares scheduler.Spares[userCode] // each is a typedCall

	mu          scheduler.Mutex
	settings    *settings // replaced, never modified, so that a call can keep them
	breaker     breaker
	permitsHeld int
	fallingBack int
	onCallers   core.List[*execution] // under semaphore isolation

	calls, fallbacks, opened int64
	outcomes                 watch.Outcomes
}

type settings struct {
	Config
	pool     core.Executor // nil under semaphore isolation
	timedOut error
}

// New adds a command, under a name that no other command of the engine has.
func New(e *engine.Engine, name string, config Config) (*Command, error) {
	c := &Command{rt: (*core.Runtime)(e), name: name, mu: scheduler.NewMutex(e.Clock())}
	c.spares = scheduler.NewSpares[userCode](e.Clock())
	err := c.Configure(config)
	if err != nil {
		return nil, err
	}
	c.timers, err = timersOf(e)
	if err != nil {
		return nil, err
	}
	if err := c.rt.Add(core.Commands, name, (*part)(c)); err != nil {
		return nil, err
	}
	return c, nil
}

// Configure changes the command's settings for the calls made from now on.
func (c *Command) Configure(config Config) error {
	if err := config.Validate(); err != nil {
		return err
	}
	pool, found := c.rt.Find(core.Pools, config.Pool).(core.Executor)
	if config.Pool != "" && !found {
		problem := fmt.Sprintf("%q is not a thread pool of this engine", config.Pool)
		return &engine.ConfigError{Key: "pool", Problem: problem}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	timedOut := &core.CommandTimeoutError{Command: c.name, After: config.Timeout}
	c.settings = &settings{Config: config, pool: pool, timedOut: timedOut}
	return nil
}

// beginCall counts a new call, and returns its settings and whether the breaker allows it.
func (c *Command) beginCall() (s *settings, allowed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.followPoolName()
	c.calls++
	c.outcomes.Unfinished++
	s = c.settings
	now := c.rt.Clock().Now()
	if seen, opened := c.breaker.check(&s.Breaker, now); opened {
		c.opened++
		news := fmt.Sprintf("opened: %d%% of the last %d calls failed", seen.errorPercent(), seen.calls)
		c.publishBreakerChange(watch.Failure, news)
	}
	return s, c.breaker.allow(&s.Breaker, now)
}

// followPoolName moves the command to a new pool that has taken the name of the command's terminated pool.
func (c *Command) followPoolName() {
	if pool := c.rt.SuccessorOf(c.settings.pool, c.settings.Pool); pool != nil {
		moved := *c.settings
		moved.pool = pool
		c.settings = &moved
	}
}

// record tells the breaker of a call whose fallback, if any, has ended.
func (c *Command) record(outcome watch.Outcome) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.breaker.record(&c.settings.Breaker, c.rt.Clock().Now(), outcome) {
		c.publishBreakerChange(watch.Success, "closed: a call succeeded")
	}
}

func (c *Command) publishBreakerChange(outcome watch.Outcome, news string) {
	text := "breaker of " + c.name + " " + news
	c.rt.Publish(&watch.Event{Kind: watch.BreakerChanged, Target: c.name, Outcome: outcome, Text: text})
}

func (c *Command) countReturn(outcome watch.Outcome) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.outcomes.Unfinished--
	c.outcomes.Add(outcome)
}

func (c *Command) takePermit(x *execution) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	x.holdsPermit = c.permitsHeld < x.Permits
	if x.holdsPermit {
		c.permitsHeld++
		c.onCallers.Push(&x.link, x)
	}
	return x.holdsPermit
}

// returnPermit is called when the call has its answer, though work that timed out may still be running. More than
// Permits calls can therefore run at once, as in Hystrix.
func (c *Command) returnPermit(x *execution) {
	if x.holdsPermit {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.permitsHeld--
	}
}

func (c *Command) leaveCaller(x *execution) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.onCallers.Remove(&x.link)
}

// takeFallbackPermit reports whether a permit is free, and takes it if the call has a fallback. Hystrix checks the
// permits even for a call that has none.
func (c *Command) takeFallbackPermit(hasFallback bool) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.fallingBack >= c.settings.FallbackPermits {
		return false
	}
	if hasFallback {
		c.fallingBack++
		c.fallbacks++
	}
	return true
}

func (c *Command) returnFallbackPermit() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.fallingBack--
}
