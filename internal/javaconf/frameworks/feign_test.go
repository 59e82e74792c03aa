package frameworks_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/internal/javaconf"
)

// guardedClients returns the clients that a guard with a known timeout calls.
func guardedClients(app *javaconf.App) string {
	var subjects []string
	for _, chain := range app.Chains {
		if chain.Guard != nil && chain.Guard.Timeout.Known && chain.Client != nil {
			subjects = append(subjects, chain.Client.Subject.String())
		}
	}
	slices.Sort(subjects)
	return strings.Join(slices.Compact(subjects), " ")
}

func TestWhichFeignClientsAreUnderATimeLimit(t *testing.T) {
	const (
		starter  = "org.springframework.cloud:spring-cloud-starter-"
		breaker  = starter + "openfeign " + starter + "circuitbreaker-resilience4j"
		sentinel = starter + "openfeign com.alibaba.cloud:spring-cloud-starter-alibaba-sentinel"
		ribbon   = starter + "openfeign " + starter + "netflix-ribbon"

		block    = "spring.cloud.openfeign.client.config.shelf.read-timeout=9\n"
		on       = "spring.cloud.openfeign.circuitbreaker.enabled=true\n" + block
		defaults = "spring.cloud.openfeign.client.config.default.logger-level=basic"
		hystrix  = "feign.hystrix.enabled=true\n"

		shelf = `@FeignClient("shelf") interface Stock { int count(); }`
		till  = `@FeignClient("till") interface Sales {}`
		plain = "@Bean Feign.Builder b() { return Feign.builder(); }"
		bank  = `@FeignClient(name = "bank", url = "http://bank") interface Bank {}`
	)
	for _, test := range []struct{ name, boot, dependencies, properties, code, want string }{
		{"every client has a block", "3.3.5", breaker, on + defaults, shelf, "feign/shelf"},
		{"a client has no block", "3.3.5", breaker, on, shelf + till, "feign/default feign/shelf"},
		{
			"a method has its own limit", "3.3.5", breaker,
			on + "resilience4j.timelimiter.instances.Stockcount.timeout-duration=9s", shelf, "",
		},
		{
			"some limits are switched off", "3.4.0", breaker,
			on + "spring.cloud.circuitbreaker.resilience4j.disable-time-limiter-map.shelf=true", shelf, "",
		},
		{"the breaker is Sentinel's", "3.3.5", sentinel, on, shelf, ""},
		{"a plain builder has no breaker", "3.3.5", breaker, on, shelf + plain, ""},
		{"a plain builder makes no commands", "2.3.12", ribbon, hystrix, shelf + plain, ""},
		{"a url bypasses Ribbon", "2.3.12", ribbon, hystrix, shelf + bank, "feign/bank ribbon/default"},
		{
			"Ribbon goes by the service", "2.3.12", ribbon, hystrix + "shelf.ribbon.ReadTimeout=9",
			`@FeignClient(name = "shelf", contextId = "stock") interface Stock {}`, "ribbon/shelf",
		},
		{
			"a method reference", "3.3.5", breaker, block,
			shelf + `@Autowired Stock s; @TimeLimiter(name = "g") Object f() { return supplyAsync(s::count); }`,
			"feign/shelf",
		},
	} {
		app := readWithBuild(t, gradleBuild(test.boot, test.dependencies), test.properties, test.code)
		if got := guardedClients(app); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}
