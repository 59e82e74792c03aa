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
			want: "commands: a: kind: resilience4j retry: attempts: 2 backoff: 500ms timeout: 2s pool: a " +
				"loads: a: rate: 10/s do: - command: a do: - borrow: a-permits do: - http: a",
		},
		{
			name: "every layer of Resilience4j",
			properties: `resilience4j.retry.instances.a.waitDuration=1s
				resilience4j.retry.instances.a.enableExponentialBackoff=true
				resilience4j.retry.instances.a.exponentialBackoffMultiplier=2
				resilience4j.retry.instances.a.exponentialMaxWaitDuration=3s
				resilience4j.circuitbreaker.instances.a.slidingWindowType=TIME_BASED
				resilience4j.circuitbreaker.instances.a.slidingWindowSize=90
				resilience4j.circuitbreaker.instances.a.slowCallRateThreshold=12.5
				resilience4j.circuitbreaker.instances.a.maxWaitDurationInHalfOpenState=0
				resilience4j.ratelimiter.instances.a.limitRefreshPeriod=1s
				resilience4j.timelimiter.instances.a.timeoutDuration=2s
				resilience4j.thread-pool-bulkhead.instances.a.coreThreadPoolSize=6`,
			want: "kind: resilience4j retry: attempts: 3 backoff: 1s multiplier: 2 max_backoff: 3s " +
				"breaker: window: 90s volume: 100 errors: 50% slow_calls: 12.5% sleep: 1m trial_wait: forever " +
				"rate_limit: limit: 50 period: 1s timeout: 5s timeout: 2s pool: a",
		},
		{
			name:       "a thread-pool bulkhead whose default maximum is unknown",
			properties: "resilience4j.thread-pool-bulkhead.instances.a.coreThreadPoolSize=6",
			want:       "a: kind: bulkhead core: 6 max: 6 queue: 100",
		},
		{
			name:       "a semaphore bulkhead",
			properties: "resilience4j.bulkhead.instances.a.maxConcurrentCalls=2147483647",
			want:       "kind: resilience4j permits: 2147483647 max_wait: 0s",
		},
		{
			name: "pauses that vary",
			properties: `resilience4j.retry.instances.a.waitDuration=1s
				resilience4j.retry.instances.a.enableRandomizedWait=true`,
			want: "- retry: 3 backoff: {min: 500ms, max: 1.5s} id: a-retry do: - http: a",
		},
		{
			name:       "Feign's time limit, which interrupts",
			properties: "spring.cloud.openfeign.circuitbreaker.enabled=true",
			want:       "- command: main do: - submit: default wait: 1s on_timeout: interrupt",
		},
		{
			name: "a gateway, which holds no thread",
			properties: `spring.cloud.gateway.httpclient.connect-timeout=200
				spring.cloud.gateway.httpclient.response-timeout=2s`,
			want: "connect_timeout: 200ms read_timeout: 2s cancellable: true",
		},
		{
			name:       "a bound on the waiters",
			properties: "spring.datasource.druid.max-wait-thread-count=7",
			want:       "kind: borrow max: 8 max_wait: forever max_waiters: 7",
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
