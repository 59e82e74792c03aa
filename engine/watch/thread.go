package watch

import (
	"time"
)

// A Thread is a worker, a slot that can be borrowed, or a caller.
type Thread struct {
	ThreadRef
	State State         `json:"state,omitzero"`
	Since time.Duration `json:"since_ns,omitzero"`
	// Detail says what the state is about, such as the backend being read.
	Detail string `json:"detail,omitzero"`
	// Reason is set only by a source that has stacks. A thread that has a Reason has its words as Detail.
	Reason Reason `json:"-"`
	// Deadline is when the current wait will be given up.
	Deadline Maybe[time.Duration] `json:"deadline_ns,omitzero"`
	// Inherited is true if the Deadline has travelled with the work, and is not the wait's own timeout.
	Inherited bool `json:"inherited,omitzero"`
	// Deaf is true if an interrupt would not end the current wait.
	Deaf        bool   `json:"deaf,omitzero"`
	Interrupted bool   `json:"interrupted,omitzero"`
	Tenant      string `json:"tenant,omitzero"`

	// Call is the ID of the call whose work the thread runs, or 0.
	Call   int64  `json:"call,omitzero"`
	Origin Origin `json:"origin,omitzero"`
	// Started is when the thread took up that work.
	Started time.Duration `json:"started_ns,omitzero"`
	// Orphaned is the instant since when nobody has waited for that work. A slot is orphaned if its holder is.
	Orphaned Maybe[time.Duration] `json:"orphaned_ns,omitzero"`

	// Leaked is true for a slot that its borrower never gave back.
	Leaked bool `json:"leaked,omitzero"`

	// WaitsFor names a Resource, if only its holders can end the current wait:
	// no time limit or interrupt is due.
	WaitsFor string `json:"waits_for,omitzero"`

	// Stack is the number of the thread's stack among the snapshot's Stacks, from 1, or 0 if it is unknown.
	Stack int `json:"stack,omitzero"`
	// CPU is how many cores the thread has used since the sample before.
	CPU Maybe[float32] `json:"cpu,omitzero"`
	// Burn is zero unless the thread has kept a processor busy in one function of the application's.
	Burn Burn `json:"burn,omitzero"`

	Traits
}

// A Burn is a spell in which a thread was running inside one function at every dump.
type Burn struct {
	Frame Frame         `json:"frame,omitzero"`
	For   time.Duration `json:"for_ns,omitzero"`
	Cores float32       `json:"cores,omitzero"` // the mean over the spell
}

// A ThreadRef identifies a thread. Names can repeat; an ID does not.
type ThreadRef struct {
	ID   int64  `json:"id,omitzero"`
	Name string `json:"name,omitzero"`
}

// State is what a thread is doing.
type State string

// Being orphaned is not a state, but a mark on any of the busy states.
const (
	Idle       State = "idle"
	Running    State = "running"
	Sleeping   State = "sleeping"
	Reading    State = "reading" // a socket
	Waiting    State = "waiting" // for a future, a slot or a queue
	Blocked    State = "blocked" // on a lock
	InFallback State = "fallback"
)

// A Resource is something that threads wait for. Any one of its holders could
// end their wait.
type Resource struct {
	Name    string  `json:"name,omitzero"`
	Holders []int64 `json:"holders,omitzero"` // thread IDs
	// AllOf takes the place of Holders for a fan-out. It names other resources, every one of which the waiter needs.
	AllOf []string `json:"all_of,omitzero"`
}

// A Reason is what a Waiting thread waits for, as its stack shows.
type Reason int

// The reasons that a rule tells apart. Any other wait has NoReason.
const (
	NoReason Reason = iota
	AwaitsFuture
	AwaitsConnection // from a connection pool
	AwaitsReceiver   // of what a goroutine sends on a channel
)

var reasonWords = [...]string{
	AwaitsFuture:     "a future",
	AwaitsConnection: "a connection",
	AwaitsReceiver:   "a channel's receiver",
}

// String returns the words that follow "waiting for", or nothing for NoReason.
func (r Reason) String() string {
	if r < 0 || int(r) >= len(reasonWords) {
		return ""
	}
	return reasonWords[r]
}
