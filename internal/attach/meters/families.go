package meters

import "github.com/pooltop/pooltop/engine/watch"

// JettyKind is the kind of Jetty's pool of request threads.
const JettyKind watch.PoolKind = "jetty"

// families is the one table of the metrics that are understood. A scraped page, Actuator and the query of
// a fleet all follow from it. The names are those of Micrometer's binders, of HikariCP's own collector,
// of OpenTelemetry's conventions, of the collectors of Go's database/sql, and of engine/serve.
var families = []*family{
	{
		library: "an executor", prefix: "executor_", nameLabels: []string{"name"}, kind: watch.JDKKind,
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
		library: "Tomcat", prefix: "tomcat_threads_", nameLabels: []string{"name"}, kind: watch.TomcatKind,
		roles: map[string]role{
			"busy_threads":       active,
			"current_threads":    size,
			"config_max_threads": maxSize,
		},
	},
	{
		library: "Jetty", prefix: "jetty_threads_", defaultName: "jetty", kind: JettyKind,
		roles: map[string]role{
			"busy":       active,
			"current":    size,
			"config_min": coreSize,
			"config_max": maxSize,
			"jobs":       queued,
		},
	},
	{
		library: "Hikari", prefix: "hikaricp_", nameLabels: []string{"pool"}, kind: watch.BorrowKind,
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
		library: "HttpClient", prefix: "httpcomponents_httpclient_pool_", kind: watch.BorrowKind,
		nameLabels: []string{"httpclient"}, defaultName: "httpclient",
		unboundedQueue: true,
		roles: map[string]role{
			"total_max":         maxSize,
			"total_pending":     queued,
			"route_max_default": routeLimit,
		},
		typeLabels: []string{"state"},
		divided:    map[string]map[string]role{"total_connections": {"leased": active, "available": idle}},
	},
	{
		// The conventions had the plural until version 1.26, and Java's agent has it by default.
		library: "OpenTelemetry", prefix: "db_client_connections_", kind: watch.BorrowKind,
		nameLabels:     []string{"pool_name"},
		unboundedQueue: true,
		roles: map[string]role{
			"max":              maxSize,
			"idle_min":         coreSize,
			"pending_requests": queued,
			"timeouts_total":   timeouts,
		},
		typeLabels: []string{"state"},
		divided:    map[string]map[string]role{"usage": {"used": active, "idle": idle}},
	},
	{
		// Version 1.26 has the singular in its metrics, but the plural in their labels.
		library: "OpenTelemetry", prefix: "db_client_connection_", kind: watch.BorrowKind,
		nameLabels:     []string{"db_client_connection_pool_name", "db_client_connections_pool_name"},
		unboundedQueue: true,
		roles: map[string]role{
			"max":              maxSize,
			"limit":            maxSize,
			"idle_min":         coreSize,
			"pending_requests": queued,
			"timeouts_total":   timeouts,
		},
		typeLabels: []string{"db_client_connection_state", "db_client_connections_state"},
		divided:    map[string]map[string]role{"count": {"used": active, "idle": idle}},
	},
	{
		library: "database/sql", prefix: "go_sql_", kind: watch.BorrowKind,
		nameLabels: []string{"db_name"}, defaultName: "sql",
		unboundedQueue: true, zeroMaxIsUnbounded: true,
		roles: map[string]role{
			"open_connections":     size,
			"in_use_connections":   active,
			"max_open_connections": maxSize,
			// These are of uptrace's otelsql.
			"connections_open":     size,
			"connections_in_use":   active,
			"connections_max_open": maxSize,
			// These are of dlmiddlecote's sqlstats.
			"stats_connections_open":     size,
			"stats_connections_in_use":   active,
			"stats_connections_max_open": maxSize,
		},
	},
	{
		library: "Resilience4j", prefix: "resilience4j_", nameLabels: []string{"name"}, resilience4j: true,
		roles: map[string]role{
			"ratelimiter_available_permissions": ratePermits,
			"ratelimiter_waiting_threads":       rateWaiters,
		},
		typeLabels: []string{"state", "kind"},
		divided: map[string]map[string]role{
			"circuitbreaker_buffered_calls": {"successful": windowSuccesses, "failed": windowErrors},
			"circuitbreaker_slow_calls":     {"successful": windowSlowSuccesses, "failed": windowSlowErrors},
			"timelimiter_calls_total":       {"timeout": timeouts},
			"retry_calls_total": {
				"successful_with_retry": retriedSuccesses,
				"failed_with_retry":     retriedFailures,
			},
			"circuitbreaker_state": {
				"closed":       stateClosed,
				"open":         stateOpen,
				"half_open":    stateHalfOpen,
				"forced_open":  stateForcedOpen,
				"metrics_only": stateForcedClosed,
				"disabled":     stateDisabled,
			},
		},
	},
	{
		library: "Resilience4j", prefix: "resilience4j_bulkhead_", nameLabels: []string{"name"}, kind: watch.BorrowKind,
		resilience4j: true,
		roles: map[string]role{
			"available_concurrent_calls":   available,
			"max_allowed_concurrent_calls": maxSize,
		},
	},
	{
		library: "Resilience4j", prefix: "resilience4j_bulkhead_", nameLabels: []string{"name"}, kind: watch.JDKKind,
		growsOnlyWhenFull: true, resilience4j: true,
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
		library: "Hystrix", prefix: "hystrix_threadpool_", nameLabels: []string{"key"}, kind: watch.HystrixKind,
		typeLabels: []string{"type"},
		divided: map[string]map[string]role{
			"threads_cumulative_count_total": {"rejected": rejected},
			"tasks_cumulative_count_total":   {"completed": completed},
		},
		roles: map[string]role{
			"threads_active_current_count":   active,
			"threads_pool_current_size":      size,
			"threads_core_pool_current_size": coreSize,
			"threads_max_pool_current_size":  maxSize,
			"queue_current_size":             queued,
			"queue_max_size":                 queueLimit,
			"queue_rejection_threshold_size": rejectionThreshold,
		},
	},
	{
		// A command's pool is taken to be its group, as it is unless the application's code says otherwise.
		library: "Hystrix", prefix: "hystrix_", nameLabels: []string{"key"}, poolLabel: "group",
		roles: map[string]role{
			"concurrent_execution_current": running,
			"circuit_breaker_open":         breakerOpen,
		},
	},
	{
		library: "pooltop", prefix: "pooltop_pool_", nameLabels: []string{"pool"}, kind: watch.JDKKind,
		kindLabel: "kind",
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
		library: "pooltop", prefix: "pooltop_command_", nameLabels: []string{"command"}, poolLabel: "pool",
		roles: map[string]role{
			"breaker_open": breakerOpen,
		},
	},
}
