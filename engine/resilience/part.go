package resilience

import (
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/setting"
)

// part is the face that a Command shows to the rest of the engine.
type part Command

func (c *part) Describe(s *core.SnapshotBuilder) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := c.rt.Clock().Instant()
	view := watch.Command{
		Name: c.name, Kind: watch.Resilience4jCommand, Pool: c.settings.Pool,
		Breaker: c.breaker.shownState(), BreakerOpened: watch.Known(c.breaker.opened), Health: c.breaker.describe(now),
		RateLimit: c.limiter.describe(now),
		Calls:     watch.Known(c.calls), Fallbacks: watch.Known(c.fallbacks), Outcomes: watch.Known(c.outcomes),
		Attempts: c.settings.Retry.Attempts,
		Retries:  watch.Maybe[int64]{Value: c.retries, Known: c.settings.hasRetry() || c.retries > 0},
	}
	if view.Pool == "" {
		view.Running = watch.Known(c.semaphore.running.Len())
	} else if timeout := c.settings.timeout(); timeout != clock.Forever {
		view.Timeout = watch.Known(timeout)
		view.TimeoutInterrupts = !c.rt.ModelsJava()
	}
	if c.settings.Permits > 0 {
		view.Permits = watch.Known(c.settings.Permits)
		view.Waiting = c.semaphore.waiting.Len()
		view.PermitsRefused = c.semaphore.refused
	}
	s.Commands = append(s.Commands, view)
}

// Cancel covers a call that no pool holds: it waits, backs off, or works on the thread that made its attempt.
func (c *part) Cancel(id int64) bool {
	x := c.find(id)
	if x != nil {
		x.cancel(nil)
	}
	return x != nil
}

func (c *part) find(id int64) *call {
	c.mu.Lock()
	defer c.mu.Unlock()
	for x := range c.underWay.All() {
		if x.job.ID == id {
			return x
		}
	}
	return nil
}

// EditConfig binds the table of settings to a copy of the command's config.
// Which layers a command has, and which pool, is for the program alone to say.
func (c *part) EditConfig() core.ConfigEdit {
	c.mu.Lock()
	defer c.mu.Unlock()
	config := c.settings.Config
	config.Timeout = config.timeout()
	table := setting.Guards{
		HasRetry: config.hasRetry(), HasBreaker: config.hasBreaker(), HasRateLimit: config.hasRateLimit(),
		HasTimeout: config.Pool != "", HasPermits: config.Permits > 0,

		Attempts:     &config.Retry.Attempts,
		Backoff:      &config.Retry.Backoff,
		Multiplier:   &config.Retry.Multiplier,
		MaxBackoff:   &config.Retry.MaxBackoff,
		Window:       (*setting.Window)(&config.Breaker.Window),
		Volume:       &config.Breaker.Volume,
		ErrorPercent: &config.Breaker.ErrorPercent,
		SlowAfter:    &config.Breaker.SlowAfter,
		SlowPercent:  &config.Breaker.SlowPercent,
		Sleep:        &config.Breaker.Sleep,
		Trials:       &config.Breaker.Trials,
		TrialWait:    &config.Breaker.TrialWait,
		AutoHalfOpen: &config.Breaker.AutoHalfOpen,
		Mode:         (*string)(&config.Breaker.Mode),
		Limit:        &config.RateLimit.Limit,
		Period:       &config.RateLimit.Period,
		LimitTimeout: &config.RateLimit.Timeout,
		Timeout:      &config.Timeout,
		Permits:      &config.Permits,
		MaxWait:      &config.MaxWait,
	}
	return core.ConfigEdit{
		Entry:    watch.CommandSection.Entry(c.name),
		Fields:   table.Fields(),
		Validate: func() error { return (*Command)(c).validate(config) },
		Apply:    func() error { return (*Command)(c).Configure(config) },
	}
}
