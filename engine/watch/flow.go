package watch

import "time"

// A Flow is how work went through a pool between some recent samples. It is measured only for a source that has no
// calls. The zero Flow says that nothing has been measured.
type Flow struct {
	// Over is the time from the first of the samples to the last.
	Over time.Duration `json:"over_ns,omitzero"`
	// Arrivals and Completions are in tasks a second. Arrivals leaves out the tasks that were rejected.
	Arrivals    float64 `json:"arrivals,omitzero"`
	Completions float64 `json:"completions,omitzero"`
	// Useful is the mean number of busy workers that were not orphans.
	Useful float64 `json:"useful,omitzero"`
	// FirstQueued is the queue's depth in the first of the samples, and MostQueued is its greatest depth in any.
	FirstQueued int `json:"first_queued,omitzero"`
	MostQueued  int `json:"most_queued,omitzero"`
}

// CompletionRate returns the tasks completed in a second, if that has been measured.
func (f Flow) CompletionRate() Maybe[float64] {
	return Maybe[float64]{Value: f.Completions, Known: f.Over > 0}
}
