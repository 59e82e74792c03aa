package watch

import (
	"fmt"
	"slices"
	"time"
)

// An Event is one thing that happened. Its kind says which fields are set.
type Event struct {
	At   time.Duration `json:"at_ns,omitzero"`
	Kind EventKind     `json:"kind"`
	// Thread is where the event happened. It is zero outside the source's threads.
	Thread ThreadRef `json:"thread,omitzero"`
	Origin Origin    `json:"origin,omitzero"`

	// Call, Step, Target and Pool are set on every event of a call.
	Call   int64  `json:"call,omitzero"`
	Step   Step   `json:"step,omitzero"`
	Target string `json:"target,omitzero"`
	Pool   string `json:"pool,omitzero"`

	Worker   ThreadRef     `json:"worker,omitzero"`
	Tenant   string        `json:"tenant,omitzero"` // the caller's for Called, the work's for WorkStarted
	Outcome  Outcome       `json:"outcome,omitzero"`
	Work     WorkResult    `json:"work,omitzero"`
	Degraded bool          `json:"degraded,omitzero"`
	Took     time.Duration `json:"took_ns,omitzero"`
	Text     string        `json:"text,omitzero"`
	Sighting *Sighting     `json:"sighting,omitzero"`
	// Attempt is set, from 1, on every event of a Resilience4j command's call. It is also set, from 2, on the Noted
	// event with which a retry step begins another attempt.
	Attempt int `json:"attempt,omitzero"`
}

// An AttemptID identifies one attempt of a call. A call that cannot be retried has one.
type AttemptID struct {
	Call int64
	// Attempt counts from 1.
	Attempt int
}

// AttemptID returns the attempt that the event of a call belongs to.
func (e *Event) AttemptID() AttemptID { return AttemptID{e.Call, max(e.Attempt, 1)} }

// A Sighting is how a thread or a pool looked in a sample.
type Sighting struct {
	State   State `json:"state,omitzero"`
	Active  int   `json:"active,omitzero"`
	Orphans int   `json:"orphans,omitzero"` // 1 for a thread that is an orphan
	Queued  int   `json:"queued,omitzero"`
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
	WorkEnded                 // Work says how, also for work that never began
	TimedOut                  // Took is the time allowed
	Orphaned                  // Worker has run on for Took since its caller left
	FallbackStarted           // on Thread
	FallbackEnded             // as Outcome
	Returned                  // the caller goes on, with Outcome, after Took

	// RequestEnded has Outcome, Degraded and Took.
	RequestEnded
	// Interrupted says that Worker was sent an interrupt.
	Interrupted
	// BreakerChanged says that the breaker of command Target opened if Outcome is Failure, closed if it is Success,
	// and became half open if it is Unfinished.
	BreakerChanged
	// Changed describes a change made to the source while it runs.
	Changed
	// Sent says that a request went to the backend Target.
	Sent
	// Received says how that request ended, as Outcome.
	Received
	// Noted is a line that a task logged.
	Noted
	// Warned is a line that a task logged about something that went wrong.
	Warned
	// Sighted is a sample of Worker, which has been in that state for Took, or else a sample of Pool.
	Sighted
	// Skipped says that events were lost on their way from another process.
	Skipped
	// Caption is Text for whoever watches, from a scenario's say or a user's note. It begins a chapter.
	Caption
	// Retried is an event of a call. Another attempt begins, Took after the one before was answered with Outcome.
	Retried
)

var kindNames = []string{
	"called", "admitted", "queued", "stalled", "refused", "work_started", "work_ended", "timed_out", "orphaned",
	"fallback_started", "fallback_ended", "returned", "request_ended", "interrupted", "breaker_changed", "changed",
	"sent", "received", "noted", "warned", "sighted", "skipped", "caption", "retried",
}

// MarshalText writes the kind's name, such as work_started.
func (k EventKind) MarshalText() ([]byte, error) {
	if int(k) >= len(kindNames) {
		return nil, fmt.Errorf("there is no kind of event %d", k)
	}
	return []byte(kindNames[k]), nil
}

// UnmarshalText reads what MarshalText wrote.
func (k *EventKind) UnmarshalText(name []byte) error {
	i := slices.Index(kindNames, string(name))
	if i < 0 {
		return fmt.Errorf("there is no kind of event %.40q", name)
	}
	*k = EventKind(i)
	return nil
}
