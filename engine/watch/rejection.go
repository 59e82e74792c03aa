package watch

// A Rejection is what a log says of the work that a pool has turned away. The pool's other fields
// have whatever figures the latest such line gave.
type Rejection struct {
	// Kind is that of the latest line. It is empty if the pool is not known from a log.
	Kind RejectionKind `json:"kind,omitzero"`
	// Lines is how many lines of the log have said so, up to this snapshot.
	Lines int `json:"lines,omitzero"`
	// Place is the innermost frame of the application's own code in the stack trace below the line, or zero.
	Place Frame `json:"place,omitzero"`
}

// A RejectionKind says why a pool turned work away.
type RejectionKind string

// Only the first three mean that the pool was saturated.
const (
	RejectedFull      RejectionKind = "full"       // every worker or slot was taken, and the work could not wait
	RejectedQueueFull RejectionKind = "queue-full" // the queue was at its limit
	RejectedTimeout   RejectionKind = "timeout"    // no slot came free while the caller waited
	// RejectedNoConnection is a timeout in a pool that had no connections to lend, as it could not open any.
	RejectedNoConnection RejectionKind = "no-connection"
	RejectedShutDown     RejectionKind = "shut-down"
)

// Saturated reports whether the work was turned away for want of room.
func (k RejectionKind) Saturated() bool {
	return k == RejectedFull || k == RejectedQueueFull || k == RejectedTimeout
}
