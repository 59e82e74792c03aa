package watch

import "time"

// A Command is a Hystrix command, or the guards that Resilience4j has under one name.
type Command struct {
	Name string `json:"name,omitzero"`
	// Kind is empty for Hystrix's commands.
	Kind CommandKind `json:"kind,omitzero"`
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

	// Only Resilience4j has the rest.
	Health    BreakerHealth `json:"health,omitzero"`
	RateLimit RateLimiter   `json:"rate_limit,omitzero"`
	// Waiting counts the attempts that wait for one of the Permits, and PermitsRefused those that never got one.
	Waiting        int      `json:"waiting,omitzero"`
	PermitsRefused Refusals `json:"permits_refused,omitzero"`
	// Timeouts counts the attempts that timed out. Only metrics give it, and only if there is a time limiter.
	Timeouts Maybe[int64] `json:"timeouts,omitzero"`
	// TimeoutInterrupts is true in a Go service. The library's own time limiter never interrupts.
	TimeoutInterrupts bool `json:"timeout_interrupts,omitzero"`
	// Attempts is the most that a call may take, or 0 if that is unknown or there is no retry. Retries counts the
	// attempts after a call's first or, in metrics, the calls that had any. It is unknown if there never was a retry.
	Attempts int          `json:"attempts,omitzero"`
	Retries  Maybe[int64] `json:"retries,omitzero"`
}

// A CommandKind says whose rules a command follows.
type CommandKind string

// The kinds of command.
const (
	HystrixCommand      CommandKind = "hystrix"
	Resilience4jCommand CommandKind = "resilience4j"
)

// IsResilience4j reports whether the command follows Resilience4j's rules.
func (c *Command) IsResilience4j() bool { return c.Kind == Resilience4jCommand }

// HasBreaker reports whether the command has a breaker, or may have one.
func (c *Command) HasBreaker() bool { return c.Breaker != NoBreaker }

// BreakerHealth is what a Resilience4j breaker judges by.
type BreakerHealth struct {
	// Calls counts the results in the breaker's window. A result can be among both Errors and Slow.
	Calls  int `json:"calls,omitzero"`
	Errors int `json:"errors,omitzero"`
	Slow   int `json:"slow,omitzero"`
	// SlowAfter is 0 if it is unknown.
	SlowAfter time.Duration `json:"slow_after_ns,omitzero"`
	// OpenedBySlow counts the openings for which there were too many slow calls, but not too many errors. An
	// opening after trials that did not decide has the cause of the opening before it.
	OpenedBySlow int64 `json:"opened_by_slow,omitzero"`
}

// A RateLimiter lets Limit attempts begin in each Period. Those two are 0 if they are unknown.
type RateLimiter struct {
	Limit  int           `json:"limit,omitzero"`
	Period time.Duration `json:"period_ns,omitzero"`
	// Available is how many permits the present period has left. It is unknown if there is no rate limiter.
	Available Maybe[int] `json:"available,omitzero"`
	// Waiting counts the threads that the limiter holds now.
	Waiting int      `json:"waiting,omitzero"`
	Refused Refusals `json:"refused,omitzero"`
}

// Refusals counts the attempts that a limiter has turned away.
type Refusals struct {
	Count  int64         `json:"count,omitzero"`
	Latest time.Duration `json:"latest_ns,omitzero"`
}

// Add counts one more refusal, made at that instant.
func (r *Refusals) Add(at time.Duration) {
	r.Count++
	r.Latest = at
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
	NoBreaker           BreakerState = "none"
)

// Open reports whether the breaker refuses calls.
func (b BreakerState) Open() bool { return b == BreakerOpen || b == BreakerForcedOpen }
