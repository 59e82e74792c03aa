package watch

import (
	"math"
	"time"
)

// Unbounded is the value of a limit that is not set.
const Unbounded = math.MaxInt

// TimerPool is the name of the pool whose threads time commands out, and
// TimerThread is the pattern of their names.
const (
	TimerPool   = "hystrix.timer"
	TimerThread = "HystrixTimer-{n}"
)

// BorrowKind is the kind of a pool that lends slots rather than runs workers.
const BorrowKind = "borrow"

// A Snapshot is the state of a source at one moment. Each pool in it is
// consistent in itself; on a real clock the pools are read one after another.
type Snapshot struct {
	Name  string        `json:"name,omitzero"`
	Clock string        `json:"clock,omitzero"` // real, virtual or replay
	At    time.Duration `json:"at_ns,omitzero"`
	// Length is that of a source whose end is known, such as a recording.
	Length Maybe[time.Duration] `json:"length_ns,omitzero"`
	// Ending is nil while the source runs.
	Ending *Ending `json:"ending,omitzero"`

	Pools    []Pool    `json:"pools,omitzero"`
	Commands []Command `json:"commands,omitzero"`
	Loaders  []Loader  `json:"loaders,omitzero"`
	// Processes has those under way, oldest first, and then the latest to end.
	Processes    []Process     `json:"processes,omitzero"`
	ProcessPools []ProcessPool `json:"process_pools,omitzero"`
	Backends     []Backend     `json:"backends,omitzero"`
	Loads        []Load        `json:"loads,omitzero"`
	// Callers are the threads that belong to no pool.
	Callers []Thread `json:"callers,omitzero"`
	// Resources are the things that threads are waiting for.
	Resources []Resource `json:"resources,omitzero"`
	// Locks are those that are held.
	Locks []Resource `json:"locks,omitzero"`
	// MissingPools are the names, of no pool, to which work was sent.
	MissingPools []string `json:"missing_pools,omitzero"`

	Footprint Footprint `json:"footprint,omitzero"`
	Findings  []Finding `json:"findings,omitzero"`
	// Notice is a problem with the source itself, such as a file that it cannot take up.
	Notice string `json:"notice,omitzero"`
}

// An Ending says how a run ended.
type Ending struct {
	By      string   `json:"by,omitzero"`      // done, drain, stuck, limit or signal
	Verdict string   `json:"verdict,omitzero"` // one sentence
	Summary []string `json:"summary,omitzero"`
	Checks  []Check  `json:"checks,omitzero"`
}

// A Check is one of a run's expectations, in words.
type Check struct {
	Text string `json:"text,omitzero"`
	Held bool   `json:"held,omitzero"`
}

// A Pool is a set of workers, or of slots to borrow, and its queue.
type Pool struct {
	Name   string     `json:"name,omitzero"`
	Kind   string     `json:"kind,omitzero"`
	Status PoolStatus `json:"status,omitzero"`

	Core Maybe[int] `json:"core,omitzero"`
	Max  Maybe[int] `json:"max,omitzero"`
	// QueueLimit is the depth at which the queue turns work away.
	QueueLimit Maybe[int] `json:"queue_limit,omitzero"`
	// Ceiling is the most workers that the settings let the pool reach, which
	// may be below Max.
	Ceiling Maybe[int] `json:"ceiling,omitzero"`

	Size    Maybe[int] `json:"size,omitzero"`   // workers, idle ones included
	Active  Maybe[int] `json:"active,omitzero"` // orphans included
	Orphans Maybe[int] `json:"orphans,omitzero"`
	Queued  Maybe[int] `json:"queued,omitzero"`

	PeakSize    Maybe[int] `json:"peak_size,omitzero"`
	PeakQueued  Maybe[int] `json:"peak_queued,omitzero"`
	PeakOrphans Maybe[int] `json:"peak_orphans,omitzero"`

	// Every task submitted is completed, cancelled, rejected, dropped or still there.
	Submitted Maybe[int64] `json:"submitted,omitzero"`
	Completed Maybe[int64] `json:"completed,omitzero"`
	Cancelled Maybe[int64] `json:"cancelled,omitzero"`
	Rejected  Maybe[int64] `json:"rejected,omitzero"`
	Dropped   Maybe[int64] `json:"dropped,omitzero"`

	Failed   Maybe[int64] `json:"failed,omitzero"`   // of those completed
	Timeouts Maybe[int64] `json:"timeouts,omitzero"` // callers that ran out of time
	Orphaned Maybe[int64] `json:"orphaned,omitzero"`
	// WrongTenant counts the tasks that ran as a tenant other than their caller's, and
	// NoTenant those that failed for want of one.
	WrongTenant Maybe[int64] `json:"wrong_tenant,omitzero"`
	NoTenant    Maybe[int64] `json:"no_tenant,omitzero"`
	// Wasted is the worker time spent on callers that had left.
	Wasted Maybe[time.Duration] `json:"wasted_ns,omitzero"`

	// TimeoutsInQueue counts the callers that ran out of time before their work began.
	TimeoutsInQueue Maybe[int64] `json:"timeouts_in_queue,omitzero"`
	Strain          Strain       `json:"strain,omitzero"`
	// LastOrphan is what the last worker to be orphaned was doing then.
	LastOrphan Wait `json:"last_orphan,omitzero"`

	Workers []Thread `json:"workers,omitzero"` // oldest first
}

// Full reports whether the pool is known to have no room for one more task.
func (p *Pool) Full() bool {
	return p.Ceiling.Known && p.QueueLimit.Known && p.Active.Value >= p.Ceiling.Value && p.Queued.Value >= p.QueueLimit.Value
}

// Strain is a pool's spells of having no worker to spare. One lasts from a call that
// has to wait or is turned away, until a call is served at once.
type Strain struct {
	// Overflowed counts the calls for which there was no room even to wait, or no time.
	Overflowed int64 `json:"overflowed,omitzero"`
	// Since is the start of the spell under way.
	Since Maybe[time.Duration] `json:"since_ns,omitzero"`
	// The spell that began at WorstSince had the longest queue, at WorstAt.
	WorstSince  time.Duration `json:"worst_since_ns,omitzero"`
	WorstAt     time.Duration `json:"worst_at_ns,omitzero"`
	LastArrival time.Duration `json:"last_arrival_ns,omitzero"`
	// Callers is the pool whose worker made the last call of a spell, if any.
	Callers string `json:"callers,omitzero"`
}

// A Wait is what a thread is doing, as in Thread.
type Wait struct {
	State  State  `json:"state,omitzero"`
	Detail string `json:"detail,omitzero"`
	Deaf   bool   `json:"deaf,omitzero"`
}

// PoolStatus is how far a pool is through its life.
type PoolStatus string

// A pool only moves down this list.
const (
	Open       PoolStatus = "open"
	Draining   PoolStatus = "draining" // shut down, with workers left
	Terminated PoolStatus = "terminated"
)

// A Thread is a worker, a slot that can be borrowed, or a caller.
type Thread struct {
	ThreadRef
	State State         `json:"state,omitzero"`
	Since time.Duration `json:"since_ns,omitzero"`
	// Detail says what the state is about, such as the backend being read.
	Detail string `json:"detail,omitzero"`
	// Deadline is when the current wait will be given up.
	Deadline Maybe[time.Duration] `json:"deadline_ns,omitzero"`
	// Deaf is true if an interrupt would not end the current wait.
	Deaf        bool   `json:"deaf,omitzero"`
	Interrupted bool   `json:"interrupted,omitzero"`
	Tenant      string `json:"tenant,omitzero"`

	// Call is the call whose work it runs, or 0.
	Call   int64  `json:"call,omitzero"`
	Origin Origin `json:"origin,omitzero"`
	// Started is when it took up that work.
	Started time.Duration `json:"started_ns,omitzero"`
	// Orphaned is the instant since when nobody has waited for that work.
	Orphaned Maybe[time.Duration] `json:"orphaned_ns,omitzero"`

	// Leaked is true for a slot that its borrower never gave back.
	Leaked bool `json:"leaked,omitzero"`

	// WaitsFor names a Resource, if only its holders can end the current wait:
	// no time limit or interrupt is due.
	WaitsFor string `json:"waits_for,omitzero"`
}

// A ThreadRef identifies a thread. Names can repeat; an ID does not.
type ThreadRef struct {
	ID   int64  `json:"id,omitzero"`
	Name string `json:"name,omitzero"`
}

// State is what a thread is doing.
type State string

// Being orphaned is not a state, but a mark on any of the busy ones.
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
}

// A Command is a Hystrix command.
type Command struct {
	Name string `json:"name,omitzero"`
	// Pool is empty under semaphore isolation, which uses Permits instead.
	Pool    string               `json:"pool,omitzero"`
	Permits Maybe[int]           `json:"permits,omitzero"`
	Running Maybe[int]           `json:"running,omitzero"`
	Timeout Maybe[time.Duration] `json:"timeout_ns,omitzero"`
	Breaker BreakerState         `json:"breaker,omitzero"`

	Calls         Maybe[int64]    `json:"calls,omitzero"`
	Fallbacks     Maybe[int64]    `json:"fallbacks,omitzero"`
	BreakerOpened Maybe[int64]    `json:"breaker_opened,omitzero"`
	Outcomes      Maybe[Outcomes] `json:"outcomes,omitzero"`
}

// BreakerState is what a circuit breaker does with the next call.
type BreakerState string

// The empty state is unknown.
const (
	BreakerClosed       BreakerState = "closed"
	BreakerOpen         BreakerState = "open"
	BreakerForcedClosed BreakerState = "forced closed"
	BreakerForcedOpen   BreakerState = "forced open"
	BreakerDisabled     BreakerState = "disabled"
)

// A Backend is a server that workers call.
type Backend struct {
	Name string `json:"name,omitzero"`
	// Latency is its setting, such as "5s". It is empty for an outside server.
	Latency     string        `json:"latency,omitzero"`
	ReadTimeout time.Duration `json:"read_timeout_ns,omitzero"`
	Cancellable bool          `json:"cancellable,omitzero"`
	Requests    int64         `json:"requests,omitzero"`
	// Retries are the requests of attempts after the first. RetrySetting is the path
	// of the number of those attempts, if it has one.
	Retries      int64  `json:"retries,omitzero"`
	RetrySetting string `json:"retry_setting,omitzero"`
	// Serving and Waiting include requests whose client has left.
	Serving     int `json:"serving,omitzero"`
	Waiting     int `json:"waiting,omitzero"`
	PeakServing int `json:"peak_serving,omitzero"`
}

// A Load is a stream of requests.
type Load struct {
	Name     string `json:"name,omitzero"`
	Requests int64  `json:"requests,omitzero"`
	OK       int64  `json:"ok,omitzero"`
	Failed   int64  `json:"failed,omitzero"`
	Degraded int64  `json:"degraded,omitzero"` // of those OK, the ones answered by a fallback
	// Waited is the time that all those requests took, and Longest that of the slowest.
	Waited  time.Duration `json:"waited_ns,omitzero"`
	Longest time.Duration `json:"longest_ns,omitzero"`
	Recent  Recent        `json:"recent,omitzero"`
}

// Recent is how a load's last few requests ended.
type Recent struct {
	Requests int `json:"requests,omitzero"`
	Failed   int `json:"failed,omitzero"`
	Degraded int `json:"degraded,omitzero"`
	// Error is that of the last one to fail.
	Error string `json:"error,omitzero"`
}

// Footprint describes the operating-system process that holds the pools.
type Footprint struct {
	CPU         Maybe[float64] `json:"cpu,omitzero"` // in cores
	MemoryBytes Maybe[uint64]  `json:"memory_bytes,omitzero"`
	Threads     Maybe[int]     `json:"threads,omitzero"`
	Goroutines  Maybe[int]     `json:"goroutines,omitzero"`
	Sockets     Maybe[int]     `json:"sockets,omitzero"`
}

// A Finding is something wrong, in plain words.
type Finding struct {
	ID      string `json:"id"`
	Subject string `json:"subject"`
	// Why is the evidence.
	Why   string `json:"why"`
	Cause string `json:"cause"`
	Fix   string `json:"fix"`
	// Setting is the path of the setting to change, if there is one, and Try a value for it.
	Setting string `json:"setting"`
	Try     string `json:"try"`
}
