package frameworks_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/build"
	"github.com/pooltop/pooltop/internal/javaconf/frameworks"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// readWithCode returns an application with some properties, and one source file. The code is Kotlin if it has a fun or
// a val, and otherwise the body of a Java class A, after any imports.
func readWithCode(t *testing.T, properties, code string) *javaconf.App {
	t.Helper()
	return readWithBuild(t, build.Build{}, properties, code)
}

func readWithBuild(t *testing.T, b build.Build, properties, code string) *javaconf.App {
	t.Helper()
	folder := t.TempDir()
	path := filepath.Join(folder, "A.kt")
	if !strings.Contains(code, "fun ") && !strings.Contains(code, "val ") {
		path = filepath.Join(folder, "A.java")
		imports := ""
		for strings.HasPrefix(code, "import ") {
			line, rest, _ := strings.Cut(code, ";")
			imports, code = imports+line+";", strings.TrimSpace(rest)
		}
		code = imports + "@Configuration class A {" + code + "}"
	}
	if err := os.WriteFile(path, []byte(code), 0o600); err != nil {
		t.Fatal(err)
	}
	file := must(spring.Parse(filepath.Join(folder, "application.properties"), []byte(properties)))
	project := &spring.Project{Folder: folder, Files: []*spring.File{file}, Sources: []string{path}, Build: b}
	return must(frameworks.Read(project, frameworks.Options{CPUs: 4}))
}

// checkRows wants each of some rows, which are separated by commas. A row that begins with "no" is a prefix that no
// row may have.
func checkRows(t *testing.T, input string, app *javaconf.App, want string) {
	t.Helper()
	var rows []string
	for _, row := range app.Rows {
		rows = append(rows, fmt.Sprintf("%v %s %v", row.Subject, row.Field, row.Value))
	}
	for row := range strings.SplitSeq(want, ", ") {
		prefix, isBanned := strings.CutPrefix(row, "no ")
		hasPrefix := slices.ContainsFunc(rows, func(row string) bool { return strings.HasPrefix(row, prefix) })
		if isBanned && hasPrefix || !isBanned && !slices.Contains(rows, row) {
			t.Errorf("%s\nwant %q, and got %q", input, row, rows)
		}
	}
}

func TestExecutorsInCode(t *testing.T) {
	const (
		bean = "@Bean Executor e() { var p = new ThreadPoolTaskExecutor(); %s; return p; }"
		jdk  = "Executor e = new ThreadPoolExecutor(2, 9, 1, TimeUnit.MINUTES, %s);"
	)
	for _, test := range []struct{ properties, code, want string }{
		{"", fmt.Sprintf(bean, "p.setCorePoolSize(3); p.setMaxPoolSize(9)"),
			"spring.executor/e max 3, spring.executor/e queue unbounded, spring.executor/e prefix e-"},
		{"", fmt.Sprintf(bean, "p.setMaxPoolSize(9); p.setQueueCapacity(0); p.setKeepAliveSeconds(5)"),
			"spring.executor/e max 9, spring.executor/e keep_alive_ms 5000"},
		{"", fmt.Sprintf(bean, "p.setQueueCapacity(Sizes.load())"),
			"spring.executor/e queue <nil>, spring.executor/e max <nil>"},
		{"", fmt.Sprintf(bean, "Tuner.tune(p)"), "spring.executor/e queue <nil>"},
		{"", fmt.Sprintf(bean, `log.info("made {}", p)`), "spring.executor/e queue unbounded"},
		{"", "Executor e = MoreExecutors.listeningDecorator(Executors.newFixedThreadPool(2));", "executor/A.e max 2"},
		{"", fmt.Sprintf(bean, "if (big()) p.setQueueCapacity(5)"), "spring.executor/e queue <nil>"},
		{"", fmt.Sprintf(bean, "p.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy())"),
			"spring.executor/e rejection discard"},
		{"mail.queue-capacity=7", `@ConfigurationProperties("mail") ` + fmt.Sprintf(bean, ""),
			"spring.executor/e queue 7"},
		{"spring.task.execution.pool.queue-capacity=7",
			"@Bean Executor e(ThreadPoolTaskExecutorBuilder b) { return b.corePoolSize(2).build(); }",
			"spring.executor/e queue 7, spring.executor/e core 2, no boot.executor"},
		{"spring.task.execution.pool.queue-capacity=7", "TaskExecutionProperties t; " + fmt.Sprintf(bean,
			"p.setQueueCapacity(t.getPool().getQueueCapacity()); p.setCorePoolSize(t.getPool().getCoreSize())"),
			"spring.executor/e queue 7, spring.executor/e core 8"},
		{"spring.task.execution.pool.core-size=3",
			"@Bean ThreadPoolTaskExecutorCustomizer c() { return e -> e.setQueueCapacity(5); }",
			"boot.executor/applicationTaskExecutor queue <nil>, boot.executor/applicationTaskExecutor core 3"},
		{"", "@Bean Executor e(TaskExecutorBuilder b) { return b.build(); } static class B implements " +
			"TaskExecutorCustomizer { void f(ThreadPoolTaskExecutor e) { e.setQueueCapacity(5); } }",
			"spring.executor/e queue <nil>, spring.executor/e core 8"},
		{"", "Executor e = new Own(3); static class Own extends ThreadPoolExecutor { Own(int n) { " +
			"super(n, 2 * n, 1, TimeUnit.SECONDS, new ArrayBlockingQueue<>(5)); } }",
			"executor/A.e core 3, executor/A.e max 6, executor/A.e queue 5"},
		{"", "Executor e = new ForkJoinPool(6), f = ForkJoinPool.commonPool();", "executor/A.e max 6, no executor/A.f"},
		{"second.maximum-pool-size=4", `@Bean @ConfigurationProperties("second") ` +
			"DataSource b() { return DataSourceBuilder.create().build(); }", "hikari/b connections 4"},
		{"", fmt.Sprintf(jdk, "new LinkedBlockingQueue<>()"), "executor/A.e max 2, executor/A.e keep_alive_ms 60000"},
		{"", fmt.Sprintf(jdk, "new ArrayBlockingQueue<Runnable>(50), new CallerRunsPolicy()"),
			"executor/A.e queue 50, executor/A.e rejection caller-runs"},
		{"", fmt.Sprintf(jdk, "new SynchronousQueue<>(), factory()"),
			"executor/A.e queue 0, executor/A.e rejection <nil>"},
		{"", fmt.Sprintf(jdk, "new LinkedBlockingQueue<>() { public boolean offer(Runnable r) { return false; } }"),
			"executor/A.e queue <nil>"},
		{"", "Executor e = Executors.newFixedThreadPool(2 * Runtime.getRuntime().availableProcessors());",
			"executor/A.e max 8, executor/A.e queue unbounded"},
		{"", "@Bean Executor e() { return Executors.newCachedThreadPool(); }",
			"spring.executor/e max unbounded, spring.executor/e queue 0"},
		{"", "Executor e = Executors.newScheduledThreadPool(3, Executors.defaultThreadFactory());",
			"executor/A.e max 3, no executor/A.e queue, no executor/A.e-2"},
		{"", "Executor e; A() { start(); } void start() { e = Executors.newFixedThreadPool(2); }" +
			"void again() { start(); }",
			"executor/A.e max 2, no executor/A.e-2"},
		{"", "@Bean TaskScheduler s() { return new ThreadPoolTaskScheduler(); }", "spring.executor/s max 1"},
		{"", "Executor e = Executors.newVirtualThreadPerTaskExecutor();", "executor/A.e max unbounded"},
		{"n=6", `class B { @Value("\${n}") private val n = 0
			@Bean fun e() = Executors.newFixedThreadPool(n) }`, "spring.executor/e core 6"},
		{"n=6", `@Bean fun e(@Value("\${n}") n: Int) = ThreadPoolTaskExecutor().apply {
				corePoolSize = n
				setQueueCapacity(n * 10)
			}`, "spring.executor/e core 6, spring.executor/e queue 60"},
	} {
		checkRows(t, test.code, readWithCode(t, test.properties, test.code), test.want)
	}
}

func TestClientsInCode(t *testing.T) {
	const (
		apache4 = "import org.apache.http.impl.client.*; "
		apache5 = "import org.apache.hc.client5.http.impl.classic.*; "
		netty   = "import reactor.netty.http.client.HttpClient; "
		web     = netty + `@Bean WebClient c() {
			return WebClient.builder().clientConnector(new ReactorClientHttpConnector(%s)).build(); }`
	)
	for _, test := range []struct{ properties, code, want string }{
		{"", "@Bean RestTemplate c() { return new RestTemplate(); }", "http/c read_ms unbounded"},
		{"", "@Bean RestTemplate c() { return new RestTemplate(Factories.usual()); }", "http/c read_ms <nil>"},
		{"", `@Bean RestTemplate c(ClientHttpRequestFactory f) { return new RestTemplate(f); }
			@Bean SimpleClientHttpRequestFactory f() {
				var f = new SimpleClientHttpRequestFactory(); f.setReadTimeout(5 * 1000); return f; }`,
			"http/c read_ms 5000, http/c connect_ms unbounded, no http/f"},
		{"", `@Bean RestTemplate c() { RestTemplate t = new RestTemplate();
				((SimpleClientHttpRequestFactory) t.getRequestFactory()).setReadTimeout(70); return t; }`,
			"http/c read_ms 70"},
		{"", `@Bean RestTemplate c() { return new RestTemplate(); }
			void process(Object bean) { ((RestTemplate) bean).setRequestFactory(timed); }`, "http/c read_ms <nil>"},
		{"", "@Bean RestTemplate c(RestTemplateBuilder b) { return b.setReadTimeout(Duration.ofSeconds(3)).build(); }",
			"http/c read_ms 3000, no http/c-2"},
		{"", `@Bean RestTemplate c(RestTemplateBuilder b) { var t = b.setReadTimeout(Duration.ofSeconds(3)).build();
				t.setRequestFactory(new SimpleClientHttpRequestFactory()); return t; }`, "http/c read_ms unbounded"},
		{"spring.http.client.read-timeout=4s", "@Bean RestClient c(RestClient.Builder b) { return b.build(); }",
			"http/c read_ms 4000"},
		{"", `RestClient c = RestClient.builder().requestFactory(ClientHttpRequestFactories.get(
				ClientHttpRequestFactorySettings.DEFAULTS.withReadTimeout(Duration.ofMillis(9)))).build();`,
			"http/A.c read_ms 9"},
		{"", `import org.springframework.boot.autoconfigure.web.client.RestTemplateBuilderConfigurer;
			@Bean RestTemplateBuilder b(RestTemplateBuilderConfigurer boot) {
				return boot.configure(new RestTemplateBuilder()).setReadTimeout(Duration.ofSeconds(3)); }
			@Bean RestTemplate c(RestTemplateBuilder b) { return b.build(); }`, "http/c read_ms 3000"},
		{"", "OkHttpClient c = new OkHttpClient();", "http/A.c read_ms 10000"},
		{"", "OkHttpClient c = new OkHttpClient().newBuilder().readTimeout(0, TimeUnit.SECONDS).build();",
			"http/A.c read_ms unbounded, no http/A.c-2, no http/A "},
		{"", "val c = OkHttpClient.Builder()\n.readTimeout(Duration.ZERO)" +
			"\n.callTimeout(2.seconds.toJavaDuration())\n.build()",
			"http/c read_ms 2000"},
		{"", apache4 + "HttpClient c = HttpClients.createDefault();",
			"http/A.c read_ms unbounded, http/A.c connections 2"},
		{"", apache4 + "HttpClient c = HttpClients.createDefault(); void f(HttpGet get) { get.setConfig(config); }",
			"http/A.c read_ms <nil>"},
		{"", apache5 + "HttpClient c = HttpClients.createDefault();",
			"http/A.c read_ms <nil>, http/A.c connections 5, http/A.c acquire_ms 180000"},
		{"", apache4 + `@Bean RestTemplate c() {
				var m = new PoolingHttpClientConnectionManager(); m.setMaxTotal(200); m.setDefaultMaxPerRoute(40);
				var config = RequestConfig.custom().setSocketTimeout(800).build();
				return new RestTemplate(new HttpComponentsClientHttpRequestFactory(HttpClientBuilder.create()
					.setMaxConnPerRoute(1).setConnectionManager(m).setDefaultRequestConfig(config).build())); }`,
			"http/c read_ms 800, http/c connections 40, http/c acquire_ms unbounded, no http/c-2"},
		{"", fmt.Sprintf(web, `HttpClient.create(ConnectionProvider.builder("p").maxConnections(30).build())
				.option(ChannelOption.CONNECT_TIMEOUT_MILLIS, 500).responseTimeout(Duration.ofSeconds(2))`),
			"http/c read_ms 2000, http/c connect_ms 500, http/c connections 30, http/c max_waiters 60"},
		{"", fmt.Sprintf(web, "HttpClient.create().doOnConnected(c -> c.addHandlerLast(new ReadTimeoutHandler(7)))"),
			"http/c read_ms 7000"},
		{"", `WebClient c = WebClient.create("u"); Object f() { return c.get().retrieve().timeout(limit).block(); }`,
			"http/A.c read_ms <nil>"},
		{"spring.cloud.openfeign.client.config.a.connectTimeout=1",
			"@Bean Request.Options o() { return new Request.Options(5, SECONDS, 7, SECONDS, true); }",
			"feign/a read_ms 7000, feign/a connect_ms 1"},
		{"", "@Bean DataSource d() { var c = new HikariConfig(); c.setMaximumPoolSize(4);" +
			"return new HikariDataSource(c); }",
			"hikari/d connections 4"},
		{"spring.datasource.druid.max-active=5", "void probe() { var d = new DruidDataSource(); d.setMaxActive(1); }",
			"druid connections 5, no druid/"},
	} {
		checkRows(t, test.code, readWithCode(t, test.properties, test.code), test.want)
	}
}

func TestAnnotations(t *testing.T) {
	const (
		timeout = "execution.isolation.thread.timeoutInMilliseconds"
		command = `@HystrixCommand(commandProperties = @HystrixProperty(name = "` + timeout + `", value = "300"),
			threadPoolProperties = {@HystrixProperty(name = "coreSize", value = "4")}) void get() {}`
	)
	for _, test := range []struct{ properties, code, want string }{
		{"", command, "hystrix.command/get timeout_ms 300, hystrix.pool/A core 4"},
		{"hystrix.command.default." + timeout + "=1", command, "hystrix.command/get timeout_ms 300"},
		{"hystrix.command.get." + timeout + "=1", command, "hystrix.command/get timeout_ms 1"},
		{"", `@DefaultProperties(groupKey = "g",
				commandProperties = [HystrixProperty(name = "` + timeout + `", value = "8")])
			class B { @HystrixCommand(commandKey = "k") fun get() = 1 }`,
			"hystrix.command/k timeout_ms 8, hystrix.pool/g core 10"},
		{"hystrix.command.default." + timeout + "=1",
			"Object s = HystrixCommandProperties.Setter().withExecutionTimeoutInMilliseconds(9);",
			"hystrix.command/default timeout_ms <nil>"},
		{"resilience4j.retry.instances.a-b.maxAttempts=7", `@Retry(name = "aB") void f() {}`,
			"r4j/aB attempts 3, no r4j/a-b"},
		{"resilience4j.retry.instances.a.maxAttempts=7", `static final String N = "a"; @Retry(name = N) void f() {}`,
			"r4j/a attempts 7"},
		{"resilience4j.timelimiter.configs.default.timeoutDuration=4s", `@TimeLimiter(name = "a") void f() {}`,
			"r4j/a timeout_ms 4000"},
		{"", `class B { @Retry(name = Companion.N) fun f() = 1; companion object { const val N = "a" } }`,
			"r4j/a attempts 3"},
		{"", "import io.github.resilience4j.retry.annotation.Retry as Again\n" + `@Again(name = "a") fun f() = 1`,
			"r4j/a attempts 3"},
		{"", `@Bulkhead(name = "a", type = Bulkhead.Type.THREADPOOL) void f() {}`, "r4j/a queue 100, no r4j/a permits"},
		{"", `import org.eclipse.microprofile.faulttolerance.Retry; @Retry(name = "a") void f() {}`, "no r4j"},
		{"", `@Retry(name = "a") void f() {} RetryConfigCustomizer customizer;`, "r4j/a attempts <nil>"},
	} {
		checkRows(t, test.code, readWithCode(t, test.properties, test.code), test.want)
	}
}

func TestKeysThatTheCodeLeavesUnused(t *testing.T) {
	const (
		retry    = "resilience4j.retry.instances.a.maxAttempts=7"
		other    = `@Retry(name = "b") void f() {}`
		executor = "@Bean Executor e() { return Executors.newCachedThreadPool(); }"
		coreSize = "spring.task.execution.pool.core-size"
	)
	for _, test := range []struct{ properties, code, want string }{
		{retry, other, "warning ineffective-key r4j/a"},
		{retry, `@CircuitBreaker(name = "a") void f() {}`, "warning ineffective-key r4j/a"},
		{retry, "", "info ineffective-key r4j/a"},
		{retry, other + "RetryRegistry registry;", ""},
		{retry, `@Retry(name = "#root.args[0]") void f() {}`, ""},
		{retry, `@Retry(name = Library.NAME) void f() {}`, ""},
		{retry + "\nn=a", `@Retry(name = "${n}") void f() {}`, ""},
		{retry, other + `@Profile("other") class B { @Retry(name = "a") void f() {} }`, ""},
		{"resilience4j.circuitbreaker.instances.a.slidingWindowSize=200", other + "CircuitBreakerFactory f;", ""},
		{coreSize + "=2", executor, "warning ineffective-key boot.executor/applicationTaskExecutor"},
		{coreSize + "=2", executor + `@Value("${` + coreSize + `}") int n;`, ""},
		{"spring.datasource.max-active=1", `@Value("${spring.datasource.maxActive:2}") int n;`, ""},
		{"spring.datasource.maximum-pool-size=1",
			`@Bean @ConfigurationProperties("spring.datasource") DataSource d() {}`, ""},
	} {
		var found []string
		for _, f := range readWithCode(t, test.properties, test.code).Findings {
			found = append(found, fmt.Sprint(f.Severity, " ", f.ID, " ", f.Subject))
		}
		if got := strings.Join(found, "\n"); got != test.want {
			t.Errorf("%s\n%s\n got %s\nwant %s", test.properties, test.code, got, test.want)
		}
	}
}

func TestAGuardIsPairedWithTheClientThatItsCodeCalls(t *testing.T) {
	const clients = `RestTemplate near = new RestTemplate(), far = new RestTemplate(); @Autowired B b;
		class B { @Autowired Shelves shelves; int count() { return shelves.count(); } }
		@FeignClient("shelf") interface Shelves { int count(); }
		@Bean Executor e() { return Executors.newCachedThreadPool(); }`
	for _, test := range []struct{ code, want string }{
		{`@TimeLimiter(name = "g") Object f() { return supplyAsync(() -> far.getForObject(u)); }`,
			"guard g > client A.far"},
		{`@HystrixCommand int g() { return b.count(); }`, "guard g > pool A > client shelf"},
		{`@Async("e") void f() { near.put(u); }`, "pool e > client A.near"},
		{`@TimeLimiter(name = "g") void f() {} @Retry(name = "g") void h() { far.put(u); }`, "guard g"},
	} {
		var got []string
		for _, chain := range readWithCode(t, "feign.client.config.shelf.readTimeout=9", clients+test.code).Chains {
			got = append(got, describe(chain))
		}
		if !slices.Contains(got, test.want) {
			t.Errorf("%s\nhas no chain %q among %q", test.code, test.want, got)
		}
	}
}

func TestAWebClientHoldsAThreadOnlyIfItsOwnCallBlocks(t *testing.T) {
	const code = `WebClient waits = WebClient.create(), flows = WebClient.create();
		Object f() { flows.get().retrieve().subscribe(); return waits.get().retrieve().block(); }`
	chains := readWithCode(t, "", code).Chains
	if len(chains) != 2 || chains[0].Client.NonBlocking || !chains[1].Client.NonBlocking {
		t.Errorf("want a client that blocks and a client that does not, and got %+v", chains)
	}
}

func TestAPoolThatMayNotExistOrTakesNoRequests(t *testing.T) {
	const pool = "Executors.newFixedThreadPool(3)"
	for _, test := range []struct {
		code                  string
		undecided, incidental bool
	}{
		{code: "A() { e = POOL; }"},
		{code: "A() { if (Flags.on()) { e = POOL; } }", undecided: true},
		{code: "A() { if (Flags.on()) { return; } e = POOL; }", undecided: true},
		{code: "A() { if (Flags.on()) { check(); } e = POOL; }"},
		{code: "A() { check(); e = POOL; } void check() { if (Flags.on()) { return; } Log.off(); }"},
		{code: "A() { run(() -> { if (Flags.on()) { return; } Log.off(); }); e = POOL; }"},
		{code: "void start() { if (e == null) { e = POOL; } }"},
		{code: `@Bean @ConditionalOnExpression("x") Executor b() { return POOL; }`, undecided: true},
		{code: "@Bean @ConditionalOnMissingBean Executor b() { return POOL; }"},
		{code: "@Bean Object b() { return new Own(); } static class Own { final Executor f = POOL; }"},
		{
			code: `@Bean @ConditionalOnProperty("off") Object b() { return new Sub(); } ` +
				"static class Base { final Executor f = POOL; } static class Sub extends Base {}",
			undecided: true,
		},
		{code: "A() { e = POOL; e.execute(this); }", incidental: true},
		{code: "A() { e = POOL; e.execute(this); } void take(Runnable r) { e.execute(r); }"},
	} {
		code := "private Executor e; " + strings.Replace(test.code, "POOL", pool, 1)
		got := readWithCode(t, "", code).Chains[0].Pool
		if got.Undecided != test.undecided || got.Incidental != test.incidental {
			t.Errorf("%+v: undecided is %v, and incidental is %v", test, got.Undecided, got.Incidental)
		}
	}
}

func TestTheBuildDecidesTheDefaults(t *testing.T) {
	const (
		template = "@Bean RestTemplate c(RestTemplateBuilder b) { return b.build(); }"
		okHTTP   = "com.squareup.okhttp3:okhttp"
		ribbon   = "org.springframework.cloud:spring-cloud-starter-netflix-ribbon " +
			"org.springframework.cloud:spring-cloud-starter-openfeign"
		feign = `@FeignClient("a") interface B {}`
		built = "RestClient c = RestClient.builder().requestFactory(ClientHttpRequestFactoryBuilder.jdk().%s).build();"
	)
	for _, test := range []struct{ boot, dependencies, properties, code, want string }{
		{"3.3.5", "", "", template, "http/c read_ms unbounded"},
		{"3.3.5", okHTTP, "", template, "http/c read_ms 10000"},
		{"3.4.0", okHTTP, "", template, "http/c read_ms unbounded"},
		{"3.3.5", okHTTP, "", "@Bean RestClient c() { return RestClient.create(); }", "http/c read_ms unbounded"},
		{"3.3.5", "org.apache.httpcomponents.client5:httpclient5", "", template, "http/c connections 5"},
		{"3.3.5", "example:commons", "", template, "http/c read_ms <nil>"},
		{"3.3.5", "", "", "import reactor.netty.http.client.HttpClient; @Bean RestTemplate c() { " +
			"return new RestTemplate(new ReactorNettyClientRequestFactory(HttpClient.create())); }",
			"http/c read_ms 10000"},
		{"3.3.5", "", "", "import java.net.http.HttpClient; " +
			"HttpClient c = HttpClient.newBuilder().connectTimeout(Duration.ofSeconds(3)).build();",
			"http/A.c connect_ms 3000, http/A.c read_ms <nil>"},
		{"2.7.0", "", "rest.read-timeout=900", `@Bean @ConfigurationProperties("rest") Object f() { ` +
			"return new SimpleClientHttpRequestFactory(); } @Bean RestTemplate c() { return new RestTemplate(f()); }",
			"http/c read_ms 900, http/c connect_ms unbounded"},
		{"3.4.0", "", "", template + "@Bean ClientHttpRequestFactorySettings s() { return own(); }",
			"http/c read_ms <nil>"},
		{"4.0.0", "", "", fmt.Sprintf(built,
			"build(HttpClientSettings.defaults().withTimeouts(Duration.ofMillis(1), Duration.ofMillis(2)))"),
			"http/A.c connect_ms 1, http/A.c read_ms 2"},
		{"3.4.0", "", "", fmt.Sprintf(built, "withCustomizer(f -> f.setReadTimeout(9)).build()"),
			"http/A.c read_ms <nil>"},
		{"2.3.12", ribbon, "", feign, "ribbon/default read_ms 1000"},
		{"2.3.12", ribbon, "spring.cloud.loadbalancer.ribbon.enabled=false", feign, "feign/default read_ms 60000"},
	} {
		app := readWithBuild(t, gradleBuild(test.boot, test.dependencies), test.properties, test.code)
		checkRows(t, fmt.Sprint(test), app, test.want)
	}
}

func TestAnUnusedBulkheadIsToldFromTheOtherKind(t *testing.T) {
	app := readWithCode(t, "resilience4j.bulkhead.instances.a.maxConcurrentCalls=3",
		`@Bulkhead(name = "a", type = Type.THREADPOOL) void f() {}`)
	if got := fmt.Sprint(app.Findings); !strings.Contains(got, "No @Bulkhead(type = SEMAPHORE)") {
		t.Errorf("got %s", got)
	}
}
