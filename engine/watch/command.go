package watch

import "time"

// A Command is a Hystrix command, or a circuit breaker of Resilience4j.
type Command struct {
	Name string `json:"name,omitzero"`
	// Pool is empty under semaphore isolation, which uses Permits instead.
	Pool    string               `json:"pool,omitzero"`
	Permits Maybe[int]           `json:"permits,omitzero"`
	Running Maybe[int]           `json:"running,omitzero"`
	Timeout Maybe[time.Duration] `json:"timeout_ns,omitzero"`
	Breaker BreakerState         `json:"breaker,omitzero"`

	Calls         Maybe[int64]    `json:"calls,omitzero"`
	Fallbacks     Maybe[int64]    `json:"fallbacks,omitzero"`
	BreakerOpened Maybe[int64]    `json:"breaker_opened,omitzero"`
	Outcomes      Maybe[Outcomes] `json:"outcomes,omitzero"`
	// Window is how far back the counts go. It is 0 if they go back to the start.
	Window time.Duration `json:"window_ns,omitzero"`
}

// BreakerState is what a circuit breaker does with the next call.
type BreakerState string

// The empty state is unknown.
const (
	BreakerClosed       BreakerState = "closed"
	BreakerOpen         BreakerState = "open"
	BreakerHalfOpen     BreakerState = "half open" // it lets a few trial calls through
	BreakerForcedClosed BreakerState = "forced closed"
	BreakerForcedOpen   BreakerState = "forced open"
	BreakerDisabled     BreakerState = "disabled"
)

// Open reports whether the breaker refuses calls.
func (b BreakerState) Open() bool { return b == BreakerOpen || b == BreakerForcedOpen }
