package process

import (
	"errors"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/internal/core"
)

// Config is a pool's settings. Start from [Defaults].
type Config struct {
	// Max is how many processes may run at once, and Queue how many may wait.
	Max, Queue int
	// PerUser is how many processes one user may have, running and queued together.
	PerUser int
	// Host runs the processes. With nil they run on the pool's own workers.
	Host Host

	// These fields mean what they do in engine.Config.
	ThreadName              string
	Tenant                  engine.TenantPolicy
	Spawn, AwaitTermination time.Duration
}

// Defaults returns a pool that runs one process at a time, here, and has no queue.
func Defaults() Config {
	return Config{Max: 1, PerUser: engine.Unbounded, Tenant: engine.CallersTenant}
}

// Validate returns every broken rule as an *engine.ConfigError, joined, or nil.
func (c Config) Validate() error {
	var rules core.Validator
	rules.Require(c.PerUser >= 0, "per_user", "must not be negative")
	return errors.Join(c.workers().Validate(), rules.Err())
}

func (c Config) workers() engine.Config {
	w := engine.Defaults(engine.Process)
	w.Max = c.Max
	w.Queue = c.Queue
	w.ThreadName = c.ThreadName
	w.Tenant = c.Tenant
	w.Spawn = c.Spawn
	w.AwaitTermination = c.AwaitTermination
	return w
}
