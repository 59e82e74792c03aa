package meters

import (
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
)

// A family is the metrics that one library publishes for each of its pools, or for each of its commands.
type family struct {
	// library is for the error about a page that has no family.
	library string
	// prefix begins the name of each of the family's metrics. roles has the rest of each name.
	prefix string
	roles  map[string]role
	// nameLabel is the label that names the pool or the command.
	nameLabel string

	// kind is that of the family's pools. It is empty for a family of commands.
	kind watch.PoolKind
	// kindLabel, if the family has one, is the label that overrides kind.
	kindLabel string
	// poolLabel is the label that names a command's pool.
	poolLabel string

	// types is for the metrics that typeLabel divides into several series. It picks the series that has the role.
	types map[role]string
	// unboundedQueue is true if any number of callers may wait, which no metric states.
	unboundedQueue bool
	// growsOnlyWhenFull is true if a pool grows past its core size only once its queue is full.
	growsOnlyWhenFull bool
}

const typeLabel = "type"

// families is the one table of the metrics that are understood. A scraped page, Actuator and the query of
// a fleet all follow from it. The names are those of Micrometer's binders, of HikariCP's own collector,
// and of engine/serve.
var families = []*family{
	{
		library: "an executor", prefix: "executor_", nameLabel: "name", kind: watch.JDKKind,
		growsOnlyWhenFull: true,
		roles: map[string]role{
			"active_threads":        active,
			"pool_size_threads":     size,
			"pool_core_threads":     coreSize,
			"pool_max_threads":      maxSize,
			"queued_tasks":          queued,
			"queue_remaining_tasks": queueRemaining,
			"completed_tasks_total": completed,
			// A ForkJoinPool has these instead.
			"active":              active,
			"queued":              queued,
			"parallelism_threads": maxSize,
		},
	},
	{
		library: "Tomcat", prefix: "tomcat_threads_", nameLabel: "name", kind: watch.TomcatKind,
		roles: map[string]role{
			"busy_threads":       active,
			"current_threads":    size,
			"config_max_threads": maxSize,
		},
	},
	{
		library: "Hikari", prefix: "hikaricp_", nameLabel: "pool", kind: watch.BorrowKind,
		unboundedQueue: true,
		roles: map[string]role{
			"connections":               size,
			"connections_active":        active,
			"connections_pending":       queued,
			"connections_max":           maxSize,
			"connections_min":           coreSize,
			"connections_timeout_total": timeouts,
			// These are of the collector of HikariCP itself.
			"active_connections": active,
			"pending_threads":    queued,
			"max_connections":    maxSize,
			"min_connections":    coreSize,
		},
	},
	{
		library: "Resilience4j", prefix: "resilience4j_bulkhead_", nameLabel: "name", kind: watch.BorrowKind,
		roles: map[string]role{
			"available_concurrent_calls":   available,
			"max_allowed_concurrent_calls": maxSize,
		},
	},
	{
		library: "Resilience4j", prefix: "resilience4j_bulkhead_", nameLabel: "name", kind: watch.JDKKind,
		growsOnlyWhenFull: true,
		roles: map[string]role{
			"queue_depth":           queued,
			"queue_capacity":        queueLimit,
			"thread_pool_size":      size,
			"core_thread_pool_size": coreSize,
			"max_thread_pool_size":  maxSize,
			"active_thread_count":   active,
		},
	},
	{
		library: "Hystrix", prefix: "hystrix_threadpool_", nameLabel: "key", kind: watch.HystrixKind,
		types: map[role]string{rejected: "rejected", completed: "completed"},
		roles: map[string]role{
			"threads_active_current_count":   active,
			"threads_pool_current_size":      size,
			"threads_core_pool_current_size": coreSize,
			"threads_max_pool_current_size":  maxSize,
			"queue_current_size":             queued,
			"queue_max_size":                 queueLimit,
			"queue_rejection_threshold_size": rejectionThreshold,
			"threads_cumulative_count_total": rejected,
			"tasks_cumulative_count_total":   completed,
		},
	},
	{
		// A command's pool is taken to be its group, as it is unless the application's code says otherwise.
		library: "Hystrix", prefix: "hystrix_", nameLabel: "key", poolLabel: "group",
		roles: map[string]role{
			"concurrent_execution_current": running,
			"circuit_breaker_open":         breakerOpen,
		},
	},
	{
		library: "pooltop", prefix: "pooltop_pool_", nameLabel: "pool", kind: watch.JDKKind, kindLabel: "kind",
		roles: map[string]role{
			"workers":              size,
			"active_workers":       active,
			"orphaned_workers":     orphans,
			"core_workers":         coreSize,
			"max_workers":          maxSize,
			"reachable_workers":    ceiling,
			"queued_tasks":         queued,
			"queue_limit_tasks":    queueLimit,
			"submitted_total":      submitted,
			"completed_total":      completed,
			"rejected_total":       rejected,
			"dropped_total":        dropped,
			"timeouts_total":       timeouts,
			"orphaned_total":       orphaned,
			"wasted_seconds_total": wastedSeconds,
		},
	},
	{
		library: "pooltop", prefix: "pooltop_command_", nameLabel: "command", poolLabel: "pool",
		roles: map[string]role{
			"breaker_open": breakerOpen,
		},
	},
}

// lookUp returns the family and the role of a metric's name. The family is nil for any other metric.
func lookUp(name string) (*family, role) {
	for _, f := range families {
		if rest, found := strings.CutPrefix(name, f.prefix); found && f.roles[rest] != 0 {
			return f, f.roles[rest]
		}
	}
	return nil, 0
}

// libraryNames lists the families' libraries as "A, B or C".
func libraryNames() string {
	var names []string
	for _, f := range families {
		names = append(names, f.library)
	}
	names = slices.Compact(names)
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}

// Names returns the name of every metric that describes a pool or a command, sorted.
func Names() []string {
	var names []string
	for _, f := range families {
		for rest := range f.roles {
			names = append(names, f.prefix+rest)
		}
	}
	slices.Sort(names)
	return names
}

// A Meter says how to read one of Micrometer's meters as a metric of a family.
type Meter struct {
	// Metric is the meter's name in Prometheus.
	Metric string
	// NameTag names the pool or the command. PoolTag names a command's pool, and is empty for a pool.
	NameTag, PoolTag string
}

// FromMicrometer looks up a meter by Micrometer's name for it, such as executor.pool.size.
func FromMicrometer(dotted string) (meter Meter, found bool) {
	for _, unit := range []string{"", "_threads", "_tasks", "_tasks_total"} {
		metric := strings.ReplaceAll(dotted, ".", "_") + unit
		if f, _ := lookUp(metric); f != nil {
			return Meter{Metric: metric, NameTag: f.nameLabel, PoolTag: f.poolLabel}, true
		}
	}
	return Meter{}, false
}
