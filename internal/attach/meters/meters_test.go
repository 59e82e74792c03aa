package meters_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/meters"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/importer"
	"github.com/pooltop/pooltop/scenarios"
)

// Each is a page, and then its pool's name, kind, active, max, queued, queue limit, orphans and findings.
var pages = [][2]string{
	{`executor_active_threads{name="mail",} 8.0
executor_pool_core_threads{name="mail",} 8.0
executor_pool_max_threads{name="mail",} 50.0
executor_queued_tasks{name="mail",} 900.0
executor_queue_remaining_tasks{name="mail",} 2.147482747E9`, "mail jdk 8 50 900 ∞ unknown max-unreachable"},
	{`executor_active_threads{name="a"} 2
executor_pool_max_threads{name="a"} 2
executor_queued_tasks{name="a"} 0
executor_queue_remaining_tasks{name="a"} 10`, "a jdk 2 2 0 10 unknown"},
	{`tomcat_threads_busy_threads{name="http-nio-8080"} 200
tomcat_threads_config_max_threads{name="http-nio-8080"} 200`,
		"http-nio-8080 tomcat 200 200 unknown unknown unknown saturated"},
	{`tomcat_threads_busy_threads{name="virtual"} -1
tomcat_threads_config_max_threads{name="virtual"} -1`, "virtual tomcat unknown unknown unknown unknown unknown"},
	{`hikaricp_connections_active{pool="db"} 10
hikaricp_connections_max{pool="db"} 10
hikaricp_connections_pending{pool="db"} 31`, "db borrow 10 10 31 ∞ unknown saturated"},
	{`hikaricp_active_connections{pool="db"} 1
hikaricp_max_connections{pool="db"} 10
an unrelated line that is broken`, "db borrow 1 10 unknown ∞ unknown"},
	{`resilience4j_bulkhead_available_concurrent_calls{name="r"} 5
resilience4j_bulkhead_max_allowed_concurrent_calls{name="r"} 25`, "r borrow 20 25 unknown unknown unknown"},
	{`resilience4j_bulkhead_active_thread_count{name="r"} 4
resilience4j_bulkhead_max_thread_pool_size{name="r"} 4
resilience4j_bulkhead_queue_depth{name="r"} 100
resilience4j_bulkhead_queue_capacity{name="r"} 100`, "r jdk 4 4 100 100 unknown saturated"},
	{`hystrix_threadpool_threads_active_current_count{key="stock"} 9
hystrix_threadpool_threads_max_pool_current_size{key="stock"} 10
hystrix_threadpool_queue_max_size{key="stock"} -1
hystrix_concurrent_execution_current{group="stock",key="Get"} 1
hystrix_concurrent_execution_current{group="stock",key="Put"} 2
hystrix_circuit_breaker_open{group="stock",key="Put"} 1`,
		"stock hystrix 9 10 unknown 0 6 orphans breaker-open"},
	{`hystrix_threadpool_threads_active_current_count{key="alone"} 9`,
		"alone hystrix 9 unknown unknown unknown unknown"},
	{`resilience4j_bulkhead_thread_pool_size{name="v1.7"} 2
resilience4j_bulkhead_max_thread_pool_size{name="v1.7"} 2
resilience4j_bulkhead_queue_depth{name="v1.7"} 3
resilience4j_bulkhead_queue_capacity{name="v1.7"} 10`, "v1.7 jdk 2 2 3 10 unknown saturated"},
	{`jetty_threads_busy 200
jetty_threads_config_max 200
jetty_threads_jobs 70`, "jetty jetty 200 200 70 unknown unknown saturated"},
	{`httpcomponents_httpclient_pool_total_connections{httpclient="all",state="leased"} 20
httpcomponents_httpclient_pool_total_connections{httpclient="all",state="available"} 0
httpcomponents_httpclient_pool_total_max{httpclient="all"} 20
httpcomponents_httpclient_pool_total_pending{httpclient="all"} 9`, "all borrow 20 20 9 ∞ unknown saturated"},
	{`httpcomponents_httpclient_pool_total_connections{httpclient="route",state="leased"} 2
httpcomponents_httpclient_pool_route_max_default{httpclient="route"} 2
httpcomponents_httpclient_pool_total_max{httpclient="route"} 20
httpcomponents_httpclient_pool_total_pending{httpclient="route"} 9`, "route borrow 2 20 9 ∞ unknown max-unreachable"},
	{`db_client_connections_usage{otel_scope_name="hikari",pool_name="db",state="used"} 10
db_client_connections_usage{otel_scope_name="hikari",pool_name="db",state="idle"} 0
db_client_connections_max{pool_name="db"} 10
db_client_connections_pending_requests{pool_name="db"} 4`, "db borrow 10 10 4 ∞ unknown saturated"},
	{`db_client_connection_count{db_client_connection_pool_name="db",db_client_connection_state="used"} 3
db_client_connection_count{db_client_connection_pool_name="db",db_client_connection_state="idle"} 7
db_client_connection_max{db_client_connection_pool_name="db"} 10`, "db borrow 3 10 unknown ∞ unknown"},
	{`go_sql_in_use_connections{db_name="shop"} 5
go_sql_max_open_connections{db_name="shop"} 5`, "shop borrow 5 5 unknown ∞ unknown saturated"},
	{`go_sql_in_use_connections{db_name="shop"} 5
go_sql_max_open_connections{db_name="shop"} 0`, "shop borrow 5 ∞ unknown ∞ unknown"},
	{`executor_active_threads{name="scheduler"} 1
executor_pool_size_threads{name="scheduler"} 1
executor_pool_core_threads{name="scheduler"} 1
executor_pool_max_threads{name="scheduler"} 2.147483647E9
executor_queued_tasks{name="scheduler"} 4
executor_queue_remaining_tasks{name="scheduler"} 2.147483647E9`, "scheduler jdk 1 ∞ unknown ∞ unknown"},
	{`executor_active_threads{name="async"} 8
executor_pool_core_threads{name="async"} 8
executor_pool_max_threads{name="async"} 2.147483647E9
executor_queued_tasks{name="async"} 4
executor_queue_remaining_tasks{name="async"} 2.147483643E9`, "async jdk 8 ∞ 4 ∞ unknown max-unreachable"},
}

func TestEachLibrarysMetricsMakeAPool(t *testing.T) {
	for _, page := range pages {
		samples, err := meters.Parse(strings.ReplaceAll(page[0], "\n", "\r\n"))
		if err != nil {
			t.Fatal(err)
		}
		s := meters.Snapshot(samples)
		p := s.Pools[0]
		got := strings.TrimSpace(fmt.Sprintln(p.Name, p.Kind, p.Active, p.Max, p.Queued, p.QueueLimit, p.Orphans))
		for _, f := range findings.Of(&s) {
			got += " " + string(f.ID)
		}
		got = strings.ReplaceAll(got, fmt.Sprint(watch.Unbounded), "∞")
		if got != page[1] || len(s.Pools) != 1 {
			t.Errorf("got %s, want %s", got, page[1])
		}
	}
}

func FuzzAPageDraftsAScenarioThatOpens(f *testing.F) {
	for _, page := range pages {
		f.Add(page[0])
	}
	f.Add(`executor_pool_core_threads{name="endless"} 7E9`)
	f.Add("executor_pool_core_threads 8\nexecutor_pool_max_threads 5")
	f.Fuzz(func(t *testing.T, page string) {
		samples, _ := meters.Parse(page)
		s := meters.Snapshot(samples)
		findings.Of(&s)
		if draft, err := importer.FromSnapshot(&s); err == nil {
			if _, err := scenarios.Parse("draft", []byte(draft)); err != nil {
				t.Fatalf("%v:\n%s", err, draft)
			}
		}
	})
}
