package resilience

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/base/scheduler"
)

// A Command is what the calls made under one name share: settings, a breaker, a rate limiter and permits. Pass it to
// [Run]. On a real clock it is safe for concurrent use.
type Command struct {
	rt   *core.Runtime
	name string
	sharedThreads
	// retryBurst keeps retries that take no time from holding the virtual clock still for ever.
	retryBurst limits.Burst

	mu           sync.Mutex
	settings     *settings // replaced, never modified, so that a call can keep them
	breaker      breaker
	breakerTimer scheduler.Timer
	limiter      rateLimiter
	semaphore    semaphore
	underWay     core.List[*call]

	calls, retries, fallbacks int64
	outcomes                  watch.Outcomes
}

// New adds a command, under a name that no other command of the engine has.
func New(e *engine.Engine, name string, config Config) (*Command, error) {
	c := &Command{rt: (*core.Runtime)(e), name: name}
	c.breaker.moved = c.breakerMoved
	c.breakerTimer = scheduler.Timer{Alarm: scheduler.AlarmFunc(c.advanceBreaker), Daemon: true}
	err := c.Configure(config)
	if err != nil {
		return nil, err
	}
	c.sharedThreads, err = sharedThreadsOf(e)
	if err != nil {
		return nil, err
	}
	if err := c.rt.Add(core.Commands, name, (*part)(c)); err != nil {
		return nil, err
	}
	return c, nil
}

// settings is a Config, made ready for calls.
type settings struct {
	Config
	pool     core.Executor // nil without one
	timedOut error
}

// Configure changes the command's settings. The breaker, the rate limit and the number of permits change at once, and
// the rest for the calls made from now on.
func (c *Command) Configure(config Config) error {
	if err := c.validate(config); err != nil {
		return err
	}
	config = config.inForce()
	pool, _ := c.rt.Find(core.Pools, config.Pool).(core.Executor)
	c.mu.Lock()
	defer c.mu.Unlock()
	timedOut := &core.CommandTimeoutError{Command: c.name, After: config.Timeout}
	c.settings = &settings{Config: config, pool: pool, timedOut: timedOut}
	c.breaker.configure(config.Breaker)
	c.setBreakerTimer()
	c.limiter.configure(config.RateLimit, c.rt.Clock().Instant())
	c.semaphore.permits = config.Permits
	c.semaphore.serve()
	return nil
}

// validate adds the rules that depend on the engine to those of Config.Validate.
func (c *Command) validate(config Config) error {
	if err := config.Validate(); err != nil {
		return err
	}
	_, hasPool := c.rt.Find(core.Pools, config.Pool).(core.Executor)
	var rules core.Validator
	rules.Require(hasPool || config.Pool == "", "pool", "%q is not a thread pool of this engine", config.Pool)
	rules.Require(config.Pool != "" || config.timeout() == clock.Forever || c.rt.ModelsJava(),
		"timeout", "needs a pool, because work that runs on its caller cannot be left behind")
	return rules.Err()
}

// timeout is Forever for a command that has no time limiter.
func (c Config) timeout() time.Duration { return cmp.Or(c.Timeout, clock.Forever) }

// beginCall counts a new call, and gives it the settings in force.
func (c *Command) beginCall(x *call) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.followPoolName()
	c.calls++
	c.outcomes.Unfinished++
	x.settings = c.settings
}

// followPoolName moves the command to a new pool that has taken the name of the command's terminated pool.
func (c *Command) followPoolName() {
	if pool := c.rt.SuccessorOf(c.settings.pool, c.settings.Pool); pool != nil {
		moved := *c.settings
		moved.pool = pool
		c.settings = &moved
	}
}

// list makes a call that has begun known to Cancel, until endCall.
func (c *Command) list(x *call) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.underWay.Push(&x.link, x)
}

func (c *Command) countRetry() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.retries++
}

func (c *Command) endCall(x *call, outcome watch.Outcome) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.underWay.Remove(&x.link)
	c.outcomes.Unfinished--
	c.outcomes.Add(outcome)
}

func (c *Command) countFallback() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.fallbacks++
}

// askBreaker returns the short circuit of an attempt that may not go ahead, or nil.
func (c *Command) askBreaker() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.breaker.admit(c.rt.Clock().Instant())
}

// tellBreaker gives the breaker the result of an attempt that it let in.
func (c *Command) tellBreaker(a *attempt) {
	c.mu.Lock()
	defer c.mu.Unlock()
	// A caller's deadline says that the dependency was too slow. A caller's change of mind says nothing.
	calledOff := a.cutShort && !errors.Is(a.err, context.DeadlineExceeded)
	if a.outcome == watch.BadRequest || calledOff {
		c.breaker.ignore()
		return
	}
	now := c.rt.Clock().Instant()
	c.breaker.record(now, now-a.began, a.outcome != watch.Success)
}

func (c *Command) advanceBreaker() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.breaker.advance(c.rt.Clock().Instant())
}

func (c *Command) setBreakerTimer() {
	c.rt.Clock().At(&c.breakerTimer, max(c.breaker.due(), c.rt.Clock().Instant()))
}

// breakerMoved is called under the command's lock.
func (c *Command) breakerMoved(to watch.BreakerState, news string) {
	c.setBreakerTimer()
	var outcome watch.Outcome
	switch to {
	case watch.BreakerOpen:
		outcome = watch.Failure
	case watch.BreakerClosed:
		outcome = watch.Success
	default:
		outcome = watch.Unfinished
	}
	text := fmt.Sprintf("breaker of %s %s", c.name, news)
	c.rt.Publish(&watch.Event{Kind: watch.BreakerChanged, Target: c.name, Outcome: outcome, Text: text})
}
