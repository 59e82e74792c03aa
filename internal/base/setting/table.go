// Package setting is the one table of the settings of pools and commands, and the syntax
// of their values.
//
// [Pool.Fields], [Command.Fields] and [Guards.Fields] return a [Field] for each key. Package spec reads a
// scenario file with those fields, and the engine changes a live service with them, so the
// two accept the same keys and values. Because the engine imports this package, it may use
// only engine/watch, engine/clock and the standard library.
package setting

import (
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// Pool points to the settings of one pool. A pointer may be nil if its field is Ineffective or
// ScenarioOnly, and the caller leaves such fields alone.
type Pool struct {
	// Kind decides which fields are Ineffective.
	Kind watch.PoolKind

	Core, Max, Queue, Threshold, MaxWaiters     *int
	KeepAlive, MaxWait, Spawn, AwaitTermination *time.Duration
	CoreTimeout, WaitForTasks                   *bool
	WhenFull, ThreadName, Tenant                *string
}

// The keys that a caller treats specially.
const (
	MaxKey        = "max"
	ThreadNameKey = "thread_name"
	PermitsKey    = "permits"
	TimeoutKey    = "timeout"
)

// FullPolicy is the type of a pool's when_full.
var FullPolicy = Choice("abort", "caller-runs", "discard", "discard-oldest", "block")

var (
	tenantPolicy = Choice("caller", "none", "inherit")
	breakerMode  = Choice("auto", "open", "closed", "disabled")
)

// Fields returns the pool's settings, in the order in which they are listed.
func (p Pool) Fields() []Field {
	lendsSlots := p.Kind == watch.BorrowKind
	runsProcesses := p.Kind == watch.ProcessKind
	runsTasks := !lendsSlots && !runsProcesses
	reusesWorkers := runsTasks && p.Kind != watch.PerTaskKind
	return []Field{
		Bind("core", Count, p.Core, "Workers that the pool keeps.").onlyIf(reusesWorkers),
		Bind(MaxKey, Limit, p.Max, "The most workers, or slots, that the pool may have."),
		Bind("queue", Limit, p.Queue, "Tasks that may wait. 0 is a direct hand-off.").
			onlyIf(reusesWorkers || runsProcesses),
		Bind("threshold", Limit, p.Threshold, "The queue depth at which a hystrix pool rejects.").
			onlyIf(p.Kind == watch.HystrixKind),
		Bind("when_full", FullPolicy, p.WhenFull, "What happens to a task that there is no room for.").
			onlyIf(runsTasks),
		Bind("keep_alive", Time, p.KeepAlive, "How long a worker beyond core stays idle.").onlyIf(reusesWorkers),
		Bind("core_timeout", Flag, p.CoreTimeout, "Whether keep_alive applies to core workers too.").
			onlyIf(reusesWorkers),
		Bind("max_wait", Time, p.MaxWait, "How long a borrower waits before it is rejected.").onlyIf(lendsSlots),
		Bind("max_waiters", PositiveLimit, p.MaxWaiters, "Borrowers that may wait. The next is rejected at once.").
			onlyIf(lendsSlots),
		Bind(ThreadNameKey, Text, p.ThreadName, "Names the workers, with {n} for their number."),
		Bind("spawn", FiniteTime, p.Spawn, "The cost of starting a worker."),
		// A service's shutdown always spares its work, so the key would do nothing there.
		Bind("wait_for_tasks", Flag, p.WaitForTasks, "Whether a spring pool's shutdown spares its work.").
			onlyIf(p.Kind == watch.SpringKind).scenarioOnly(),
		Bind("await_termination", Time, p.AwaitTermination, "How long a shutdown blocks its caller.").
			onlyIf(!lendsSlots),
		// In a service, a change from outside could hand one tenant's task another tenant's data.
		Bind("context", tenantPolicy, p.Tenant, "Which tenant a task gets.").onlyIf(!lendsSlots).scenarioOnly(),
	}
}

// Command points to the settings of one Hystrix command.
type Command struct {
	// HasPool is true under thread isolation, which makes the permits field Ineffective.
	HasPool bool

	Permits, FallbackPermits, Volume *int
	Timeout, Sleep, Window, Snapshot *time.Duration
	Interrupt                        *bool
	ErrorPercent                     *float64
	Mode                             *string
}

// Fields returns the command's settings, in the order in which they are listed.
func (c Command) Fields() []Field {
	return []Field{
		Bind(PermitsKey, Count, c.Permits, "Semaphore isolation: how many calls may run at once.").onlyIf(!c.HasPool),
		Bind(TimeoutKey, Time, c.Timeout, "Counts from the call, so it includes the wait in the queue."),
		Bind("interrupt", Flag, c.Interrupt, "Whether the timeout interrupts the worker."),
		Bind("fallback_permits", Count, c.FallbackPermits, "How many fallbacks may run at once."),
		Bind("breaker.volume", Count, c.Volume, "The fewest calls in the window that can open the breaker."),
		Bind("breaker.errors", Share, c.ErrorPercent, "The share of errors that opens the breaker."),
		Bind("breaker.sleep", Time, c.Sleep, "The time between the trial calls of an open breaker."),
		Bind("breaker.window", FiniteTime, c.Window, "How far back a health snapshot looks."),
		Bind("breaker.snapshot", FiniteTime, c.Snapshot, "The time between health snapshots."),
		Bind("breaker.mode", breakerMode, c.Mode, "Overrules the breaker."),
	}
}
