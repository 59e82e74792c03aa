package engine

import (
	"time"

	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// Hooks tell a program what its own figures need, such as a histogram of waits. They cost far less than a feed, and
// miss nothing. Either may be nil. They are called on any thread, and under a pool's lock, so they must be quick and
// must not call the engine.
type Hooks struct {
	// Started is called when a call gets a worker or a slot of a pool, with how long the call has waited for that.
	Started func(pool string, waited time.Duration)
	// Dropped is called when a task is thrown away, with the request that submitted it.
	Dropped func(origin watch.Origin)
}

// SetHooks replaces the engine's hooks.
func (e *Engine) SetHooks(hooks Hooks) { e.runtime().SetHooks(core.Hooks(hooks)) }
