package importer_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/internal/importer"
	"github.com/pooltop/pooltop/internal/javaconf/frameworks"
	"github.com/pooltop/pooltop/internal/javaconf/project"
	"github.com/pooltop/pooltop/scenarios"
)

// importFile returns the scenario for an application with one file.
func importFile(t *testing.T, name, content string, only ...string) string {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	projects, err := project.Find([]string{name}, "")
	if err != nil {
		t.Fatal(err)
	}
	app, err := frameworks.Read(projects[0], frameworks.Options{})
	if err != nil {
		t.Fatal(err)
	}
	text, err := importer.FromApp(app, importer.Traffic{}, only)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := scenarios.Parse("imported.yaml", []byte(text)); err != nil {
		t.Fatalf("%v\nin:\n%s", err, text)
	}
	return text
}

// leftOut returns the keys that a scenario's comment lists as left out.
func leftOut(text string) []string {
	var keys []string
	for line := range strings.Lines(text) {
		if entry, found := strings.CutPrefix(line, "#   "); found {
			keys = append(keys, strings.Fields(entry)[0])
		}
	}
	slices.Sort(keys)
	return keys
}

func TestEverySettingIsModelledOrNamedInAComment(t *testing.T) {
	// A line that begins with ! must be named as left out, and no other may be.
	for name, properties := range map[string]string{
		"feign": `
			feign.hystrix.enabled=true
			feign.client.config.default.connectTimeout=2000
			feign.client.config.default.readTimeout=900
			!feign.client.config.default.retryer=com.example.Retryer
			feign.client.config.default.loggerLevel=full`,
		"ribbon": `
			ribbon.ConnectTimeout=100
			ribbon.MaxAutoRetries=1
			ribbon.MaxAutoRetriesNextServer=2
			!ribbon.OkToRetryOnAllOperations=true
			ribbon.MaxConnectionsPerHost=5
			!ribbon.MaxTotalConnections=50`,
		"hystrix": `
			hystrix.command.default.execution.isolation.strategy=THREAD
			hystrix.command.default.circuitBreaker.enabled=true
			hystrix.command.default.metrics.rollingStats.timeInMilliseconds=20000
			!hystrix.command.default.circuitBreaker.forceOpen=true
			!hystrix.command.default.fallback.isolation.semaphore.maxConcurrentRequests=3
			hystrix.threadpool.default.allowMaximumSizeToDivergeFromCoreSize=true
			hystrix.threadpool.default.maximumSize=30`,
		"a breaker window that cannot be run": `
			!hystrix.command.default.metrics.rollingStats.timeInMilliseconds=100`,
		"resilience4j": `
			resilience4j.retry.instances.a.maxAttempts=2
			resilience4j.retry.instances.a.enableExponentialBackoff=true
			resilience4j.circuitbreaker.instances.a.slidingWindowSize=20
			resilience4j.circuitbreaker.instances.a.slidingWindowType=TIME_BASED
			!resilience4j.circuitbreaker.instances.a.ignoreExceptions=com.example.NotFound
			!resilience4j.ratelimiter.instances.a.limitForPeriod=5
			resilience4j.thread-pool-bulkhead.instances.a.maxThreadPoolSize=5
			resilience4j.bulkhead.instances.a.maxConcurrentCalls=2`,
		"boot": `
			server.tomcat.threads.max=50
			!server.tomcat.accept-count=10
			!spring.task.scheduling.pool.size=2
			!spring.task.execution.shutdown.await-termination=true
			spring.datasource.hikari.maximum-pool-size=5
			!spring.datasource.hikari.max-lifetime=60000
			spring.datasource.hikari.password=s3cret`,
		"a value that is unknown": `
			!feign.client.config.default.readTimeout=${READ}`,
	} {
		t.Run(name, func(t *testing.T) {
			var content string
			var want []string
			for line := range strings.FieldsSeq(properties) {
				property, named := strings.CutPrefix(line, "!")
				content += property + "\n"
				key, _, _ := strings.Cut(property, "=")
				if named {
					want = append(want, key)
				}
			}
			slices.Sort(want)
			text := importFile(t, "application.properties", content)
			if got := leftOut(text); !slices.Equal(got, want) || strings.Contains(text, "s3cret") {
				t.Errorf("it leaves out %q, want %q, in:\n%s", got, want, text)
			}
		})
	}
}

func TestTwoSettingsOnOneLineAreToldApart(t *testing.T) {
	text := importFile(t, "application.yml", "feign.client.config.a: {retryer: a.B, readTimeout: 900}")
	const want = "#   feign.client.config.a.retryer (application.yml:1)\n"
	if !strings.Contains(text, want) || len(leftOut(text)) != 1 {
		t.Errorf("got:\n%s", text)
	}
}

func TestTheSettingsOfAnotherLoadAreNotCalledLeftOut(t *testing.T) {
	text := importFile(t, "application.yml", "feign.client.config: {a: {readTimeout: 1}, b: {readTimeout: 2}}", "a")
	if len(leftOut(text)) > 0 {
		t.Errorf("got:\n%s", text)
	}
}

func TestABeansSettingsAreNamedToo(t *testing.T) {
	text := importFile(t, "beans.xml", `<beans xmlns="http://www.springframework.org/schema/beans">
<bean id="mail" class="org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor">
  <property name="corePoolSize" value="4"/>
  <property name="awaitTerminationSeconds" value="4"/>
  <property name="rejectedExecutionHandler"><bean class="com.example.Policy"/></property>
</bean>
<bean id="mailRequests" class="org.springframework.http.client.SimpleClientHttpRequestFactory">
  <property name="connectTimeout" value="100"/>
  <property name="readTimeout" value="100"/>
</bean>
</beans>`)
	want := []string{"awaitTerminationSeconds", "rejectedExecutionHandler"}
	if got := leftOut(text); !slices.Equal(got, want) {
		t.Errorf("it leaves out %q, want %q, in:\n%s", got, want, text)
	}
}
