package resilience

import (
	"cmp"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
)

// Config is a command's settings. A layer that is left at its zero value does not exist, so the zero Config only
// runs the work and counts the calls.
type Config struct {
	Retry     Retry
	Breaker   Breaker
	RateLimit RateLimit
	// Timeout limits each attempt, from its admission to the pool. A Go service's command needs a Pool to have one.
	Timeout time.Duration

	// Pool names the pool whose workers run the work: the thread-pool bulkhead.
	Pool string
	// Permits is how many attempts may run at once, each on the thread that makes it: the semaphore bulkhead.
	// A command has Pool or Permits, or neither.
	Permits int
	// MaxWait is how long an attempt waits for one of the Permits.
	MaxWait time.Duration
}

// Retry is the settings of the layer that tries a call again after anything but a success or a bad request.
type Retry struct {
	// Attempts includes the first.
	Attempts int
	// Backoff is the pause before the second attempt. Each later pause is the one before times Multiplier, up to
	// MaxBackoff. A Multiplier of 0 is 1, and a MaxBackoff of 0 is no limit.
	Backoff    time.Duration
	Multiplier float64
	MaxBackoff time.Duration
}

// DefaultRetry returns the library's defaults: three attempts, half a second apart.
func DefaultRetry() Retry {
	return Retry{Attempts: 3, Backoff: 500 * time.Millisecond, Multiplier: 1, MaxBackoff: clock.Forever}
}

// backoffAfter returns the pause that follows an attempt, given the pause that came before that attempt.
func (r Retry) backoffAfter(attempt int, last time.Duration) time.Duration {
	if attempt == 1 {
		return min(r.Backoff, r.MaxBackoff)
	}
	if next := float64(last) * r.Multiplier; next < float64(r.MaxBackoff) {
		return time.Duration(next)
	}
	return r.MaxBackoff
}

// Breaker is a circuit breaker's settings. Start from [DefaultBreaker].
type Breaker struct {
	Window Window
	// The breaker opens when its window holds at least Volume results, of which at least ErrorPercent are errors, or
	// at least SlowPercent took longer than SlowAfter.
	Volume       int
	ErrorPercent float64
	SlowPercent  float64
	SlowAfter    time.Duration

	// Sleep is how long the breaker stays open. The next attempt makes it half open, or AutoHalfOpen does at once.
	Sleep        time.Duration
	AutoHalfOpen bool
	// Trials is how many attempts a half-open breaker lets in. If they have not decided it within TrialWait, the
	// breaker opens again. A TrialWait of 0 is no limit.
	Trials    int
	TrialWait time.Duration

	// Mode is Auto if empty.
	Mode BreakerMode
}

// A Window is the results that a breaker judges: either the last Calls, or those of the last Time, in whole seconds.
type Window struct {
	Calls int
	Time  time.Duration
}

// BreakerMode lets an operator overrule a breaker. A change of mode leaves the breaker closed, with an empty window.
type BreakerMode string

// ForcedClosed is the library's METRICS_ONLY: the breaker goes on counting, and never opens.
const (
	Auto         BreakerMode = "auto"
	ForcedOpen   BreakerMode = "open"
	ForcedClosed BreakerMode = "closed"
	Disabled     BreakerMode = "disabled"
)

// DefaultBreaker returns the library's defaults.
func DefaultBreaker() Breaker {
	return Breaker{
		Window: Window{Calls: 100}, Volume: 100, ErrorPercent: 50, SlowPercent: 100, SlowAfter: time.Minute,
		Sleep: time.Minute, Trials: 10, TrialWait: clock.Forever, Mode: Auto,
	}
}

// RateLimit is the settings of the layer that lets Limit attempts begin in each Period.
type RateLimit struct {
	Limit  int
	Period time.Duration
	// Timeout is how long an attempt may wait for a period with room. As in the library, an attempt that cannot be
	// served so soon still waits for the whole Timeout before it is rejected.
	Timeout time.Duration
}

// Validate returns every broken rule as an *engine.ConfigError, joined, or nil.
func (c Config) Validate() error {
	var rules core.Validator
	rules.Require(c.Timeout >= 0, "timeout", "must not be negative")
	rules.Require(c.Permits >= 0, "permits", "must not be negative")
	rules.Require(c.Permits == 0 || c.Pool == "", "permits", "cannot go with a pool; keep one")
	rules.Require(c.MaxWait >= 0, "max_wait", "must not be negative")
	if c.hasRetry() {
		c.Retry.validate(&rules)
	}
	if c.hasBreaker() {
		c.Breaker.validate(&rules)
	}
	if c.hasRateLimit() {
		c.RateLimit.validate(&rules)
	}
	return rules.Err()
}

func (c Config) hasRetry() bool     { return c.Retry != Retry{} }
func (c Config) hasBreaker() bool   { return c.Breaker != Breaker{} }
func (c Config) hasRateLimit() bool { return c.RateLimit != RateLimit{} }

func (r Retry) validate(rules *core.Validator) {
	rules.Require(r.Attempts >= 1, "retry.attempts", "must be at least 1")
	rules.Require(r.Backoff >= 0, "retry.backoff", "must not be negative")
	rules.Require(r.Multiplier == 0 || r.Multiplier >= 1, "retry.multiplier", "must be at least 1")
	rules.Require(r.MaxBackoff >= 0, "retry.max_backoff", "must not be negative")
}

func (b Breaker) validate(rules *core.Validator) {
	isCount := b.Window.Calls >= 1 && b.Window.Time == 0
	isTime := b.Window.Calls == 0 && b.Window.Time >= time.Second && b.Window.Time%time.Second == 0
	rules.Require(isCount || isTime, "breaker.window", "must be 1 call or more, or else a whole number of seconds")
	rules.Require(b.Volume >= 1, "breaker.volume", "must be at least 1")
	rules.Require(b.ErrorPercent > 0 && b.ErrorPercent <= 100, "breaker.errors", "must be above 0%%, up to 100%%")
	rules.Require(b.SlowPercent > 0 && b.SlowPercent <= 100, "breaker.slow_calls", "must be above 0%%, up to 100%%")
	rules.Require(b.SlowAfter > 0, "breaker.slow_after", "must be above 0")
	rules.Require(b.Sleep >= time.Millisecond, "breaker.sleep", "must be at least 1ms")
	rules.Require(b.Trials >= 1, "breaker.trials", "must be at least 1")
	rules.Require(b.TrialWait == 0 || b.TrialWait >= time.Millisecond, "breaker.trial_wait", "must be at least 1ms")
	rules.Require(slices.Contains([]BreakerMode{"", Auto, ForcedOpen, ForcedClosed, Disabled}, b.Mode),
		"breaker.mode", "%q is unknown", b.Mode)
}

func (r RateLimit) validate(rules *core.Validator) {
	rules.Require(r.Limit >= 1, "rate_limit.limit", "must be at least 1")
	rules.Require(r.Period > 0, "rate_limit.period", "must be given, and above 0")
	rules.Require(r.Timeout >= 0, "rate_limit.timeout", "must not be negative")
}

// inForce spells out the values for which a zero stands.
func (c Config) inForce() Config {
	if c.hasRetry() {
		c.Retry.Multiplier = cmp.Or(c.Retry.Multiplier, 1)
		c.Retry.MaxBackoff = cmp.Or(c.Retry.MaxBackoff, clock.Forever)
	}
	if c.hasBreaker() {
		c.Breaker.TrialWait = cmp.Or(c.Breaker.TrialWait, clock.Forever)
		c.Breaker.Mode = cmp.Or(c.Breaker.Mode, Auto)
	}
	return c
}
