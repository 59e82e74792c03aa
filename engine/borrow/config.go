package borrow

import (
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
)

// Config is a pool's settings. Start from [Defaults].
type Config struct {
	// Max is how many slots there may be. They are made as they are needed.
	Max int
	// MaxWait is how long a borrower waits for a slot before it is rejected.
	MaxWait time.Duration
	// MaxWaiters is how many borrowers may wait, as Reactor Netty's pendingAcquireMaxCount is. The next is rejected
	// at once. 0 means engine.Unbounded: for no waiters, set MaxWait to 0.
	MaxWaiters int
	// SlotName names the slots, with {n} for a number counted from 1. Empty
	// means the pool's name and the number.
	SlotName string
	// Spawn is how long it takes to make a slot. Its first borrower pays.
	Spawn time.Duration
}

// Defaults returns the settings of commons-pool: 8 slots, and no limit to the wait.
func Defaults() Config { return Config{Max: 8, MaxWait: clock.Forever, MaxWaiters: engine.Unbounded} }

// Validate returns every broken rule as an *engine.ConfigError, joined, or nil.
func (c Config) Validate() error {
	var rules core.Validator
	rules.Require(c.Max >= 1, "max", "must be at least 1")
	rules.Require(c.MaxWait >= 0, "max_wait", "must not be negative")
	rules.Require(c.MaxWaiters >= 0, "max_waiters", "must not be negative")
	rules.Require(c.Spawn >= 0, "spawn", "must not be negative")
	return rules.Err()
}
