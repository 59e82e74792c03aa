package importer_test

import (
	"strings"
	"testing"
)

func TestStepsNestAsTheFrameworksNestThem(t *testing.T) {
	for _, test := range []struct{ name, properties, want string }{
		{
			name:       "Tomcat and Hikari",
			properties: "server.tomcat.threads.max=50 spring.datasource.hikari.maximum-pool-size=5",
			want: "database: rate: 10/s do: - submit: tomcat wait: forever " +
				"do: - borrow: database-connections do: - http: database",
		},
		{
			name:       "Hystrix and Ribbon",
			properties: "feign.hystrix.enabled=true ribbon.MaxAutoRetries=1",
			want:       "main: rate: 10/s do: - command: main do: - retry: 4 id: main-attempts do: - http: default",
		},
		{
			name: "Resilience4j",
			properties: `resilience4j.retry.instances.a.maxAttempts=2
				resilience4j.bulkhead.instances.a.maxWaitDuration=0
				resilience4j.timelimiter.instances.a.timeoutDuration=2s`,
			want: "- retry: 2 backoff: 500ms id: a-retry do: - submit: a wait: 2s id: a-limit " +
				"do: - borrow: a-permits do: - http: a",
		},
		{
			name:       "semaphore isolation",
			properties: "hystrix.command.default.execution.isolation.strategy=SEMAPHORE",
			want:       "commands: main: permits: 10 timeout: 1s loads",
		},
		{
			name:       "a name that YAML would take for no value",
			properties: "feign.client.config.null.readTimeout=1",
			want:       "loads: unnamed: rate",
		},
		{
			name:       "a breaker that is off",
			properties: "hystrix.command.default.circuitBreaker.enabled=false",
			want:       "timeout: 1s breaker: mode: disabled loads",
		},
		{
			name:       "sizes that would not start",
			properties: "spring.task.execution.pool.max-size=2",
			want:       "core: 8 max: 8 queue: unbounded",
		},
		{
			name:       "no load for clients that the files do not name",
			properties: "feign.hystrix.enabled=true feign.client.config.a.readTimeout=1",
			want:       "loads: a: rate: 10/s do: - command: a do: - http: a imported:",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			text := importFile(t, "application.properties", strings.Join(strings.Fields(test.properties), "\n"))
			if !strings.Contains(onOneLine(text), test.want) {
				t.Errorf("got\n%s\nwant %s", text, test.want)
			}
		})
	}
}
