package frameworks_test

import "testing"

func TestTheCommonPools(t *testing.T) {
	const (
		retry     = "resilience4j.retry.instances.a"
		limited   = "resilience4j.timelimiter.instances.a.timeoutDuration=1s\n"
		grows     = "maxAttempts=4 waitDuration=1s enableExponentialBackoff=true "
		openFeign = "spring.cloud.openfeign"
		gateway   = "spring.cloud.gateway.httpclient"
		dynamic   = "spring.datasource.dynamic"
		zuul      = "zuul.routes.a.path=/a\n"
	)
	for _, test := range []struct{ content, want string }{
		{under("server.tomcat", "threads.max=0 max-connections=-1"), "tomcat max 200, tomcat connections 8192"},
		{under("server.jetty.threads", "max=30 max-queue-capacity=0"), "jetty max 30, jetty core 8, jetty queue 0"},
		{"server.jetty.threads.max=30\nspring.threads.virtual.enabled=true", "jetty max unbounded"},
		{"server.undertow.threads.io=2", "undertow max 32"},
		{"server.undertow.threads.worker=5", "undertow max 5, undertow queue unbounded"},
		{under("spring.datasource.druid", "maxActive=17 max-wait-thread-count=9"),
			"druid connections 17, druid acquire_ms unbounded, druid max_waiters 9, no hikari"},
		{under("spring.datasource", "type=com.alibaba.druid.pool.DruidDataSource maxActive=3"),
			"druid connections 8, no hikari"},
		{under("spring.datasource", "type=org.apache.commons.dbcp2.BasicDataSource dbcp2.max-total=13"),
			"dbcp2 connections 13, dbcp2 acquire_ms unbounded, no hikari"},
		{under("spring.datasource", "type=org.apache.tomcat.jdbc.pool.DataSource tomcat.max-wait=900"),
			"tomcat-jdbc connections 100, tomcat-jdbc acquire_ms 900, no hikari"},
		{"spring.datasource.tomcat.max-active=3", "no tomcat-jdbc"},
		{"spring.r2dbc.pool.max-acquire-time=2s", "r2dbc connections 10, r2dbc acquire_ms 2000"},
		{under(dynamic, "druid.maxActive=20 datasource.a.url=x datasource.b.druid.max-active=5") +
			"\nspring.datasource.druid.stat-view-servlet.enabled=true",
			"druid/a connections 20, druid/b connections 5, no druid connections"},
		{under(dynamic, "hikari.maximum-pool-size=20 datasource.a.url=x datasource.b.hikari.max-pool-size=5"),
			"hikari/a connections 20, hikari/b connections 5"},
		{under(dynamic, "enabled=false druid.maxActive=20 datasource.a.url=x"), "no druid"},
		{"server.tomcat.threads.max\u00a0=30", "tomcat max 30"},
		{"spring.data.redis.lettuce.pool.max-active=3", "redis connections 3, redis read_ms 60000"},
		{"spring.data.redis.lettuce.pool.max-active=0", "redis connections 0"},
		{"spring.data.redis.lettuce.pool.max-active=-1", "redis connections unbounded"},
		{under("spring.datasource.druid", "max-wait=0"), "druid acquire_ms unbounded"},
		{under("spring.redis", "timeout=1s jedis.pool.max-wait=50ms"),
			"redis read_ms 1000, redis connect_ms 2000, redis acquire_ms 50"},
		{gateway + ".response-timeout=5s", "gateway read_ms 5000, gateway connections unbounded"},
		{"spring.cloud.gateway.routes[0].metadata.response-timeout=200\n" + gateway + ".connect-timeout=9",
			"gateway read_ms <nil>"},
		{under(gateway+".pool", "type=fixed max-connections=9"), "gateway connections 9, gateway acquire_ms 45000"},
		{"spring.http.client.read-timeout=2s", "boot.http/client read_ms 2000"},
		{zuul + "ribbon.ReadTimeout=4000",
			"hystrix.command/default isolation semaphore, hystrix.command/default permits 100, " +
				"hystrix.command/default timeout_ms 10000, ribbon/default attempts 1"},
		{zuul + "zuul.retryable=true", "ribbon/default attempts <nil>"},
		{zuul + "zuul.ribbon-isolation-strategy=THREAD", "hystrix.pool/RibbonCommand core 10"},
		{"zuul.routes.a.url=http://a", "zuul/host read_ms 10000, zuul/host connections 20"},
		{openFeign + ".httpclient.max-connections=90", "feign/default acquire_ms 180000"},
		{under(openFeign+".httpclient.hc5", "connection-request-timeout=2 connection-request-timeout-unit=seconds"),
			"feign/default acquire_ms 2000"},
		{"feign.httpclient.max-connections=90", "feign/default acquire_ms unbounded"},
		{under(openFeign+".client", "default-config=base config.base.read-timeout=5 config.a.connect-timeout=1"),
			"feign/a read_ms 5, no feign/base"},
		{openFeign + ".circuitbreaker.enabled=true", "r4j/default timeout_ms 1000"},
		{openFeign + ".circuitbreaker.enabled=true\nspring.cloud.circuitbreaker.resilience4j.disable-time-limiter=true",
			"no r4j/default timeout_ms"},
		{limited + under(retry, grows), "r4j/a budget_ms 8750"},
		{limited + under(retry, grows+"exponentialBackoffMultiplier=3 exponentialMaxWaitDuration=4s"),
			"r4j/a budget_ms 12000"},
		{limited + under(retry, "enableExponentialBackoff=true exponentialBackoffMultiplier=3"),
			"r4j/a budget_ms 4000"},
		{limited + under(retry, "waitDuration=1s enableRandomizedWait=true"), "r4j/a budget_ms 6000"},
		{"resilience4j.timelimiter.backends.a.timeoutDuration=9s", "no r4j/a"},
		{"resilience4j.ratelimiter.instances.a.limitForPeriod=9", "r4j/a rate_limit 9, r4j/a rate_wait_ms 5000"},
		{"spring.threads.virtual.enabled=true\nspring.task.execution.simple.concurrency-limit=20",
			"boot.executor/applicationTaskExecutor max 20"},
	} {
		checkRows(t, test.content, read(t, test.content), test.want)
	}
}
