package frameworks_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/internal/javaconf"
)

// findingsOf returns the ID of each finding, and the key that the finding is about, if any.
func findingsOf(app *javaconf.App) string {
	var all []string
	for _, f := range app.Findings {
		key, _ := f.Data["key"].(string)
		all = append(all, strings.TrimSpace(fmt.Sprint(f.ID, " ", key)))
	}
	return strings.Join(all, ", ")
}

func TestAKeyIsReadOnlyInItsReleases(t *testing.T) {
	const (
		starter = "org.springframework.boot:spring-boot-starter-"
		gateway = "org.springframework.cloud:spring-cloud-starter-gateway"
	)
	for _, test := range []struct{ reads, ignores, dependencies, key, value, row string }{
		{"3.3.0", "3.2.12", "", "server.tomcat.threads.max-queue-capacity", "7", "tomcat queue 7"},
		{"3.2.0", "3.1.12", "", "spring.threads.virtual.enabled", "true", "tomcat max unbounded"},
		{
			"2.1.0", "2.0.9", "",
			"spring.task.execution.pool.core-size", "7", "boot.executor/applicationTaskExecutor core 7",
		},
		{"2.1.0", "2.0.9", "", "spring.task.scheduling.pool.size", "7", "boot.scheduler/taskScheduler core 7"},
		{"2.4.0", "2.3.12", starter + "data-redis", "spring.redis.connect-timeout", "7", "redis connect_ms 7"},
		{"2.4.0", "2.3.12", "", "spring.r2dbc.pool.max-acquire-time", "7", "r2dbc acquire_ms 7"},
		{"3.5.0", "4.0.0", "", "spring.http.client.read-timeout", "7", "boot.http/client read_ms 7"},
		{"4.0.0", "3.5.0", "", "spring.http.clients.read-timeout", "7", "boot.http/clients read_ms 7"},
		{"3.5.0", "4.0.0", gateway, "spring.cloud.gateway.httpclient.response-timeout", "7", "gateway read_ms 7"},
		{
			"3.5.0", "3.3.5", gateway,
			"spring.cloud.gateway.server.webflux.httpclient.response-timeout", "7", "gateway read_ms 7",
		},
	} {
		line := test.key + "=" + test.value
		reading := readWithBuild(t, gradleBuild(test.reads, test.dependencies), line, "")
		checkRows(t, line, reading, test.row)
		ignoring := readWithBuild(t, gradleBuild(test.ignores, test.dependencies), line, "")
		checkRows(t, line, ignoring, "no "+test.row)
		if findingsOf(reading) != "" || findingsOf(ignoring) != "ignored-key "+test.key {
			t.Errorf("%+v: the findings are %q and %q", test, findingsOf(reading), findingsOf(ignoring))
		}
	}
}

func TestTheReleaseDecidesTheValue(t *testing.T) {
	const (
		resilience4j = "io.github.resilience4j:resilience4j-spring-boot2:"
		retries      = `@Retry(name = "a") void f() {} @Retry(name = "b") void g() {}`
		bulkhead     = `@Bulkhead(name = "a", type = Type.THREADPOOL) void f() {}`
		noQueue      = "resilience4j.thread-pool-bulkhead.instances.a.queueCapacity=0"
		factory      = "@Bean RestTemplate c() { var f = new HttpComponentsClientHttpRequestFactory(); " +
			"f.setReadTimeout(9); return new RestTemplate(f); }"
	)
	defaults := under("resilience4j.retry", "configs.default.maxAttempts=7 instances.a.waitDuration=1s")
	for _, test := range []struct{ boot, dependencies, properties, code, rows, findings string }{
		{"2.0.9", "", "", "@Scheduled void f() {}", "boot.scheduler/taskScheduler max 1", ""},
		{"2.1.11", "", "", "", "tomcat connections 10000", ""},
		{"2.1.12", "", "", "", "tomcat connections 8192", ""},
		{"2.2.2.RELEASE", "", "", "", "tomcat connections 10000", ""},
		{"2.2.3", "", "", "", "tomcat connections 8192", ""},
		{"2.7.0", resilience4j + "1.7.1", defaults, retries, "r4j/a attempts 3, r4j/b attempts 7", ""},
		{"2.7.0", resilience4j + "2.0.2", defaults, retries, "r4j/a attempts 7, r4j/b attempts 7", ""},
		{"2.7.0", resilience4j + "1.7.1", noQueue, bulkhead, "r4j/a queue 100", "value-adjusted"},
		{"2.7.0", resilience4j + "2.0.2", noQueue, bulkhead, "r4j/a queue 0", ""},
		{"3.1.5", "", "", factory, "http/c read_ms <nil>", "ineffective-key setReadTimeout"},
		{"3.4.0", "", "", factory, "http/c read_ms 9", ""},
	} {
		app := readWithBuild(t, gradleBuild(test.boot, test.dependencies), test.properties, test.code)
		checkRows(t, fmt.Sprint(test), app, test.rows)
		if got := findingsOf(app); got != test.findings {
			t.Errorf("%+v: the findings are %q", test, got)
		}
	}
}

func TestWhatADataSourceMakesOfItsSizes(t *testing.T) {
	for _, test := range []struct{ content, want string }{
		{under("spring.datasource.druid", "min-idle=10"), "invalid-value"},
		{under("spring.datasource.druid", "max-active=0"), "invalid-value"},
		{under("spring.datasource.druid", "min-idle=10 max-active=10"), ""},
		{under("spring.datasource.hikari", "idle-timeout=600000"), ""},
		{under("spring.datasource.hikari", "idle-timeout=0"), ""},
		{under("spring.datasource.hikari", "idle-timeout=30000"),
			"ineffective-key spring.datasource.hikari.idle-timeout"},
	} {
		if got := findingsOf(read(t, test.content)); got != test.want {
			t.Errorf("%s: got %q, want %q", test.content, got, test.want)
		}
	}
}
