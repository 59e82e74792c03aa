package engine

import (
	"cmp"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// Unbounded is the value for a limit that is not set.
const Unbounded = watch.Unbounded

// Kind is whose rules a pool follows.
type Kind = watch.PoolKind

const (
	// JDK is ThreadPoolExecutor: it fills core, then the queue, then max.
	JDK Kind = watch.JDKKind
	// Spring is ThreadPoolTaskExecutor: as JDK, but by default its shutdown interrupts.
	Spring Kind = watch.SpringKind
	// Tomcat starts with its core workers, and grows to max before it queues.
	Tomcat Kind = watch.TomcatKind
	// Hystrix is as JDK, but rejects once its queue reaches the threshold.
	Hystrix Kind = watch.HystrixKind
	// Bulkhead is Resilience4j's thread-pool bulkhead: as JDK, with other defaults and names.
	Bulkhead Kind = watch.BulkheadKind
	// PerTask starts a worker for every task, and has no core and no queue.
	PerTask Kind = watch.PerTaskKind
	// Process is the workers of a pool of package process. It grows as Tomcat does.
	Process Kind = watch.ProcessKind
)

// FullPolicy is what a pool does with a task that it has no room for.
type FullPolicy string

// The future of a task that is dropped ends with [ErrDropped]. A pool that is shut down
// rejects, whatever its policy.
const (
	Abort         FullPolicy = "abort"          // reject the task
	CallerRuns    FullPolicy = "caller-runs"    // run the task on the caller's thread
	Discard       FullPolicy = "discard"        // drop the task
	DiscardOldest FullPolicy = "discard-oldest" // drop the head of the queue instead
	Block         FullPolicy = "block"          // make the caller wait for room
)

// Config is a pool's settings. Only Max is required, so Config{Core: 2, Max: 2} is two
// workers and no queue. [Defaults] gives a framework's own settings.
type Config struct {
	// Kind is JDK if empty.
	Kind Kind
	// Core is how many workers the pool keeps, and Max how many it may have.
	Core, Max int
	// Queue is how many tasks may wait. With 0, a task needs a worker at once.
	Queue int
	// Threshold is the queue depth at which a Hystrix pool rejects. With 0 it is Queue.
	Threshold int
	// WhenFull is Abort if empty.
	WhenFull FullPolicy

	// KeepAlive is how long an idle worker stays while there are more than
	// Core, or, with CoreTimeout, however few there are.
	KeepAlive   time.Duration
	CoreTimeout bool

	// ThreadName names the workers, with {n} for a number counted from 1.
	// Empty means the kind's usual pattern.
	ThreadName string
	// Spawn is how long a new worker takes to start.
	Spawn time.Duration

	// Tenant is which tenant a task gets. It is CallersTenant if empty.
	Tenant TenantPolicy

	// WaitForTasks makes a Spring pool's Shutdown spare its work under [NewJavaModel].
	// Any other Shutdown spares its work anyway.
	WaitForTasks bool
	// AwaitTermination, if not 0, is the longest that a shutdown waits for the workers to end.
	AwaitTermination time.Duration
}

// Defaults returns the settings that a pool of this kind has when left alone.
func Defaults(kind Kind) Config {
	c := Config{
		Kind: kind, Core: 1, Max: 1, Queue: Unbounded,
		WhenFull: Abort, KeepAlive: time.Minute, Tenant: CallersTenant,
	}
	switch kind {
	case JDK:
	case Spring:
		c.Max = Unbounded
	case Tomcat:
		c.Core, c.Max = 10, 200
	case Hystrix:
		c.Core, c.Max, c.Queue, c.Threshold = 10, 10, 0, 5
	case Bulkhead: // the library's sizes on two processors
		c.Core, c.Max, c.Queue, c.KeepAlive = 1, 2, 100, 20*time.Millisecond
	case Process:
		c.Core, c.Queue = 0, 0
	case PerTask:
		c.Core, c.Max, c.Queue = 0, Unbounded, 0
	}
	return c
}

// NamePattern returns the pattern, with {n}, for the workers of the named pool.
func (c Config) NamePattern(pool string) string {
	switch {
	case c.ThreadName != "":
		return c.ThreadName
	case c.Kind == Spring:
		return pool + "-{n}"
	case c.Kind == Tomcat:
		return pool + "-exec-{n}"
	case c.Kind == Hystrix:
		return "hystrix-" + pool + "-{n}"
	case c.Kind == Bulkhead:
		return "bulkhead-" + pool + "-{n}"
	case c.Kind == Process:
		return pool + "-process-{n}"
	case c.Kind == PerTask:
		return "Thread-{n}"
	default:
		return pool + "-thread-{n}"
	}
}

// Validate returns every broken rule as a [*ConfigError], joined, or nil.
func (c Config) Validate() error {
	c = c.withDefaults()
	kinds := []Kind{JDK, Spring, Tomcat, Hystrix, Bulkhead, PerTask, Process}
	fullPolicies := []FullPolicy{Abort, CallerRuns, Discard, DiscardOldest, Block}
	tenantPolicies := []TenantPolicy{CallersTenant, NoTenant, InheritedTenant}
	var rules core.Validator
	rules.Require(slices.Contains(kinds, c.Kind), "kind", "%q is unknown", c.Kind)
	rules.Require(slices.Contains(fullPolicies, c.WhenFull), "when_full", "%q is unknown", c.WhenFull)
	rules.Require(slices.Contains(tenantPolicies, c.Tenant), "context", "%q is unknown", c.Tenant)
	rules.Require(c.Max >= 1, "max", "must be at least 1")
	rules.Require(c.Max < 1 || c.Max >= c.Core || c.Kind == PerTask, "max", "%d is below core %d", c.Max, c.Core)
	rules.Require(c.Core >= 0, "core", "must not be negative")
	rules.Require(c.Queue >= 0, "queue", "must not be negative")
	rules.Require(c.Threshold >= 0, "threshold", "must not be negative")
	rules.Require(c.KeepAlive >= 0, "keep_alive", "must not be negative")
	rules.Require(c.Spawn >= 0, "spawn", "must not be negative")
	rules.Require(c.AwaitTermination >= 0, "await_termination", "must not be negative")
	return rules.Err()
}

func (c Config) withDefaults() Config {
	c.Kind = cmp.Or(c.Kind, JDK)
	c.WhenFull = cmp.Or(c.WhenFull, Abort)
	c.Tenant = cmp.Or(c.Tenant, CallersTenant)
	return c
}

// inForce fills in the defaults, and clears the settings that the kind ignores.
func (c Config) inForce(modelsJava bool) Config {
	c = c.withDefaults()
	if c.Kind == PerTask {
		c.Core, c.Queue = 0, 0
	}
	if c.Kind != Hystrix || c.Queue == 0 || c.Threshold == 0 && !modelsJava {
		c.Threshold = Unbounded
	}
	return c
}
