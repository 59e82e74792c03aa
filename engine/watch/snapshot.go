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
	Name  string
	Clock string // real or virtual
	At    time.Duration
	// Ending is nil while the source runs.
	Ending *Ending

	Pools    []Pool
	Commands []Command
	Loaders  []Loader
	// Processes has those under way, oldest first, and then the latest to end.
	Processes    []Process
	ProcessPools []ProcessPool
	Backends     []Backend
	Loads        []Load
	// Callers are the threads that belong to no pool.
	Callers []Thread
	// Resources are the things that threads are waiting for.
	Resources []Resource
	// Locks are those that are held.
	Locks []Resource
	// MissingPools are the names, of no pool, to which work was sent.
	MissingPools []string

	Footprint Footprint
	Findings  []Finding
	// Notice is a problem with the source itself, such as a file that it cannot take up.
	Notice string
}

// An Ending says how a run ended.
type Ending struct {
	By      string // done, drain, stuck, limit or signal
	Verdict string // one sentence
	Summary []string
	Checks  []Check
}

// A Check is one of a run's expectations, in words.
type Check struct {
	Text string
	Held bool
}

// A Pool is a set of workers, or of slots to borrow, and its queue.
type Pool struct {
	Name   string
	Kind   string
	Status PoolStatus

	Core, Max Maybe[int]
	// QueueLimit is the depth at which the queue turns work away.
	QueueLimit Maybe[int]
	// Ceiling is the most workers that the settings let the pool reach, which
	// may be below Max.
	Ceiling Maybe[int]

	Size    Maybe[int] // workers, idle ones included
	Active  Maybe[int] // orphans included
	Orphans Maybe[int]
	Queued  Maybe[int]

	PeakSize, PeakQueued, PeakOrphans Maybe[int]

	// Every task submitted is completed, cancelled, rejected, dropped or still there.
	Submitted, Completed, Cancelled, Rejected, Dropped Maybe[int64]

	Failed   Maybe[int64] // of those completed
	Timeouts Maybe[int64] // callers that ran out of time
	Orphaned Maybe[int64]
	// WrongTenant counts the tasks that ran as a tenant other than their caller's, and
	// NoTenant those that failed for want of one.
	WrongTenant, NoTenant Maybe[int64]
	// Wasted is the worker time spent on callers that had left.
	Wasted Maybe[time.Duration]

	// TimeoutsInQueue counts the callers that ran out of time before their work began.
	TimeoutsInQueue Maybe[int64]
	Strain          Strain
	// LastOrphan is what the last worker to be orphaned was doing then.
	LastOrphan Wait

	Workers []Thread // oldest first
}

// Full reports whether the pool is known to have no room for one more task.
func (p *Pool) Full() bool {
	return p.Ceiling.Known && p.QueueLimit.Known && p.Active.Value >= p.Ceiling.Value && p.Queued.Value >= p.QueueLimit.Value
}

// Strain is a pool's spells of having no worker to spare. One lasts from a call that
// has to wait or is turned away, until a call is served at once.
type Strain struct {
	// Overflowed counts the calls for which there was no room even to wait, or no time.
	Overflowed int64
	// Since is the start of the spell under way.
	Since Maybe[time.Duration]
	// The spell that began at WorstSince had the longest queue, at WorstAt.
	WorstSince, WorstAt time.Duration
	LastArrival         time.Duration
	// Callers is the pool whose worker made the last call of a spell, if any.
	Callers string
}

// A Wait is what a thread is doing, as in Thread.
type Wait struct {
	State  State
	Detail string
	Deaf   bool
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
	State State
	Since time.Duration
	// Detail says what the state is about, such as the backend being read.
	Detail string
	// Deadline is when the current wait will be given up.
	Deadline Maybe[time.Duration]
	// Deaf is true if an interrupt would not end the current wait.
	Deaf        bool
	Interrupted bool
	Tenant      string

	// Call is the call whose work it runs, or 0.
	Call   int64
	Origin Origin
	// Started is when it took up that work.
	Started time.Duration
	// Orphaned is the instant since when nobody has waited for that work.
	Orphaned Maybe[time.Duration]

	// Leaked is true for a slot that its borrower never gave back.
	Leaked bool

	// WaitsFor names a Resource, if only its holders can end the current wait:
	// no time limit or interrupt is due.
	WaitsFor string
}

// A ThreadRef identifies a thread. Names can repeat; an ID does not.
type ThreadRef struct {
	ID   int64
	Name string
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
	Name    string
	Holders []int64 // thread IDs
}

// A Command is a Hystrix command.
type Command struct {
	Name string
	// Pool is empty under semaphore isolation, which uses Permits instead.
	Pool             string
	Permits, Running Maybe[int]
	Timeout          Maybe[time.Duration]
	Breaker          BreakerState

	Calls, Fallbacks, BreakerOpened Maybe[int64]
	Outcomes                        Maybe[Outcomes]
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
	Name string
	// Latency is its setting, such as "5s". It is empty for an outside server.
	Latency     string
	ReadTimeout time.Duration
	Cancellable bool
	Requests    int64
	// Retries are the requests of attempts after the first. RetrySetting is the path
	// of the number of those attempts, if it has one.
	Retries      int64
	RetrySetting string
	// Serving and Waiting include requests whose client has left.
	Serving, Waiting, PeakServing int
}

// A Load is a stream of requests.
type Load struct {
	Name                 string
	Requests, OK, Failed int64
	Degraded             int64 // of those OK, the ones answered by a fallback
	// Waited is the time that all those requests took, and Longest that of the slowest.
	Waited, Longest time.Duration
	Recent          Recent
}

// Recent is how a load's last few requests ended.
type Recent struct {
	Requests, Failed, Degraded int
	// Error is that of the last one to fail.
	Error string
}

// Footprint describes the operating-system process that holds the pools.
type Footprint struct {
	CPU                          Maybe[float64] // in cores
	MemoryBytes                  Maybe[uint64]
	Threads, Goroutines, Sockets Maybe[int]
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
