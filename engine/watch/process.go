package watch

import "time"

// ProcessKind is the kind of a pool that runs users' processes.
const ProcessKind = "process"

// A ProcessPool is what a Pool of the same name has for being of ProcessKind.
type ProcessPool struct {
	Name string
	// Host is empty if its processes run here.
	Host    string
	PerUser int
	Users   []Usage // by name
}

// Usage is how many places one user holds in a pool.
type Usage struct {
	User            string
	Running, Queued int
}

// A Process is a user's long job.
type Process struct {
	Call                   int64
	Name, User, Pool, Host string
	Status                 ProcessStatus
	// Reason says why it failed or was cancelled.
	Reason string
	// Since is when it took that status.
	Since time.Duration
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
