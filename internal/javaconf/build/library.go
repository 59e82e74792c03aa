package build

// A Library is the artifact ID of a jar.
type Library string

// These are the libraries that Build.Has can tell of. To add one, list what brings it in the table of starters.
const (
	Tomcat       Library = "tomcat-embed-core"
	Jetty        Library = "jetty-server"
	Undertow     Library = "undertow-core"
	ReactorNetty Library = "reactor-netty"
	WebMVC       Library = "spring-webmvc"

	Hikari            Library = "HikariCP"
	Druid             Library = "druid"
	DruidStarter      Library = "druid-spring-boot-starter"
	DynamicDataSource Library = "dynamic-datasource-spring-boot-starter"
	Redisson          Library = "redisson-spring-boot-starter"
	Lettuce           Library = "lettuce-core"
	Jedis             Library = "jedis"
	CommonsPool       Library = "commons-pool2"

	HTTPClient4 Library = "httpclient"
	HTTPClient5 Library = "httpclient5"
	JettyClient Library = "jetty-client"
	OkHTTP      Library = "okhttp"

	Feign            Library = "spring-cloud-openfeign-core"
	FeignHTTPClient4 Library = "feign-httpclient"
	FeignHTTPClient5 Library = "feign-hc5"

	Hystrix     Library = "hystrix-core"
	Ribbon      Library = "ribbon-loadbalancer"
	Zuul        Library = "zuul-core"
	Gateway     Library = "spring-cloud-gateway-server"
	SpringRetry Library = "spring-retry"

	// Resilience4j is any of its starters for Boot, which bind its keys.
	Resilience4j Library = "resilience4j-spring-boot"
	// CloudCircuitBreaker is Spring Cloud's circuit breaker on Resilience4j.
	CloudCircuitBreaker Library = "spring-cloud-circuitbreaker-resilience4j"
	// Sentinel has another breaker for Spring Cloud.
	Sentinel Library = "spring-cloud-starter-alibaba-sentinel"

	ConfigServer Library = "spring-cloud-config-server"
	ConfigClient Library = "spring-cloud-config-client"
	// CloudContext reads bootstrap.yml: always before Spring Cloud 2020.0, and since then with CloudBootstrap.
	CloudContext   Library = "spring-cloud-context"
	CloudBootstrap Library = "spring-cloud-starter-bootstrap"
)

// commonLibraries come with so many others that few builds are known to lack them.
var commonLibraries = []Library{
	ReactorNetty, WebMVC, CommonsPool, HTTPClient4, HTTPClient5, JettyClient, OkHTTP, SpringRetry,
}
