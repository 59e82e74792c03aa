package findings

import (
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
)

// An ID names a kind of finding. Users see it in reports, and give it to --ignore.
type ID = watch.FindingID

// These are found in a run, a live process or a thread dump.
const (
	InstanceDown            ID = "instance-down"
	Deadlock                ID = "deadlock"
	Leak                    ID = "leak"
	Stuck                   ID = "stuck"
	Starvation              ID = "starvation"
	LockConvoy              ID = "lock-convoy"
	ConnectionWait          ID = "connection-wait"
	StuckReading            ID = "stuck-reading"
	LikelyDeadlock          ID = "likely-deadlock"
	PoolBlocked             ID = "pool-blocked"
	EventLoopBlocked        ID = "event-loop-blocked"
	Pinned                  ID = "pinned"
	HotThread               ID = "hot-thread"
	ThreadLeak              ID = "thread-leak"
	GoroutineLeak           ID = "goroutine-leak"
	ShutDown                ID = "shut-down"
	CannotConnect           ID = "cannot-connect"
	TenantStale             ID = "tenant-stale"
	TenantLost              ID = "tenant-lost"
	CPUBound                ID = "cpu-bound"
	RootCause               ID = "root-cause"
	Orphans                 ID = "orphans"
	BreakerOpen             ID = "breaker-open"
	RateLimited             ID = "rate-limited"
	RetryStorm              ID = "retry-storm"
	BackendOverloaded       ID = "backend-overloaded"
	LoaderBlocked           ID = "loader-blocked"
	LoaderFailed            ID = "loader-failed"
	PoolHogged              ID = "pool-hogged"
	ProcessFailed           ID = "process-failed"
	Bottleneck              ID = "bottleneck"
	MaxUnreachable          ID = "max-unreachable"
	QueueWaitExceedsTimeout ID = "queue-wait-exceeds-timeout"
	QueueGrowing            ID = "queue-growing"
	Saturated               ID = "saturated"
	LongWait                ID = "long-wait"
	UnknownPool             ID = "unknown-pool"
	RequestsFailing         ID = "requests-failing"
	RequestsDegraded        ID = "requests-degraded"
)

// These are the doctor's own. It also reports QueueWaitExceedsTimeout and, for a scenario, all the others above.
const (
	OrphanWindow              ID = "orphan-window"
	TimeoutNotEnforced        ID = "timeout-not-enforced"
	NoReadTimeout             ID = "no-read-timeout"
	RetryStacksOrphans        ID = "retry-stacks-orphans"
	RetryExceedsTimeout       ID = "retry-exceeds-timeout"
	RetryNonIdempotent        ID = "retry-non-idempotent"
	UnboundedQueue            ID = "unbounded-queue"
	MaxNeverReached           ID = "max-never-reached"
	QueueThresholdShadowsSize ID = "queue-threshold-shadows-size"
	SilentDiscard             ID = "silent-discard"
	PoolExceedsConnections    ID = "pool-exceeds-connections"
	IgnoredKey                ID = "ignored-key"
	IneffectiveKey            ID = "ineffective-key"
	ShadowedKey               ID = "shadowed-key"
	DuplicateKey              ID = "duplicate-key"
	InvalidValue              ID = "invalid-value"
	ValueAdjusted             ID = "value-adjusted"
	MissingBaseConfig         ID = "missing-base-config"
	UnresolvedPlaceholder     ID = "unresolved-placeholder"
	PartlyChecked             ID = "partly-checked"
)

// An Entry describes one kind of finding.
type Entry struct {
	ID ID
	// Summary says in one line what is wrong. It has no full stop.
	Summary string
	// InRun is set for a defect in an application's files that a run reports under another ID. It is that ID.
	InRun ID
}

// Catalogue has an entry for every ID. A test holds the docs' tables of findings to it.
var Catalogue = []Entry{
	{ID: InstanceDown, Summary: "Prometheus cannot scrape an instance of a fleet"},
	{ID: Deadlock, Summary: "Threads wait, with no time limit, for what only they hold"},
	{ID: Leak, Summary: "A borrowed slot was never given back"},
	{ID: Stuck, Summary: "The run ended because no thread could move"},
	{ID: Starvation, Summary: "All the workers of a pool wait for futures"},
	{ID: LockConvoy, Summary: "Three or more threads queue for one lock"},
	{ID: ConnectionWait, Summary: "Many of a pool's busy workers wait for a connection"},
	{ID: StuckReading, Summary: "Most of the workers of a pool are in long socket reads"},
	{ID: LikelyDeadlock, Summary: "A lock's owner seems to wait for one of the lock's waiters"},
	{ID: PoolBlocked, Summary: "The workers of a pool are in one blocking call"},
	{ID: EventLoopBlocked, Summary: "An event loop waits for something other than events"},
	{ID: Pinned, Summary: "Virtual threads wait without giving up their carriers"},
	{ID: HotThread, Summary: "A thread keeps a processor busy in one method"},
	{ID: ThreadLeak, Summary: "Clients, executors or threads are made and never closed"},
	{ID: GoroutineLeak, Summary: "Goroutines wait for callers that have left"},
	{ID: ShutDown, Summary: "Work was sent to a pool that was shut down"},
	{ID: CannotConnect, Summary: "A pool of connections cannot open any"},
	{ID: TenantStale, Summary: "Tasks ran as a tenant other than their caller's"},
	{ID: TenantLost, Summary: "Tasks failed because no tenant reached the worker"},
	{ID: CPUBound, Summary: "Callers are late for want of cores"},
	{ID: RootCause, Summary: "A backend or a lock holds up a chain of pools"},
	{ID: Orphans, Summary: "Workers are busy for callers that have left"},
	{ID: BreakerOpen, Summary: "A circuit breaker refuses a command's calls"},
	{ID: RateLimited, Summary: "A rate limiter refuses a command's attempts, or holds many threads"},
	{ID: RetryStorm, Summary: "Retries multiply the load on a backend"},
	{ID: BackendOverloaded, Summary: "A backend serves requests whose clients have left"},
	{ID: LoaderBlocked, Summary: "A loader's queue is not draining"},
	{ID: LoaderFailed, Summary: "A loader has failed"},
	{ID: PoolHogged, Summary: "One user runs most of a pool's processes while another waits"},
	{ID: ProcessFailed, Summary: "The last process to end failed"},
	{ID: Bottleneck, Summary: "A pool ran short, and then the pools of its callers did"},
	{ID: MaxUnreachable, Summary: "A pool cannot grow to its maximum, because its queue never fills"},
	{ID: QueueWaitExceedsTimeout, Summary: "Callers time out while their work is still queued"},
	{ID: QueueGrowing, Summary: "An unbounded queue keeps growing"},
	{ID: Saturated, Summary: "A pool has no worker to spare, or a bulkhead no permit"},
	{ID: LongWait, Summary: "Tasks wait in a queue far longer than they run"},
	{ID: UnknownPool, Summary: "Work was sent to a name with no pool"},
	{ID: RequestsFailing, Summary: "Requests fail, though no pool is in trouble"},
	{ID: RequestsDegraded, Summary: "Requests get a fallback, though no pool is in trouble"},

	{ID: OrphanWindow, Summary: "A read timeout is longer than its caller's timeout", InRun: Orphans},
	{ID: TimeoutNotEnforced, Summary: "Under semaphore isolation, a read holds the caller past its timeout"},
	{ID: NoReadTimeout, Summary: "A client has no read timeout"},
	{ID: RetryStacksOrphans, Summary: "A retry begins while the last attempt still reads"},
	{ID: RetryExceedsTimeout, Summary: "A client's attempts take longer than the timeout around them"},
	{ID: RetryNonIdempotent, Summary: "Writes are retried"},
	{ID: UnboundedQueue, Summary: "An executor's queue has no limit", InRun: QueueGrowing},
	{ID: MaxNeverReached, Summary: "A configured maximum cannot be reached", InRun: MaxUnreachable},
	{ID: QueueThresholdShadowsSize, Summary: "Hystrix's rejection threshold is below maxQueueSize"},
	{ID: SilentDiscard, Summary: "A full pool drops tasks with no error"},
	{ID: PoolExceedsConnections, Summary: "Workers outnumber the connections that they share"},
	{ID: IgnoredKey, Summary: "No framework reads a key"},
	{ID: IneffectiveKey, Summary: "A key is read, but has no effect in this mode"},
	{ID: ShadowedKey, Summary: "Another setting overrides a key"},
	{ID: DuplicateKey, Summary: "A key comes twice in one document"},
	{ID: InvalidValue, Summary: "A framework cannot use a value"},
	{ID: ValueAdjusted, Summary: "A framework replaces a value"},
	{ID: MissingBaseConfig, Summary: "A Resilience4j baseConfig names no config"},
	{ID: UnresolvedPlaceholder, Summary: "A placeholder has no value in the files"},
	{ID: PartlyChecked, Summary: "A scenario is too long to be checked whole"},
}

// SameDefect reports whether two IDs are equal, or are the doctor's and a run's IDs for one defect.
func SameDefect(a, b ID) bool {
	return a == b || slices.ContainsFunc(Catalogue, func(e Entry) bool {
		return e.InRun != "" && (e.ID == a && e.InRun == b || e.ID == b && e.InRun == a)
	})
}
