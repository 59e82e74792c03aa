package meters

import (
	"cmp"
	"math"
	"time"

	"github.com/prometheus/common/model"

	"github.com/pooltop/pooltop/engine/watch"
)

// A role is what a metric says of its pool or command. Most are named after a field of watch.Pool.
type role int

const (
	active role = iota + 1
	size
	coreSize
	maxSize
	ceiling
	queued
	queueLimit
	queueRemaining     // the free places in the queue
	rejectionThreshold // Hystrix's second limit on the queue
	available          // the free slots of a pool that lends them
	idle               // the connections that are open and not lent
	routeLimit         // the most connections to one host
	orphans
	submitted
	completed
	rejected
	dropped
	timeouts
	orphaned
	wastedSeconds

	running     // a command's calls
	breakerOpen // 1 or 0

	// These count the results in a Resilience4j breaker's window. The slow ones are among the others too.
	windowSuccesses
	windowErrors
	windowSlowSuccesses
	windowSlowErrors
	ratePermits // that the present period has left
	rateWaiters
	retriedSuccesses // the calls that took more than one attempt
	retriedFailures

	// Each of these is 1 while a breaker is in that state.
	stateClosed
	stateOpen
	stateHalfOpen
	stateForcedOpen
	stateForcedClosed
	stateDisabled
)

// breakerStates has the worst state first, because a breaker that changes during a scrape may show two.
var breakerStates = []struct {
	role  role
	state watch.BreakerState
}{
	{stateForcedOpen, watch.BreakerForcedOpen},
	{stateOpen, watch.BreakerOpen},
	{stateHalfOpen, watch.BreakerHalfOpen},
	{stateClosed, watch.BreakerClosed},
	{stateForcedClosed, watch.BreakerForcedClosed},
	{stateDisabled, watch.BreakerDisabled},
}

// An entry is all that the metrics say of one pool or command.
type entry struct {
	entryKey
	// kind is a pool's, and poolName is a command's.
	kind     watch.PoolKind
	poolName string
	values   map[role]float64
}

// An entryKey keeps apart the pools that have one name, and differ in their library or in some other label.
type entryKey struct {
	family *family
	name   string
	// otherLabels stands for the labels that the library did not set.
	otherLabels model.Fingerprint
}

// limit returns a count that may be watch.Unbounded. Tomcat gives -1 with virtual threads, which is unknown.
func (e *entry) limit(r role) watch.Maybe[int] {
	value, given := e.values[r]
	switch {
	case !given || value < 0:
		return watch.Maybe[int]{}
	case value >= math.MaxInt32: // Integer.MAX_VALUE is how Java says unbounded
		return watch.Known(watch.Unbounded)
	case value == 0 && r == maxSize && e.family.zeroMaxIsUnbounded:
		return watch.Known(watch.Unbounded)
	default:
		return watch.Known(int(value))
	}
}

// gauge returns a count that cannot be unbounded.
func (e *entry) gauge(r role) watch.Maybe[int] {
	if count := e.limit(r); count.Value != watch.Unbounded {
		return count
	}
	return watch.Maybe[int]{}
}

// counter returns a running total.
func (e *entry) counter(r role) watch.Maybe[int64] {
	const maxExactFloat = 1 << 53
	if value, given := e.values[r]; given && value >= 0 && value <= maxExactFloat {
		return watch.Known(int64(value))
	}
	return watch.Maybe[int64]{}
}

func (e *entry) pool() watch.Pool {
	pool := watch.Pool{
		Name:       e.name,
		Kind:       e.kind,
		Core:       e.limit(coreSize),
		Max:        e.limit(maxSize),
		Ceiling:    cmp.Or(e.limit(ceiling), e.limit(maxSize)),
		QueueLimit: e.queueLimit(),
		Size:       e.gauge(size),
		Active:     e.gauge(active),
		Queued:     e.gauge(queued),
		Orphans:    e.gauge(orphans),
		Submitted:  e.counter(submitted),
		Completed:  e.counter(completed),
		Rejected:   e.counter(rejected),
		Dropped:    e.counter(dropped),
		Timeouts:   e.counter(timeouts),
		Orphaned:   e.counter(orphaned),
	}
	pool.Suspected = pool.Kind == watch.HystrixKind && !pool.Orphans.Known
	if e.counter(wastedSeconds).Known {
		pool.Wasted = watch.Known(time.Duration(e.values[wastedSeconds] * float64(time.Second)))
	}
	if pool.Kind == watch.BorrowKind {
		e.inferSlots(&pool)
	}
	if e.family.growsOnlyWhenFull {
		e.inferWorkers(&pool)
	}
	return pool
}

// inferSlots fills in what follows from the metrics of a pool that lends slots.
func (e *entry) inferSlots(pool *watch.Pool) {
	if free := e.gauge(available); free.Known && e.gauge(maxSize).Known {
		pool.Size = pool.Max
		pool.Active = watch.Known(max(pool.Max.Value-free.Value, 0))
	}
	if unused := e.gauge(idle); unused.Known && pool.Active.Known {
		pool.Size = watch.Known(pool.Active.Value + unused.Value)
	}
	// Callers that wait while the pool is below its maximum are held back by the limit of their route.
	perRoute := e.gauge(routeLimit).Value
	lent := pool.Active.Value
	if pool.Queued.Value > 0 && perRoute > 0 && lent >= perRoute && lent < e.gauge(maxSize).Value {
		pool.Ceiling = pool.Active
	}
}

// inferWorkers fills in what follows from the rules of a ThreadPoolExecutor.
func (e *entry) inferWorkers(pool *watch.Pool) {
	if pool.QueueLimit.Value == watch.Unbounded && pool.Core.Known {
		pool.Ceiling = watch.Known(max(pool.Core.Value, 1))
	}
	switch {
	case e.isScheduler():
		pool.Scheduled = pool.Queued
		hasFreeWorker := pool.Active.Known && pool.Active.Value < pool.Size.Value // which would take a task that is due
		pool.Queued = watch.Maybe[int]{Known: hasFreeWorker}
	case !pool.Active.Known && pool.Queued.Value > 0: // work is queued only while every worker is busy
		pool.Active = pool.Size
	}
}

// isScheduler recognises a ScheduledThreadPoolExecutor that holds tasks. It has no maximum, and its queue claims
// Integer.MAX_VALUE free places whatever it holds, where an executor's usual queue subtracts its tasks.
func (e *entry) isScheduler() bool {
	return e.gauge(queued).Value > 0 &&
		e.limit(maxSize).Value == watch.Unbounded &&
		e.limit(queueRemaining).Value == watch.Unbounded
}

func (e *entry) queueLimit() watch.Maybe[int] {
	// An unbounded queue has Integer.MAX_VALUE places, less a depth that was read at another moment.
	const remainingIfUnbounded = 1e9
	remaining := e.limit(queueRemaining)
	depth := e.gauge(queued)
	limit := e.limit(queueLimit)
	threshold := e.limit(rejectionThreshold)
	switch {
	case e.family.unboundedQueue, remaining.Value > remainingIfUnbounded:
		return watch.Known(watch.Unbounded)
	case remaining.Known && depth.Known:
		return watch.Known(remaining.Value + depth.Value)
	case e.values[queueLimit] < 0: // Hystrix's -1 is a SynchronousQueue
		return watch.Known(0)
	case limit.Known && threshold.Known:
		return watch.Known(min(limit.Value, threshold.Value))
	default:
		return limit
	}
}

func (e *entry) command() watch.Command {
	command := watch.Command{Name: e.name, Pool: e.poolName, Running: e.gauge(running)}
	if open := e.gauge(breakerOpen); open.Value > 0 {
		command.Breaker = watch.BreakerOpen
	} else if open.Known {
		command.Breaker = watch.BreakerClosed
	}
	for _, each := range breakerStates {
		if e.values[each.role] > 0 {
			command.Breaker = each.state
			break
		}
	}
	if e.family.resilience4j {
		e.describeGuards(&command)
	}
	return command
}
