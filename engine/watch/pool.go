package watch

import (
	"math"
	"time"
)

// Unbounded is the value of a limit that is not set.
const Unbounded = math.MaxInt

// MostInspected is how many tasks of a queue are looked at. In a longer queue, CancelledInQueue is a lower bound.
const MostInspected = 1000

// Crowd is a number of threads that is too large for a screen to show them one by one.
const Crowd = 1000

// TimerPool is the name of the pool whose threads time commands out, and
// TimerThread is the pattern of their names.
const (
	TimerPool   = "hystrix.timer"
	TimerThread = "HystrixTimer-{n}"
)

// These pools fire the timeouts of Resilience4j's commands, and make their retries. Each has a pattern for the names
// of its threads.
const (
	TimeLimiterPool   = "resilience4j.timer"
	TimeLimiterThread = "pool-1-thread-{n}"
	RetryPool         = "resilience4j.retry"
	RetryThread       = "pool-2-thread-{n}"
)

// IsTimerPool reports whether the named pool is one that the engine keeps for its commands, and not the application's.
func IsTimerPool(name string) bool {
	return name == TimerPool || name == TimeLimiterPool || name == RetryPool
}

// A Pool is a set of workers, or of slots to borrow, and its queue.
type Pool struct {
	Name   string     `json:"name,omitzero"`
	Kind   PoolKind   `json:"kind,omitzero"`
	Status PoolStatus `json:"status,omitzero"`

	Core Maybe[int] `json:"core,omitzero"`
	Max  Maybe[int] `json:"max,omitzero"`
	// QueueLimit is the depth at which the queue turns work away.
	QueueLimit Maybe[int] `json:"queue_limit,omitzero"`
	// WhenFull is what becomes of the work that is turned away: a scenario's word, such as caller-runs, or else
	// the name of the application's own policy. It is empty if the source does not say.
	WhenFull string `json:"when_full,omitzero"`
	// Ceiling is the most workers that the settings let the pool reach, which
	// may be below Max.
	Ceiling Maybe[int] `json:"ceiling,omitzero"`

	Size    Maybe[int] `json:"size,omitzero"`   // workers, idle ones included
	Active  Maybe[int] `json:"active,omitzero"` // orphans included
	Orphans Maybe[int] `json:"orphans,omitzero"`
	Queued  Maybe[int] `json:"queued,omitzero"`
	// Scheduled is known only for a scheduler. It counts the tasks that wait for their time, and perhaps for a
	// worker too. Queued is then unknown, unless a worker is free.
	Scheduled Maybe[int] `json:"scheduled,omitzero"`
	// Stuck counts the workers that have long been in one wait that ought to end. It is set with the findings, and only
	// for a source that has stacks.
	Stuck Maybe[int] `json:"stuck,omitzero"`
	// CancelledInQueue counts those of Queued that have been cancelled, and hold their places until a worker comes to
	// them or the pool is purged. A source may look at only the first MostInspected tasks of a queue.
	CancelledInQueue Maybe[int] `json:"cancelled_in_queue,omitzero"`
	// Stalled counts the callers that wait for room in a full queue.
	Stalled int `json:"stalled,omitzero"`
	// Suspected is true if the orphans are inferred from outside.
	Suspected bool `json:"suspected,omitzero"`

	PeakSize    Maybe[int] `json:"peak_size,omitzero"`
	PeakQueued  Maybe[int] `json:"peak_queued,omitzero"`
	PeakOrphans Maybe[int] `json:"peak_orphans,omitzero"`

	// Every task submitted is completed, cancelled, rejected, dropped or still there.
	Submitted Maybe[int64] `json:"submitted,omitzero"`
	Completed Maybe[int64] `json:"completed,omitzero"`
	Cancelled Maybe[int64] `json:"cancelled,omitzero"`
	Rejected  Maybe[int64] `json:"rejected,omitzero"`
	Dropped   Maybe[int64] `json:"dropped,omitzero"`

	Failed   Maybe[int64] `json:"failed,omitzero"`   // the completed tasks that failed
	Timeouts Maybe[int64] `json:"timeouts,omitzero"` // callers that ran out of time
	Orphaned Maybe[int64] `json:"orphaned,omitzero"`
	// WrongTenant counts the tasks that ran as a tenant other than their caller's. NoTenant counts the tasks that
	// failed because they had no tenant.
	WrongTenant Maybe[int64] `json:"wrong_tenant,omitzero"`
	NoTenant    Maybe[int64] `json:"no_tenant,omitzero"`
	// Wasted is the worker time spent on callers that had left.
	Wasted Maybe[time.Duration] `json:"wasted_ns,omitzero"`

	// TimeoutsInQueue counts the callers that ran out of time before their work began.
	TimeoutsInQueue Maybe[int64] `json:"timeouts_in_queue,omitzero"`
	Saturation      Saturation   `json:"strain,omitzero"`
	Flow            Flow         `json:"flow,omitzero"`
	// Times has the times of the tasks that have ended on a worker, by load.
	Times []TaskTimes `json:"times,omitzero"`
	// LastOrphan is what the latest orphan was doing when its caller left. An orphan that had done nothing yet counts
	// only if there is no other.
	LastOrphan Wait `json:"last_orphan,omitzero"`
	// Patience is how long the latest caller to run out of time had waited.
	Patience time.Duration `json:"patience_ns,omitzero"`
	// Rejection is set only for a pool that is known from a log.
	Rejection Rejection `json:"rejection,omitzero"`

	Workers []Thread `json:"workers,omitzero"` // oldest first
}

// Full reports whether the pool is known to have no room for one more task.
func (p *Pool) Full() bool {
	allBusy := p.Ceiling.Known && p.Active.Value >= p.Ceiling.Value
	queueFull := p.QueueLimit.Known && p.Queued.Value >= p.QueueLimit.Value
	return allBusy && queueFull
}

// Saturation describes the spells in which a pool has no worker to spare. A spell lasts from a call that has to wait
// or is turned away, until a call is served at once.
type Saturation struct {
	// Overflowed counts the calls that found no room even to wait, or waited for too long.
	Overflowed int64 `json:"overflowed,omitzero"`
	// Since is the start of the spell under way.
	Since Maybe[time.Duration] `json:"since_ns,omitzero"`
	// WorstSince is the start of the spell that had the longest queue, and WorstAt is when that queue was longest.
	WorstSince  time.Duration `json:"worst_since_ns,omitzero"`
	WorstAt     time.Duration `json:"worst_at_ns,omitzero"`
	LastArrival time.Duration `json:"last_arrival_ns,omitzero"`
	// Callers names the pool whose worker made the latest call of a spell, if a pool's worker made it.
	Callers string `json:"callers,omitzero"`
	// Latest is when a call last had to wait or was turned away.
	Latest time.Duration `json:"latest_ns,omitzero"`
	// HeldBy is what the workers, or the holders of the slots, were most often seen doing during the spells.
	HeldBy Wait `json:"held_by,omitzero"`
}

// TaskTimes adds up the times of one load's tasks in a pool. Load is empty for the tasks of no load.
type TaskTimes struct {
	Load  string `json:"load,omitzero"`
	Tasks int64  `json:"tasks,omitzero"`
	// Queued and Ran are in seconds, because a sum over many tasks can overflow a Duration.
	Queued float64 `json:"queued_s,omitzero"`
	Ran    float64 `json:"ran_s,omitzero"`
	// LastDelayed is when a task last ended that had been in the queue for longer than it ran.
	LastDelayed time.Duration `json:"last_delayed_ns,omitzero"`
}

// A Wait is what a thread is doing. Its fields mean what they do in a Thread.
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
