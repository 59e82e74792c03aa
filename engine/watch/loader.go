package watch

import "time"

// A Loader reads a source into a bounded queue. Its figures are those of its latest run.
type Loader struct {
	Name   string       `json:"name,omitzero"`
	Status LoaderStatus `json:"status,omitzero"`
	// Reason is the first cause of a failure.
	Reason  string        `json:"reason,omitzero"`
	Started time.Duration `json:"started_ns,omitzero"`
	Ended   time.Duration `json:"ended_ns,omitzero"`

	// These fields count items. One entry of the queue may hold several items.
	Total    Maybe[int64] `json:"total,omitzero"`
	Read     int64        `json:"read,omitzero"`
	Queued   int64        `json:"queued,omitzero"`
	Consumed int64        `json:"consumed,omitzero"`

	// Depth is how many entries are in the queue, and Capacity how many may be.
	Depth    int `json:"depth,omitzero"`
	Capacity int `json:"capacity,omitzero"`
	// Try is which of its Tries a blocked put is on. It is 0 if no put is blocked.
	Try   int `json:"try,omitzero"`
	Tries int `json:"tries,omitzero"`
	// Retries counts the tries after each put's first.
	Retries   int64 `json:"retries,omitzero"`
	Consumers int   `json:"consumers,omitzero"`

	// Busy is how many of the consumers have an entry.
	Busy int `json:"busy,omitzero"`
	// Live counts the loader's threads, including any that have outlasted a failed run.
	Live    int      `json:"live,omitzero"`
	Threads []Thread `json:"threads,omitzero"` // oldest first
}

// LoaderStatus is how far a loader's latest run has come.
type LoaderStatus string

// A loader is idle until its first run.
const (
	LoaderIdle    LoaderStatus = "idle"
	LoaderRunning LoaderStatus = "running"
	LoaderDone    LoaderStatus = "done"
	LoaderFailed  LoaderStatus = "failed"
)
