package watch

import "time"

// A ProcessPool has the figures that only a pool of ProcessKind has. The Pool of the same name has the rest.
type ProcessPool struct {
	Name string `json:"name,omitzero"`
	// Host is empty if the pool's processes run in this program.
	Host    string  `json:"host,omitzero"`
	PerUser int     `json:"per_user,omitzero"`
	Users   []Usage `json:"users,omitzero"` // by name
	// WorstHog is the user who has run most processes while another user waited, or nil.
	WorstHog *Hog `json:"last_hog,omitzero"`
}

// A Hog is a user who runs most of a pool's processes, while the Waiter runs none.
type Hog struct {
	User    string `json:"user,omitzero"`
	Running int    `json:"running,omitzero"`
	// Of is how many processes the pool runs in all.
	Of     int    `json:"of,omitzero"`
	Waiter string `json:"waiter,omitzero"`
}

// Usage is how many places one user holds in a pool.
type Usage struct {
	User    string `json:"user,omitzero"`
	Running int    `json:"running,omitzero"`
	Queued  int    `json:"queued,omitzero"`
}

// A Process is a user's long job.
type Process struct {
	Call   int64         `json:"call,omitzero"`
	Name   string        `json:"name,omitzero"`
	User   string        `json:"user,omitzero"`
	Pool   string        `json:"pool,omitzero"`
	Host   string        `json:"host,omitzero"`
	Status ProcessStatus `json:"status,omitzero"`
	// Reason says why the process failed or was cancelled.
	Reason string `json:"reason,omitzero"`
	// Since is when the process took its Status.
	Since time.Duration `json:"since_ns,omitzero"`
}

// ProcessStatus is how far a process has come.
type ProcessStatus string

// A process only moves down this list, and the last three are final.
const (
	ProcessQueued    ProcessStatus = "queued"
	ProcessRunning   ProcessStatus = "running"
	ProcessSucceeded ProcessStatus = "succeeded"
	ProcessFailed    ProcessStatus = "failed"
	ProcessCancelled ProcessStatus = "cancelled"
)

// Final reports whether the status can no longer change.
func (s ProcessStatus) Final() bool {
	return s == ProcessSucceeded || s == ProcessFailed || s == ProcessCancelled
}
