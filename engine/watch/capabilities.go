package watch

// Capabilities says what a source has, beyond the gauges of its pools.
// A source that has only gauges, such as a page of metrics, has the zero value.
type Capabilities struct {
	// Calls is true if the source publishes the events of each call, and so knows its orphans outright.
	Calls bool `json:"calls"`
	// Stacks is true if the snapshot has the stacks of its threads.
	Stacks bool `json:"stacks"`
	// History is true if the source knows what happened between its snapshots, such as a pool's
	// peaks. Without it, a thread's Since is only when the thread was first seen in its state.
	History bool `json:"history"`
	// Settings is true if the source's pools have settings that a path can name.
	Settings bool `json:"settings"`
}

// engineCapabilities are those of a snapshot that states none.
var engineCapabilities = Capabilities{Calls: true, History: true, Settings: true}

// Has returns what the snapshot's source has: its Capabilities or, if they are nil, an engine's.
func (s *Snapshot) Has() Capabilities {
	if s.Capabilities == nil {
		return engineCapabilities
	}
	return *s.Capabilities
}
