package watch

import (
	"time"
)

// A Snapshot is the state of a source at one moment. Each pool in it is
// consistent in itself; on a real clock the pools are read one after another.
type Snapshot struct {
	Name  string        `json:"name,omitzero"`
	Clock Clock         `json:"clock,omitzero"`
	At    time.Duration `json:"at_ns,omitzero"`
	// Length is how long the source lasts, if its end is known, as a recording's is.
	Length Maybe[time.Duration] `json:"length_ns,omitzero"`
	// Ending is nil while the source runs.
	Ending *Ending `json:"ending,omitzero"`
	// Capabilities says what the source has. Nil stands for an engine's, so read it with Has.
	Capabilities *Capabilities `json:"-"`
	// DumpAge is how long before At the threads were seen, if they are older than the pools' figures. The threads'
	// instants are moved on by DumpAge, so that their ages are those of the dump.
	DumpAge time.Duration `json:"dump_age_ns,omitzero"`
	// Tracked is how long the threads have been followed from dump to dump. It is 0 at the first dump.
	Tracked time.Duration `json:"tracked_ns,omitzero"`
	// Stale is true while the source cannot be reached. Notice says why.
	Stale bool `json:"stale,omitzero"`

	Pools    []Pool    `json:"pools,omitzero"`
	Commands []Command `json:"commands,omitzero"`
	Loaders  []Loader  `json:"loaders,omitzero"`
	// Processes has the processes under way, oldest first, and then the latest to end.
	Processes    []Process     `json:"processes,omitzero"`
	ProcessPools []ProcessPool `json:"process_pools,omitzero"`
	Backends     []Backend     `json:"backends,omitzero"`
	Loads        []Load        `json:"loads,omitzero"`
	// Callers are the threads that belong to no pool.
	Callers []Thread `json:"callers,omitzero"`
	// Resources are the things that threads are waiting for.
	Resources []Resource `json:"resources,omitzero"`
	// Locks are the locks that are held.
	Locks []Resource `json:"locks,omitzero"`
	// Stacks has each different stack once: those of busy threads, the commonest first, and
	// then those of idle threads, likewise.
	Stacks []Stack `json:"stacks,omitzero"`
	// MissingPools are the names to which work was sent although no pool has them.
	MissingPools []string `json:"missing_pools,omitzero"`
	// Down are the instances of a fleet that do not answer.
	Down []DownInstance `json:"down,omitzero"`

	CPU       CPU       `json:"cores,omitzero"`
	Footprint Footprint `json:"footprint,omitzero"`
	// Findings has the worst trouble first, and a cause before its symptoms.
	Findings []Finding `json:"findings,omitzero"`
	// Doubts has what the snapshot is too little to judge. A snapshot that has any is no all-clear.
	Doubts []Doubt `json:"doubts,omitzero"`
	// Notice is a problem with the source itself, such as a saved file that cannot be applied.
	Notice string `json:"notice,omitzero"`
}

// A DownInstance is a process of a fleet that cannot be scraped.
type DownInstance struct {
	Name string `json:"name,omitzero"`
	// LastSeen is when the instance's pools were last read, if the snapshot still has those pools.
	LastSeen Maybe[time.Duration] `json:"last_seen_ns,omitzero"`
}

// An Ending says how a run ended.
type Ending struct {
	By      EndReason `json:"by,omitzero"`
	Verdict string    `json:"verdict,omitzero"` // one sentence
	// Lesson says in plain words what the run showed: what its requests met, and why.
	Lesson  string   `json:"lesson,omitzero"`
	Summary []string `json:"summary,omitzero"`
	Checks  []Check  `json:"checks,omitzero"`
}

// A Check is one of a run's expectations, in words.
type Check struct {
	Text string `json:"text,omitzero"`
	Held bool   `json:"held,omitzero"`
}

// Footprint describes the operating-system process that holds the pools.
type Footprint struct {
	CPU         Maybe[float64] `json:"cpu,omitzero"` // in cores
	MemoryBytes Maybe[uint64]  `json:"memory_bytes,omitzero"`
	Threads     Maybe[int]     `json:"threads,omitzero"`
	Goroutines  Maybe[int]     `json:"goroutines,omitzero"`
	Sockets     Maybe[int]     `json:"sockets,omitzero"`
	// Cores is how many the process may use, such as its container's limit.
	Cores Maybe[float64] `json:"cores,omitzero"`
}
