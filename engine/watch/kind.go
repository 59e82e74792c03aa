package watch

// A PoolKind says whose rules a pool follows. A source may give a kind that is not listed
// here, or none if it cannot tell.
type PoolKind string

// The kinds of pool that the engine runs. Package engine describes the rules of each.
const (
	JDKKind     PoolKind = "jdk"
	SpringKind  PoolKind = "spring"
	TomcatKind  PoolKind = "tomcat"
	HystrixKind PoolKind = "hystrix"
	PerTaskKind PoolKind = "per-task"
	// BulkheadKind is Resilience4j's thread-pool bulkhead.
	BulkheadKind PoolKind = "bulkhead"
	// BorrowKind lends slots, such as connections, rather than runs workers.
	BorrowKind PoolKind = "borrow"
	// ProcessKind runs the processes of package process.
	ProcessKind PoolKind = "process"
)

// The kinds of pool that only a thread dump shows.
const (
	// VirtualThreadsKind is an executor that starts a virtual thread for each task.
	VirtualThreadsKind PoolKind = "virtual"
	// GoroutinesKind is the goroutines that began in one function.
	GoroutinesKind PoolKind = "goroutines"
)

// A Clock says what a source's time is.
type Clock string

// The first two are the clocks that a scenario can run on.
const (
	RealClock    Clock = "real"    // a run in real time
	VirtualClock Clock = "virtual" // a simulated run
	ReplayClock  Clock = "replay"  // a recording
	LiveClock    Clock = "live"    // another process, watched as it runs
	DumpClock    Clock = "dump"    // thread dumps read from files
)

// An EndReason says why a run ended.
type EndReason string

// A report has the reason under ended_by.
const (
	EndedDone     EndReason = "done"   // all the work was finished
	EndedByDrain  EndReason = "drain"  // the time to drain ran out
	EndedStuck    EndReason = "stuck"  // work was left, and nothing could move any more
	EndedByLimit  EndReason = "limit"  // the run hit one of pooltop's own limits
	EndedBySignal EndReason = "signal" // the run was stopped from outside
)

// A Verb says what an [Action] does. It is the action's key in a scenario file's changes.
type Verb string

// The Target of each verb is a pool, unless its comment says otherwise.
const (
	Fire        Verb = "fire"      // makes Count extra requests of a load
	Interrupt   Verb = "interrupt" // interrupts a thread
	Cancel      Verb = "cancel"    // cancels a call, as Controls.Cancel does
	Purge       Verb = "purge"     // frees the places that cancelled tasks hold in the queue
	Shutdown    Verb = "shutdown"  // closes the pool, and lets its work finish
	ShutdownNow Verb = "shutdown_now"
	AddPool     Verb = "add_pool" // adds a pool of the action's Kind
)
