package frameworks

import (
	"cmp"
	"maps"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

var (
	connectionManager = &table{
		source: apacheVersions,
		class:  "PoolingHttpClientConnectionManager",
		keys:   []key{{"max", "defaultMaxPerRoute", count, "2"}, {"total", "maxTotal", count, "20"}},
	}
	clientBuilder = &table{
		source: apacheVersions,
		class:  "HttpClientBuilder",
		keys:   []key{{"max", "maxConnPerRoute", count, "2"}, {"total", "maxConnTotal", count, "20"}},
	}
	requestConfig = &table{source: apacheVersions, class: "RequestConfig", keys: timeoutKeys("socketTimeout")}
	// requestFactory is Spring's class, whose timeouts override those of the client inside it.
	requestFactory = &table{source: springWeb, class: "ClientHttpRequestFactory", keys: timeoutKeys("readTimeout")}

	httpClientTables = []*table{connectionManager, clientBuilder, requestConfig, requestFactory}
)

// version5Defaults has the defaults of HttpClient 5.3, by field. Its read timeout varies with httpcore5's version.
var version5Defaults = map[string]float64{"max": 5, "total": 25, "connect": 180_000, "max_wait": 180_000}

// These are the limits of HttpClients.createSystem, which a request factory calls if it is given no client.
const (
	systemClientPerRoute = 5
	systemClientTotal    = 10
)

const (
	apacheFactory = "HttpComponentsClientHttpRequestFactory"
	simpleFactory = "SimpleClientHttpRequestFactory"
)

// httpClientKind is the kind of a client's subject.
const httpClientKind = "http"

func timeoutKeys(readTimeoutName string) []key {
	return []key{
		{"connect", "connectTimeout", millis, unbounded},
		{"read_timeout", readTimeoutName, millis, unbounded},
		{"max_wait", "connectionRequestTimeout", millis, unbounded},
	}
}

// isRequestFactory reports whether a bean is a request factory, or a RestTemplate that makes a factory for itself.
func isRequestFactory(b *spring.Bean) bool {
	if b.Class == "RestTemplate" {
		return b.Property("requestFactory") == nil && b.ConstructorArg() == nil
	}
	return b.Class == apacheFactory || b.Class == simpleFactory
}

func isConnectionManager(b *spring.Bean) bool { return b.Class == connectionManager.class }

// readHTTPClients returns a client for each request factory, and for each connection manager that no factory uses.
func readHTTPClients(cfg *config) []*javaconf.Client {
	var all []*javaconf.Client
	usedManagers := map[javaconf.Place]bool{}
	for _, b := range cfg.env.Beans {
		if !isRequestFactory(b) {
			continue
		}
		wiring := wiringOf(cfg.env, b)
		all = append(all, readRequestFactory(cfg, wiring))
		if wiring.manager != nil {
			usedManagers[wiring.manager.At] = true
		}
	}
	for _, b := range cfg.env.Beans {
		if isConnectionManager(b) && !usedManagers[b.At] {
			part := partOfBean(httpClientKind, b)
			v := cfg.bindBean(connectionManager, part.Subject, b)
			applyVersionOf(b, v)
			all = append(all, newHTTPClient(cfg.report, part, v))
		}
	}
	return all
}

// clientWiring is the beans behind one request factory. A bean is nil if the XML does not define it.
type clientWiring struct {
	factory *spring.Bean
	// hasClient is true if the factory is given an HttpClient, which builder makes.
	hasClient bool
	builder   *spring.Bean
	// manager is the builder's connection manager, and configBuilder makes the builder's defaultRequestConfig.
	manager, configBuilder *spring.Bean
}

func wiringOf(env *spring.Environment, factory *spring.Bean) clientWiring {
	client := cmp.Or(factory.Property("httpClient"), factory.ConstructorArg())
	builder := factoryBeanOf(env, client)
	return clientWiring{
		factory:       factory,
		hasClient:     client != nil,
		builder:       builder,
		manager:       env.BeanOf(builder.Property("connectionManager")),
		configBuilder: factoryBeanOf(env, builder.Property("defaultRequestConfig")),
	}
}

// factoryBeanOf returns the bean that makes the value of a property, or nil.
func factoryBeanOf(env *spring.Environment, property *spring.BeanProperty) *spring.Bean {
	if product := env.BeanOf(property); product != nil {
		return env.Bean(product.Factory)
	}
	return nil
}

// timeoutsAreInCode reports whether the client or its RequestConfig is made where the XML does not show.
func (w clientWiring) timeoutsAreInCode() bool {
	hasConfig := w.builder.Property("defaultRequestConfig") != nil
	return w.hasClient && w.builder == nil || hasConfig && w.configBuilder == nil
}

func readRequestFactory(cfg *config, w clientWiring) *javaconf.Client {
	part := partOfBean(httpClientKind, w.factory)
	v := cfg.bindBean(requestFactory, part.Subject, w.factory)
	var pool values
	switch {
	case w.factory.Class != apacheFactory: // HttpURLConnection has no pool to wait for
		delete(v, "max_wait")
	case !w.hasClient:
		pool = values{"max": defaultNumber(systemClientPerRoute), "total": defaultNumber(systemClientTotal)}
	case w.manager != nil:
		pool = cfg.bindBean(connectionManager, part.Subject, w.manager)
	case w.builder != nil && w.builder.Property("connectionManager") == nil:
		pool = cfg.bindBean(clientBuilder, part.Subject, w.builder)
	}
	for field, clientTimeout := range cfg.bindBean(requestConfig, part.Subject, w.configBuilder) {
		switch {
		case v[field].IsWritten(): // the factory's timeout wins
		case w.timeoutsAreInCode():
			delete(v, field)
		case clientTimeout.IsWritten():
			v[field] = clientTimeout
		}
	}
	maps.Copy(v, pool)
	applyVersionOf(cmp.Or(w.manager, w.builder, w.factory), v)
	return newHTTPClient(cfg.report, part, v)
}

// applyVersionOf gives v the defaults of HttpClient 5, if a bean's class is in one of that version's packages.
func applyVersionOf(b *spring.Bean, v values) {
	if !strings.Contains(b.Package, ".client5.") {
		return
	}
	for field, value := range v {
		if value.Provenance == javaconf.Default {
			value.N, value.Known = version5Defaults[field]
			v[field] = value
		}
	}
}

// newHTTPClient returns and reports a client.
func newHTTPClient(report *report, part javaconf.Part, v values) *javaconf.Client {
	c := &javaconf.Client{
		Part:        part,
		Connect:     zeroIsUnbounded(v["connect"]),
		Read:        zeroIsUnbounded(v["read_timeout"]),
		Attempts:    defaultNumber(1),
		Connections: lesser(v["max"], v["total"]),
		Acquire:     zeroIsUnbounded(v["max_wait"]),
	}
	report.showClient(c)
	if c.Connections.Applies() {
		report.show(c.Subject, "acquire_ms", c.Acquire)
		report.showConnections(c, v["total"])
	}
	return c
}
