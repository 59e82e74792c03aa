package frameworks_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/frameworks"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// read returns the application with one file, which is XML if it begins with a bean, and otherwise .properties.
func read(t *testing.T, content string) *javaconf.App {
	t.Helper()
	name := "application.properties"
	if strings.HasPrefix(content, "<") {
		name = "beans.xml"
		content = `<beans xmlns:p="http://x/p" xmlns:task="http://x/task">` + content + "</beans>"
	}
	file, err := spring.Parse(name, []byte(content))
	if err != nil {
		t.Fatal(err)
	}
	app, err := frameworks.Read(&spring.Project{Files: []*spring.File{file}}, frameworks.Options{CPUs: 4})
	if err != nil {
		t.Fatal(err)
	}
	return app
}

// under puts a prefix before each of some lines, which are separated by spaces.
func under(prefix, lines string) string {
	var text string
	for line := range strings.FieldsSeq(lines) {
		text += prefix + "." + line + "\n"
	}
	return text
}

func TestValuesInForce(t *testing.T) {
	const (
		grows    = "allowMaximumSizeToDivergeFromCoreSize=true maximumSize=30 "
		pool     = "hystrix.threadpool.default"
		executor = "spring.task.execution.pool"
		manager  = `<bean id="m" class="org.apache.%s.PoolingHttpClientConnectionManager"/>`
	)
	for _, test := range []struct{ content, want string }{
		{under(pool, "maximumSize=30"), "hystrix.pool/default max 10"},
		{under(pool, grows), "hystrix.pool/default max 30"},
		{under(pool, grows+"maxQueueSize=5"), "hystrix.pool/default max 10"},
		{under(pool, grows+"maxQueueSize=4"), "hystrix.pool/default max 30"},
		{under(pool, "maxQueueSize=50"), "hystrix.pool/default queue 5"},
		{under("hystrix.threadpool", "default.coreSize=3 a.maxQueueSize=1"), "hystrix.pool/a core 3"},
		{under("hystrix.threadpool", "default.coreSize=3 a.coreSize=many"), "hystrix.pool/a core 3"},
		{"hystrix.threadpool.a.b.coreSize=7", "hystrix.pool/a.b core 7"},
		{"hystrix.command.a.execution.timeout.enabled=false", "hystrix.command/a timeout_ms unbounded"},
		{under("a.ribbon", "MaxAutoRetries=2 MaxAutoRetriesNextServer=1"), "ribbon/a attempts 6"},
		{"feign.client.config.a.readTimeout=0", "feign/a read_ms unbounded"},
		{"feign.client.config.a.retryer=x.Retryer", "feign/a attempts <nil>"},
		{"feign.httpclient.max-connections=7", "feign/default connections 7"},
		{under("resilience4j.retry", "instances.a.baseConfig=b configs.b.baseConfig=c configs.c.maxAttempts=9"),
			"r4j/a attempts 9"},
		{"resilience4j.retry.configs.default.maxAttempts=9", "r4j/default attempts 9"},
		{"resilience4j.thread-pool-bulkhead.instances.a.queueCapacity=1", "r4j/a core 3"},
		{under("resilience4j", "retry.instances.a.maxAttempts=2 timelimiter.instances.a.timeoutDuration=2s"),
			"r4j/a budget_ms 4500"},
		{under(executor, "core-size=0 max-size=9"), "boot.executor/applicationTaskExecutor max 1"},
		{under(executor, "max-size=9 queue-capacity=1"), "boot.executor/applicationTaskExecutor max 9"},
		{"server.tomcat.threads.max=5", "tomcat core 5"},
		{"server.tomcat.max-threads=50\nribbon.ReadTimeout=1", "tomcat max 50"},
		{"server.tomcat.max-threads=50", "tomcat max 200"},
		{"server.tomcat.accept-count=1\nspring.threads.virtual.enabled=true", "tomcat max unbounded"},
		{"spring.datasource.hikari.max-lifetime=29999", "hikari max_lifetime_ms 1.8e+06"},
		{"spring.datasource.hikari.minimum-idle=11", "hikari min_idle 10"},
		{`<task:executor id="e" pool-size="0-8"/>`, "spring.executor/e core 8"},
		{`<task:executor id="e" pool-size="2-8" queue-capacity="1"/>`, "spring.executor/e max 8"},
		{fmt.Sprintf(manager, "http"), "http/m connections 2"},
		{fmt.Sprintf(manager, "hc.client5.http"), "http/m connections 5"},
		{`<bean id="r" class="RestTemplate"/>`, "http/r read_ms unbounded"},
		{`<bean id="f" class="HttpComponentsClientHttpRequestFactory" p:httpClient-ref="x"/>`, "http/f read_ms <nil>"},
	} {
		var rows []string
		for _, row := range read(t, test.content).Rows {
			rows = append(rows, fmt.Sprintf("%v %s %v", row.Subject, row.Field, row.Value))
		}
		if !slices.Contains(rows, test.want) {
			t.Errorf("%s\nhas no row %q among %q", test.content, test.want, rows)
		}
	}
}

func TestMistakesInTheFiles(t *testing.T) {
	const threshold = "default.queueSizeRejectionThreshold=9 "
	for _, test := range []struct{ content, want string }{
		{"hystrix.threadpool.a.core-size=1", "warning ignored-key: Use hystrix.threadpool.a.coreSize"},
		{"hystrix.threadpool.a.coerSize=1", "warning ignored-key: Use hystrix.threadpool.a.coreSize"},
		{"hystrix.command.a.coreSize=1", "warning ignored-key: Use hystrix.threadpool.a.coreSize"},
		{"hystrix.threadpool.a.size=1\nb=${hystrix.threadpool.a.size}", ""},
		{"spring.datasource.max-active=1", "warning ignored-key: Use spring.datasource.hikari.maximum-pool-size"},
		{"spring.datasource.hikari.pool-name=a\nspring.datasource.url=b", ""},
		{"hystrix.command.A#b().fallback.enabled=true", "warning ignored-key: Set feign.hystrix.enabled=true"},
		{under("hystrix.threadpool", threshold),
			"warning ineffective-key: Set maxQueueSize above 0, or remove the threshold."},
		{under("hystrix.threadpool", threshold+"a.maxQueueSize=5"), ""},
		{"hystrix.threadpool.a.keepAliveTimeMinutes=120s", "warning invalid-value: Write 2."},
		{"spring.datasource.hikari.connection-timeout=250", ""},
		{"spring.datasource.hikari.connection-timeout=30",
			"error invalid-value: The key counts milliseconds: for 30 seconds, write 30000."},
		{"ribbon.ReadTimeout=1\nribbon.ReadTimeout=1", "info duplicate-key: Keep one of the two lines."},
		{"a=1\na=2", ""},
		{"a.ribbon.ReadTimeout=1\nfeign.client.config.a.loggerLevel=full",
			"warning shadowed-key: Set the timeouts in Feign's block, or remove that block."},
		{"resilience4j.retry.instances.a.baseConfig=b", "error missing-base-config: Define that " +
			"config, or remove baseConfig."},
		{`<bean class="ThreadPoolTaskExecutor" p:coreSize="1"/>`, "error invalid-value: Use corePoolSize"},
		{`<bean class="MyThreadPoolTaskExecutor" p:coreSize="1"/>`, ""},
	} {
		var found []string
		for _, f := range read(t, test.content).Findings {
			found = append(found, fmt.Sprintf("%s %s: %s", f.Severity, f.ID, f.Fix))
		}
		if got := strings.Join(found, "\n"); got != test.want {
			t.Errorf("%s\n got %s\nwant %s", test.content, got, test.want)
		}
	}
}

// describe returns the names of a chain's guard, pool and client. A hypothetical chain ends with a question mark.
func describe(chain javaconf.Chain) string {
	var names []string
	if chain.Guard != nil {
		names = append(names, "guard "+chain.Guard.Name)
	}
	if chain.Pool != nil {
		names = append(names, "pool "+chain.Pool.Name)
	}
	if chain.Client != nil {
		names = append(names, "client "+chain.Client.Name)
	}
	if chain.Hypothetical {
		return strings.Join(names, " > ") + "?"
	}
	return strings.Join(names, " > ")
}

func TestChains(t *testing.T) {
	const (
		tomcat = "server.tomcat.threads.max=50\n"
		shelf  = "feign.client.config.shelf-service.readTimeout=1\n"
	)
	for _, test := range []struct {
		content string
		want    []string
	}{
		{tomcat, []string{"pool tomcat"}},
		{tomcat + "spring.datasource.hikari.maximum-pool-size=5", []string{"pool tomcat > client database"}},
		{tomcat + "spring.task.execution.pool.core-size=1", []string{"pool applicationTaskExecutor"}},
		{shelf + "feign.client.config.ShelfService.connectTimeout=1", []string{"client shelf-service"}},
		{shelf, []string{"client shelf-service"}},
		{shelf + "resilience4j.retry.instances.shelf.maxAttempts=2", []string{"guard shelf > client shelf-service"}},
		{"hystrix.command.default.execution.isolation.strategy=SEMAPHORE", []string{"guard default"}},
		{shelf + "feign.hystrix.enabled=true\nhystrix.command.ShelfClient#count().circuitBreaker.enabled=false",
			[]string{
				"guard default > pool shelf-service > client shelf-service",
				"guard default > pool default?",
				"guard ShelfClient#count() > pool shelf-service > client shelf-service",
			}},
		{`<task:executor id="feedPool"/><bean id="feedRequests" class="RestTemplate"/>` +
			`<bean id="mail" class="RestTemplate"/>`, []string{"pool feedPool > client feedRequests", "client mail"}},
	} {
		var got []string
		for _, chain := range read(t, test.content).Chains {
			got = append(got, describe(chain))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s\n got %q\nwant %q", test.content, got, test.want)
		}
	}
}

func TestRibbonWaitsLongerWithoutSpringCloud(t *testing.T) {
	file, err := spring.Parse("ribbon.properties", []byte("ribbon.MaxAutoRetries=0"))
	if err != nil {
		t.Fatal(err)
	}
	project := &spring.Project{Files: []*spring.File{file}}
	timeouts := map[frameworks.Generation]string{frameworks.Netflix: "1s 1s", frameworks.XML: "2s 5s"}
	for generation, want := range timeouts {
		app := must(frameworks.Read(project, frameworks.Options{Generation: generation}))
		client := app.Chains[0].Client
		if got := client.Connect.Time() + " " + client.Read.Time(); got != want {
			t.Errorf("on %s the timeouts are %s, want %s", generation, got, want)
		}
	}
}
