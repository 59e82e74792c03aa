package watch

import "time"

// A Loader reads a source into a bounded queue. Its figures are those of its latest run.
type Loader struct {
	Name   string
	Status LoaderStatus
	// Reason is the first cause of a failure.
	Reason         string
	Started, Ended time.Duration

	// These count items, of which an entry of the queue may hold several.
	Total                  Maybe[int64]
	Read, Queued, Consumed int64

	// Depth is how many entries are in the queue, and Capacity how many may be.
	Depth, Capacity int
	// Try is the one that a blocked put is on, of Tries. It is 0 if none is blocked.
	Try, Tries int
	// Retries counts the tries after each put's first.
	Retries   int64
	Consumers int

	// Live counts its threads, with any that have outlasted a run that failed.
	Live    int
	Threads []Thread // oldest first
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
