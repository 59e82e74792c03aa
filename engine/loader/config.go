package loader

import (
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
)

// Config is a loader's settings. Start from [Defaults].
type Config struct {
	// Queue is how many entries may wait. With 0, a put needs a free consumer.
	Queue int
	// A put waits for room for Wait, up to Tries times.
	Wait  time.Duration
	Tries int
	// Consumers is how many threads take entries off the queue.
	Consumers int
}

// Defaults returns a queue of 10, one consumer, and puts that give up after 10 s.
func Defaults() Config {
	return Config{Queue: 10, Wait: 100 * time.Millisecond, Tries: 100, Consumers: 1}
}

// Validate returns every broken rule as an *engine.ConfigError, joined, or nil.
func (c Config) Validate() error {
	var rules core.Validator
	rules.Require(c.Queue >= 0, "queue", "must not be negative")
	rules.Require(c.Wait > 0 && c.Wait != clock.Forever, "wait", "must be above 0, and have an end")
	rules.Require(c.Tries >= 1, "tries", "must be at least 1")
	rules.Require(c.Consumers >= 1, "consumers", "must be at least 1")
	return rules.Err()
}

// totalWait is the time that all the tries take.
func (c Config) totalWait() time.Duration {
	return c.Wait * min(time.Duration(c.Tries), clock.Forever/c.Wait)
}
