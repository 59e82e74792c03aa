package watch

import "time"

// An Event is one thing that happened. Its kind says which fields are set.
type Event struct {
	At   time.Duration
	Kind EventKind
	// Thread is where it happened. It is zero outside the source's threads.
	Thread ThreadRef
	Origin Origin

	// Call, Step, Target and Pool are set on every event of a call.
	Call   int64
	Step   Step
	Target string
	Pool   string

	Worker   ThreadRef
	Tenant   string // the caller's when it is Called, and the work's when that starts
	Outcome  Outcome
	Work     WorkResult
	Degraded bool
	Took     time.Duration
	Text     string
}

// EventKind says what an event is about.
type EventKind uint8

// The events of a call. Text is the reason for a decision, or an error.
const (
	Called          EventKind = iota
	Admitted                  // given a worker, a slot or a permit
	Queued                    // admitted, to wait for a worker
	Stalled                   // the caller waits to be admitted
	Refused                   // rejected or short-circuited
	WorkStarted               // on Worker; Took is the wait for it
	WorkEnded                 // as Work, which includes never having begun
	TimedOut                  // Took is the time allowed
	Orphaned                  // Worker has run on for Took since its caller left
	FallbackStarted           // on Thread
	FallbackEnded             // as Outcome
	Returned                  // the caller goes on, with Outcome, after Took

	// RequestEnded has Outcome, Degraded and Took.
	RequestEnded
	// Interrupted says that Worker was sent an interrupt.
	Interrupted
	// BreakerChanged says that the breaker of command Target opened or closed.
	BreakerChanged
	// Changed describes a change made to the source while it runs.
	Changed
	// Sent says that a request went to the backend Target.
	Sent
	// Received says how that request ended, as Outcome.
	Received
	// Noted is a line that a task logged.
	Noted
	// Warned is such a line about something that went wrong.
	Warned
)
