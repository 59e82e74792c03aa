package meters

import (
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
)

// A role is what a metric says of its pool or command.
type role int

const (
	active role = iota + 1
	size
	core
	most
	ceiling
	queued
	queueLimit
	queueRoom
	threshold
	available
	orphans
	submitted
	completed
	rejected
	dropped
	timeouts
	orphaned
	wasted
	running
	breakerOpen
)

// A family is the metrics that one library has for a pool, or for a command if it has no kind.
type family struct {
	prefix string
	kind   watch.PoolKind
	// label names the pool or the command. detail, if there is one, gives a pool's kind or a command's pool.
	label, detail string
	roles         map[string]role
}

// These follow Micrometer's binders and HikariCP's own collector.
var families = []*family{
	{prefix: "executor_", label: "name", kind: watch.JDKKind, roles: map[string]role{
		"active_threads": active, "pool_size_threads": size, "pool_core_threads": core, "pool_max_threads": most,
		"queued_tasks": queued, "queue_remaining_tasks": queueRoom, "completed_tasks_total": completed,
		"active": active, "queued": queued, "parallelism_threads": most, // of a ForkJoinPool
	}},
	{prefix: "tomcat_threads_", label: "name", kind: watch.TomcatKind, roles: map[string]role{
		"busy_threads": active, "current_threads": size, "config_max_threads": most,
	}},
	{prefix: "hikaricp_", label: "pool", kind: watch.BorrowKind, roles: map[string]role{
		"connections": size, "connections_active": active, "connections_pending": queued, "connections_max": most,
		"connections_min": core, "connections_timeout_total": timeouts,
		"active_connections": active, "pending_threads": queued, "max_connections": most, "min_connections": core,
	}},
	{prefix: "resilience4j_bulkhead_", label: "name", kind: watch.BorrowKind, roles: map[string]role{
		"available_concurrent_calls": available, "max_allowed_concurrent_calls": most,
	}},
	{prefix: "resilience4j_bulkhead_", label: "name", kind: watch.JDKKind, roles: map[string]role{
		"queue_depth": queued, "queue_capacity": queueLimit, "thread_pool_size": size, "core_thread_pool_size": core,
		"max_thread_pool_size": most, "active_thread_count": active,
	}},
	{prefix: "hystrix_threadpool_", label: "key", kind: watch.HystrixKind, roles: map[string]role{
		"threads_active_current_count": active, "threads_pool_current_size": size, "threads_core_pool_current_size": core,
		"threads_max_pool_current_size": most, "queue_current_size": queued, "queue_max_size": queueLimit,
		"queue_rejection_threshold_size": threshold,
		"threads_cumulative_count_total": rejected, "tasks_cumulative_count_total": completed,
	}},
	{prefix: "hystrix_", label: "key", detail: "group", roles: map[string]role{
		"concurrent_execution_current": running, "circuit_breaker_open": breakerOpen,
	}},
	{prefix: "pooltop_pool_", label: "pool", detail: "kind", kind: ownKind, roles: map[string]role{
		"workers": size, "active_workers": active, "orphaned_workers": orphans, "core_workers": core, "max_workers": most,
		"reachable_workers": ceiling, "queued_tasks": queued, "queue_limit_tasks": queueLimit, "submitted_total": submitted,
		"completed_total": completed, "rejected_total": rejected, "dropped_total": dropped, "timeouts_total": timeouts,
		"orphaned_total": orphaned, "wasted_seconds_total": wasted,
	}},
	{prefix: "pooltop_command_", label: "command", detail: "pool", roles: map[string]role{
		"breaker_open": breakerOpen,
	}},
}

// ownKind stands for whatever a metric's kind label says.
const ownKind = "*"

const typeLabel = "type"

// hystrixTypes picks, of each counter that Hystrix divides by typeLabel, the series that plays its role.
var hystrixTypes = map[role]string{rejected: "rejected", completed: "completed"}

// typeOf is empty for a metric that has no typeLabel of its own.
func (f *family) typeOf(plays role) string {
	if f.kind != watch.HystrixKind {
		return ""
	}
	return hystrixTypes[plays]
}

func lookUp(name string) (*family, role) {
	for _, f := range families {
		if rest, found := strings.CutPrefix(name, f.prefix); found && f.roles[rest] != 0 {
			return f, f.roles[rest]
		}
	}
	return nil, 0
}

// Names returns those of every metric that tells of a pool or a command, in order.
func Names() (names []string) {
	for _, f := range families {
		for rest := range f.roles {
			names = append(names, f.prefix+rest)
		}
	}
	slices.Sort(names)
	return names
}

// FromMicrometer returns Prometheus's name for a gauge of Micrometer's, and the tag that
// names its pool. Both are empty if it tells of none.
func FromMicrometer(dotted string) (name, tag string) {
	for _, unit := range []string{"", "_threads", "_tasks", "_tasks_total"} {
		name = strings.ReplaceAll(dotted, ".", "_") + unit
		if f, _ := lookUp(name); f != nil {
			return name, f.label
		}
	}
	return "", ""
}
