package frameworks_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/provenance"
	"github.com/pooltop/pooltop/internal/importer"
	"github.com/pooltop/pooltop/internal/javaconf/frameworks"
	"github.com/pooltop/pooltop/internal/javaconf/project"
	"github.com/pooltop/pooltop/scenarios"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestAChangeBecomesTheApplicationsLinesWithTheirCompanions(t *testing.T) {
	const pool = "hystrix.threadpool."
	for _, c := range []struct{ file, change, want string }{
		{
			"01-hystrix-orphan.yml",
			"pools.default.queue=50",
			pool + "default.maxQueueSize=50|" + pool + "default.queueSizeRejectionThreshold=50",
		},
		{
			"01-hystrix-orphan.yml",
			"pools.default.max=40",
			pool + "default.maximumSize=40|" + pool + "default.allowMaximumSizeToDivergeFromCoreSize=true",
		},
		{"01-hystrix-orphan.yml", "backends.default.latency=1s", ""},
		{
			"02-hystrix-queues.properties",
			"pools.lookup.queue=30",
			pool + "lookup.maxQueueSize=30|" + pool + "lookup.queueSizeRejectionThreshold=31",
		},
		{"19-healthy.yml", "steps.main-attempts.retry=3", "ribbon.MaxAutoRetries=0|ribbon.MaxAutoRetriesNextServer=2"},
		{"19-healthy.yml", "backends.default.read_timeout=1.5s", "ribbon.ReadTimeout=1500"},
		{
			"09-profiles-boot3.yml",
			"pools.applicationTaskExecutor.core=40",
			"spring.task.execution.pool.core-size=40|spring.task.execution.pool.max-size=40",
		},
		{
			"12-resilience4j.yml",
			"commands.tariff.timeout=3s",
			"resilience4j.timelimiter.instances.tariff.timeoutDuration=3000ms",
		},
		{
			"14-tomcat-hikari.properties",
			"pools.database-connections.max=20",
			"spring.datasource.hikari.maximum-pool-size=20",
		},
		{"19-healthy.yml", "backends.default.connect_timeout=2s", "ribbon.ConnectTimeout=2000"},
		{"19-healthy.yml", "backends.default.connect=2s", ""},
		{"15-executors.xml", "pools.noticeExecutor.core=5", `<!-- noticeExecutor --> pool-size="5-12"`},
		{
			"15-executors.xml",
			"pools.feedExecutor.queue=5",
			`<!-- feedExecutor --> <property name="queueCapacity" value="5"/>`,
		},
	} {
		if got := linesFor("../../../testdata/configs/"+c.file, c.change); got != c.want {
			t.Errorf("%s: got %q, want %s", c.change, got, c.want)
		}
	}
}

// linesFor imports an application, and returns the application's lines for a change to the scenario.
func linesFor(file, change string) string {
	projects := must(project.Find([]string{file}, ""))
	app := must(frameworks.Read(projects[0], frameworks.Options{}))
	text := must(importer.FromApp(app, importer.Traffic{}, nil))
	scenario := must(scenarios.Parse("imported.yaml", []byte(text)))
	source := func(path watch.Path) string { return provenance.Imported(scenario, path) }
	origin := frameworks.Origin{Source: source, Settings: scenario.Settings()}
	path, value, _ := strings.Cut(change, "=")
	changes := origin.Complete([]watch.Change{{Path: watch.Path(path), Value: value}})
	must(scenario.With(changes...))
	return strings.Join(origin.Lines(changes), "|")
}

const guardedProject = `
-- pom.xml --
<project><parent><groupId>org.example</groupId><artifactId>outside</artifactId></parent></project>
-- compose.yml --
services:
  app: {build: ., cpus: 1.5}
-- src/main/resources/application.properties --
mail.queue=7
resilience4j.retry.instances.a.maxAttempts=2
resilience4j.circuitbreaker.instances.a.slidingWindowSize=200
resilience4j.ratelimiter.instances.a.limitRefreshPeriod=1s
resilience4j.bulkhead.instances.a.maxConcurrentCalls=5
resilience4j.retry.instances.varied.waitDuration=2s
resilience4j.retry.instances.varied.enableRandomizedWait=true
resilience4j.timelimiter.instances.timed.timeoutDuration=2s
spring.datasource.druid.max-wait-thread-count=7
spring.cloud.openfeign.httpclient.max-connections=100
spring.cloud.openfeign.client.config.stock.readTimeout=100
-- src/main/java/Pools.java --
@SpringBootApplication class Pools {
  RetryRegistry a; CircuitBreakerRegistry b; RateLimiterRegistry c; BulkheadRegistry d; TimeLimiterRegistry e;
  @Bean ThreadPoolTaskExecutor mail(@Value("${mail.queue}") int queue) {
    ThreadPoolTaskExecutor e = new ThreadPoolTaskExecutor();
    e.setCorePoolSize(2);
    e.setMaxPoolSize(4);
    e.setQueueCapacity(queue);
    return e;
  }
  @Bean SimpleAsyncTaskExecutor reports() {
    SimpleAsyncTaskExecutor e = new SimpleAsyncTaskExecutor();
    e.setConcurrencyLimit(3);
    return e;
  }
  @Bean RestTemplate rates() {
    return new RestTemplateBuilder().setReadTimeout(Duration.ofSeconds(2)).build();
  }
}
`

func TestAChangeToAGuardOrToCodeNamesItsKeyOrItsLine(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := txtar.Write(txtar.Parse([]byte(guardedProject)), "."); err != nil {
		t.Fatal(err)
	}
	shorten := strings.NewReplacer("resilience4j.", "", ".instances", "",
		"src/main/java/", "", "src/main/resources/", "")
	for change, want := range map[string]string{
		"commands.a.retry.attempts=4": "retry.a.maxAttempts=4",
		"commands.a.retry.max_backoff=forever": "retry.a.exponentialMaxWaitDuration=365d|" +
			"retry.a.enableExponentialBackoff=true|retry.a.exponentialBackoffMultiplier=1|retry.a.waitDuration=500ms",
		"steps.varied-retry.multiplier=2": "retry.varied.exponentialBackoffMultiplier=2|" +
			"retry.varied.enableExponentialBackoff=true|retry.varied.waitDuration=2000ms|" +
			"retry.varied.enableRandomizedWait=true|retry.varied.randomizedWaitFactor=0.5",
		"steps.varied-retry.backoff=1s": "retry.varied.waitDuration=1000ms|retry.varied.enableRandomizedWait=false",
		"commands.a.breaker.window=2m": "circuitbreaker.a.slidingWindowSize=120|" +
			"circuitbreaker.a.slidingWindowType=TIME_BASED",
		"commands.a.breaker.window=30": "circuitbreaker.a.slidingWindowSize=30|" +
			"circuitbreaker.a.slidingWindowType=COUNT_BASED",
		"commands.a.breaker.slow_calls=30%":     "circuitbreaker.a.slowCallRateThreshold=30",
		"commands.a.breaker.trial_wait=forever": "circuitbreaker.a.maxWaitDurationInHalfOpenState=0",
		"commands.a.rate_limit.timeout=1s":      "ratelimiter.a.timeoutDuration=1000ms",
		"commands.a.max_wait=1s":                "bulkhead.a.maxWaitDuration=1000ms",
		"commands.a.permits=9":                  "bulkhead.a.maxConcurrentCalls=9",
		"commands.timed.timeout=3s":             "timelimiter.timed.timeoutDuration=3000ms",
		"commands.timed.retry.attempts=2":       "# The application has no key for commands.timed.retry.attempts=2.",
		"pools.druid-connections.max_waiters=3": "spring.datasource.druid.max-wait-thread-count=3",
		"pools.stock-connections.max_wait=2s": "" +
			"spring.cloud.openfeign.httpclient.hc5.connection-request-timeout=2000|" +
			"spring.cloud.openfeign.httpclient.hc5.connection-request-timeout-unit=MILLISECONDS",
		"pools.mail.core=6": "# Pools.java:5: set the core size of mail to 6|" +
			"# Pools.java:6: set the maximum size of mail to 6",
		"pools.mail.queue=9":             "# application.properties:1: set the queue capacity of mail to 9",
		"pools.reports.max=9":            "# Pools.java:12: set the maximum size of reports to 9",
		"backends.rates.read_timeout=1s": "# Pools.java:16: set the read timeout of rates to 1s",
		"backends.rates.latency=1s":      "",
		"cores=2":                        "# compose.yml:2: set the CPU limit to 2",
	} {
		if got := shorten.Replace(filepath.ToSlash(linesFor(".", change))); got != want {
			t.Errorf("%s:\n got %s\nwant %s", change, got, want)
		}
	}
}

// originOf returns the origin of a scenario in which each entry came from a block, and has one setting.
func originOf(key string, blocks map[watch.Path]string) frameworks.Origin {
	origin := frameworks.Origin{Source: func(entry watch.Path) string { return blocks[entry] }}
	for entry := range blocks {
		origin.Settings = append(origin.Settings, watch.Setting{Path: entry.Key(key)})
	}
	return origin
}

func TestSettingsFromOneKeyChangeTogether(t *testing.T) {
	origin := originOf("read_timeout", map[watch.Path]string{
		"backends.a": "ribbon",
		"backends.b": "ribbon",
		"backends.c": "c.ribbon",
	})
	asked := []watch.Change{{Path: "backends.a.read_timeout", Value: "1s"}}
	both := []watch.Change{asked[0], {Path: "backends.b.read_timeout", Value: "1s"}}
	if got := origin.Complete(asked); !slices.Equal(got, both) {
		t.Errorf("got %v, want %v", got, both)
	}
	if origin.Allows(asked) != nil || origin.Allows(both) == nil {
		t.Error("one of the two settings must be allowed, and both together must not")
	}
}

func TestAWaitThatHikariRefusesIsNotAllowed(t *testing.T) {
	origin := originOf("max_wait", map[watch.Path]string{"pools.db": "spring.datasource.hikari"})
	for wait, allowed := range map[string]bool{"249ms": false, "250ms": true, "forever": true} {
		err := origin.Allows([]watch.Change{{Path: "pools.db.max_wait", Value: wait}})
		if (err == nil) != allowed {
			t.Errorf("%s: got %v", wait, err)
		}
	}
}
