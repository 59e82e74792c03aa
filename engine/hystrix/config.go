package hystrix

import (
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/internal/core"
)

// Config is a command's settings. Start from [Defaults].
type Config struct {
	// Pool names the pool whose workers run the work. If it is empty, the work
	// runs on its caller, at most Permits calls at a time.
	Pool    string
	Permits int
	// Timeout counts from the call, so a wait in the pool's queue is part of it.
	Timeout time.Duration
	// Interrupt says whether a timeout interrupts the worker.
	Interrupt bool
	// FallbackPermits is how many fallbacks may run at once.
	FallbackPermits int
	Breaker         BreakerConfig
}

// BreakerConfig is a circuit breaker's settings.
type BreakerConfig struct {
	// The breaker opens when a health snapshot holds at least Volume calls, of
	// which at least ErrorPercent failed, timed out or were rejected.
	Volume       int
	ErrorPercent float64
	// Sleep is the time between the trial calls that an open breaker lets in.
	Sleep time.Duration
	// Snapshot is the time between health snapshots, and Window how far back each looks.
	Window, Snapshot time.Duration
	Mode             BreakerMode
}

// BreakerMode lets an operator overrule a breaker.
type BreakerMode string

// A breaker that is forced closed goes on counting, and may open underneath.
const (
	Auto         BreakerMode = "auto"
	ForcedOpen   BreakerMode = "open"
	ForcedClosed BreakerMode = "closed"
	Disabled     BreakerMode = "disabled"
)

// Defaults returns Hystrix's own defaults, without a pool.
func Defaults() Config {
	return Config{
		Permits: 10, Timeout: time.Second, Interrupt: true, FallbackPermits: 10,
		Breaker: BreakerConfig{
			Volume: 20, ErrorPercent: 50, Sleep: 5 * time.Second,
			Window: 10 * time.Second, Snapshot: 500 * time.Millisecond, Mode: Auto,
		},
	}
}

// Validate returns every broken rule as an *engine.ConfigError, joined, or nil.
func (c Config) Validate() error {
	var rules core.Validator
	b := c.Breaker
	rules.Require(c.Permits >= 0, "permits", "must not be negative")
	rules.Require(c.Timeout >= 0, "timeout", "must not be negative")
	rules.Require(c.FallbackPermits >= 0, "fallback_permits", "must not be negative")
	rules.Require(b.Volume >= 0, "breaker.volume", "must not be negative")
	rules.Require(b.ErrorPercent >= 0 && b.ErrorPercent <= 100, "breaker.errors", "must be from 0%% to 100%%")
	rules.Require(b.Sleep >= 0, "breaker.sleep", "must not be negative")
	rules.Require(b.Snapshot > 0, "breaker.snapshot", "must be above 0")
	rules.Require(b.Window >= b.Snapshot, "breaker.window",
		"%v is shorter than the snapshot interval %v", b.Window, b.Snapshot)
	rules.Require(slices.Contains([]BreakerMode{Auto, ForcedOpen, ForcedClosed, Disabled}, b.Mode),
		"breaker.mode", "%q is unknown", b.Mode)
	return rules.Err()
}
