package frameworks

import (
	"maps"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
)

// A clientClass is an HTTP client that code makes, or one of the layers inside a client: its request factory, the
// library's own client, that client's timeouts, or its pool. A layer's setters beat those of the layers inside it.
//
// The fields are connect, read_timeout, call_timeout, max_wait, max, total and waiters.
type clientClass struct {
	// source names the releases that the row follows.
	source string
	// names are the simple names of the classes. If only some packages have the class, packages has their prefixes.
	names, packages []string
	// isClient is true if code calls a backend with the object.
	isClient bool
	// setters has, for each field, the methods that set it. The first is the method to advise.
	setters map[string][]string
	// where says where to set a field, if that is in a layer which the object does not have by default.
	where string
	// slots take the layers inside. Of two slots that give a field a value, the first wins.
	slots []slot
	// defaults hold for the fields that no layer inside gives.
	defaults map[string]float64
	// detectsFactory is true if, with no layer inside, the libraries on the classpath decide the defaults.
	detectsFactory bool
	// customizers are the classes through which other code may change the builder that Boot injects.
	customizers []string
}

// fieldNames are how advice calls the fields.
var fieldNames = map[string]string{
	"connect":      "the connect timeout",
	"read_timeout": "the read timeout",
	"call_timeout": "the call timeout",
	"max_wait":     "the wait for a connection",
	"max":          "the connections for each host",
	"total":        "the connections in total",
	"waiters":      "the most waiters",
}

// advice completes "Set ..." for a field that has its default.
func (c *clientClass) advice(field string) string {
	switch methods := c.setters[field]; {
	case c.where != "":
		return fieldNames[field] + " " + c.where
	case methods != nil:
		return fieldNames[field] + " (" + methods[0] + ")"
	default:
		return fieldNames[field]
	}
}

// A slot is the methods that take an inner layer, and the fields that such a layer decides. Spaces separate the names.
type slot struct{ methods, fields string }

const (
	timeoutFields = "connect read_timeout max_wait"
	poolFields    = "max total waiters"
	allFields     = timeoutFields + " call_timeout " + poolFields
)

var (
	noTimeouts     = map[string]float64{"connect": javaconf.Unbounded, "read_timeout": javaconf.Unbounded}
	okHTTPDefaults = map[string]float64{"connect": 10_000, "read_timeout": 10_000}
	nettyDefaults  = map[string]float64{"connect": 30_000, "read_timeout": javaconf.Unbounded}
	apacheTimeouts = map[string]float64{
		"connect": javaconf.Unbounded, "read_timeout": javaconf.Unbounded, "max_wait": javaconf.Unbounded,
	}
	apacheDefaults = withPool(apacheTimeouts, 2, 20)

	factorySetters = map[string][]string{
		"connect":      {"setConnectTimeout"},
		"read_timeout": {"setReadTimeout"},
		"max_wait":     {"setConnectionRequestTimeout"},
	}
	apachePackages = []string{"org.apache.http", "org.apache.hc"}
)

func withPool(timeouts map[string]float64, perRoute, total float64) map[string]float64 {
	all := map[string]float64{"max": perRoute, "total": total}
	maps.Copy(all, timeouts)
	return all
}

// immutableClientBuilders return a changed copy, so that a call whose result is dropped has no effect.
var immutableClientBuilders = strings.Fields(`RestTemplateBuilder HttpClient ClientHttpRequestFactorySettings
	HttpClientSettings`)

const springWeb = "Spring 5.3 to 6.2"

var clientClasses = []clientClass{
	{
		source:   springWeb,
		names:    strings.Fields("RestTemplate"),
		isClient: true,
		setters:  factorySetters, // through getRequestFactory
		where:    "on a request factory",
		slots:    []slot{{"new setRequestFactory", allFields}},
		defaults: noTimeouts,
	},
	{
		source:   "Boot 2.3 to 4.0",
		names:    strings.Fields("RestTemplateBuilder"),
		isClient: true,
		setters: map[string][]string{
			"connect":      {"setConnectTimeout", "connectTimeout"},
			"read_timeout": {"setReadTimeout", "readTimeout"},
		},
		slots: []slot{
			{"requestFactory setRequestFactory requestFactoryBuilder requestFactorySettings clientSettings", allFields},
			{"new customizers additionalCustomizers configure", allFields},
		},
		detectsFactory: true,
		customizers:    strings.Fields("RestTemplateCustomizer ClientHttpRequestFactoryBuilderCustomizer"),
	},
	{
		source:         springWeb,
		names:          strings.Fields("RestClient"),
		packages:       []string{"org.springframework"},
		isClient:       true,
		where:          "on a request factory",
		slots:          []slot{{"requestFactory create builder", allFields}, {"apply", allFields}},
		detectsFactory: true,
		customizers:    strings.Fields("RestClientCustomizer ClientHttpRequestFactoryBuilderCustomizer"),
	},
	{
		source:      springWeb,
		names:       strings.Fields("WebClient"),
		packages:    []string{"org.springframework"},
		isClient:    true,
		where:       "on the HttpClient of a connector, with responseTimeout",
		slots:       []slot{{"clientConnector exchangeFunction", allFields}, {"apply", allFields}},
		defaults:    nettyDefaults,
		customizers: strings.Fields("WebClientCustomizer ReactorNettyHttpClientMapper ClientHttpConnector"),
	},
	{source: springWeb, names: strings.Fields(simpleFactory), setters: factorySetters, defaults: noTimeouts},
	{
		source:   springWeb,
		names:    strings.Fields("JdkClientHttpRequestFactory"),
		setters:  factorySetters,
		slots:    []slot{{"new", "connect"}},
		defaults: noTimeouts,
	},
	{
		source:   springWeb,
		names:    strings.Fields("OkHttp3ClientHttpRequestFactory"),
		setters:  factorySetters,
		slots:    []slot{{"new", allFields}},
		defaults: okHTTPDefaults,
	},
	{
		source:   springWeb,
		names:    strings.Fields(apacheFactory),
		setters:  factorySetters,
		slots:    []slot{{"new setHttpClient", allFields}},
		defaults: withPool(apacheTimeouts, systemClientPerRoute, systemClientTotal),
	},
	{
		source: springWeb,
		names: strings.Fields(`BufferingClientHttpRequestFactory InterceptingClientHttpRequestFactory
			ReactorClientHttpRequestFactory`),
		setters: factorySetters,
		slots:   []slot{{"new", allFields}},
	},
	{
		source:   "Spring 6.1.14", // whose factories time each read themselves, whatever client they are given
		names:    strings.Fields("ReactorNettyClientRequestFactory JettyClientHttpRequestFactory"),
		setters:  factorySetters,
		slots:    []slot{{"new", "connect max_wait " + poolFields}},
		defaults: map[string]float64{"read_timeout": 10_000},
	},
	{
		source:   springWeb,
		names:    strings.Fields("ReactorClientHttpConnector"),
		slots:    []slot{{"new", allFields}},
		defaults: nettyDefaults,
	},
	{
		source:  "Boot 3.0 to 4.0",
		names:   strings.Fields("ClientHttpRequestFactories ClientHttpRequestFactoryBuilder"),
		setters: factorySetters,
		slots: []slot{
			{"get build", allFields},
			{`with withCustomizer withCustomizers withHttpClientCustomizer withHttpClientFactory
				withConnectionManagerCustomizer withSocketConfigCustomizer withConnectionConfigCustomizer
				withDefaultRequestConfigCustomizer`, allFields},
		},
	},
	{
		source:  "Boot 3.0 to 4.0",
		names:   strings.Fields("ClientHttpRequestFactorySettings HttpClientSettings"),
		setters: map[string][]string{"connect": {"withConnectTimeout"}, "read_timeout": {"withReadTimeout"}},
	},
	{
		source:   "OkHttp 3.14 and 4.12",
		names:    strings.Fields("OkHttpClient"),
		packages: []string{"okhttp3"},
		isClient: true,
		setters: map[string][]string{
			"connect":      {"connectTimeout"},
			"read_timeout": {"readTimeout"},
			"call_timeout": {"callTimeout"},
		},
		defaults: okHTTPDefaults,
	},
	{
		source:   apacheVersions,
		names:    strings.Fields("HttpClients HttpClientBuilder"),
		packages: apachePackages,
		isClient: true,
		setters:  map[string][]string{"max": {"setMaxConnPerRoute"}, "total": {"setMaxConnTotal"}},
		slots: []slot{
			{"setDefaultRequestConfig", timeoutFields},
			{"setConnectionManager createMinimal", "connect read_timeout " + poolFields},
			{"setDefaultSocketConfig", "read_timeout"},
		},
		defaults: apacheDefaults,
	},
	{
		source:   apacheVersions,
		names:    strings.Fields("PoolingHttpClientConnectionManager PoolingHttpClientConnectionManagerBuilder"),
		packages: apachePackages,
		setters: map[string][]string{
			"max":   {"setDefaultMaxPerRoute", "setMaxConnPerRoute"},
			"total": {"setMaxTotal", "setMaxConnTotal"},
		},
		slots: []slot{
			{"setDefaultConnectionConfig setConnectionConfigResolver", "connect read_timeout"},
			{"setDefaultSocketConfig setSocketConfig", "read_timeout"},
			{"setMaxPerRoute", "max"},
		},
		defaults: apacheDefaults,
	},
	{
		source:   apacheVersions,
		names:    strings.Fields("RequestConfig ConnectionConfig SocketConfig"),
		packages: apachePackages,
		setters: map[string][]string{
			"connect":      {"setConnectTimeout"},
			"read_timeout": {"setSocketTimeout", "setResponseTimeout", "setSoTimeout"},
			"max_wait":     {"setConnectionRequestTimeout"},
		},
		slots:    []slot{{"copy", timeoutFields}},
		defaults: apacheTimeouts,
	},
	{
		source:   "Reactor Netty 1.0 and 1.1",
		names:    strings.Fields("HttpClient"),
		packages: []string{"reactor.netty"},
		setters:  map[string][]string{"read_timeout": {"responseTimeout"}},
		slots:    []slot{{"create", "max_wait " + poolFields}, {"tcpConfiguration from", timeoutFields}},
		defaults: nettyDefaults,
	},
	{
		source:   "Reactor Netty 1.0 and 1.1",
		names:    strings.Fields("ConnectionProvider"),
		packages: []string{"reactor.netty"},
		setters: map[string][]string{
			"max":      {"maxConnections"},
			"max_wait": {"pendingAcquireTimeout"},
			"waiters":  {"pendingAcquireMaxCount"},
		},
		defaults: map[string]float64{"max_wait": 45_000},
	},
	{
		source:   "JDK 21",
		names:    strings.Fields("HttpClient"),
		packages: []string{"java.net.http"},
		isClient: true, // whose read timeout is unknown, as each request has its own
		setters:  map[string][]string{"connect": {"connectTimeout"}},
		defaults: map[string]float64{"connect": javaconf.Unbounded},
	},
}

// apacheVersions is the source of HttpClient's rows and tables, which have the defaults of version 4. Those of
// version 5 are in version5Defaults.
const apacheVersions = "HttpClient 4.5.14 and 5.3.1"
