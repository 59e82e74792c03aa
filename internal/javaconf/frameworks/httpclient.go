package frameworks

import (
	"cmp"
	"maps"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// These follow PoolingHttpClientConnectionManager, HttpClientBuilder and RequestConfig of 4.5.14.
var (
	connectionManager = &table{
		subject: "PoolingHttpClientConnectionManager",
		keys:    []key{{"max", "defaultMaxPerRoute", count, "2"}, {"total", "maxTotal", count, "20"}},
	}
	clientBuilder = &table{
		subject: "HttpClientBuilder",
		keys:    []key{{"max", "maxConnPerRoute", count, "2"}, {"total", "maxConnTotal", count, "20"}},
	}
	requestConfig = &table{subject: "RequestConfig", keys: timeouts("socketTimeout")}
	// Spring's own, whose timeouts beat the client's.
	requestFactory = &table{subject: "ClientHttpRequestFactory", keys: timeouts("readTimeout")}

	// version5 has the defaults of 5.3. Its read timeout varies with httpcore5's version.
	version5 = map[string]float64{"max": 5, "total": 25, "connect": 180_000, "max_wait": 180_000}
	// systemClient has those of HttpClients.createSystem, which a factory uses if it is given no client.
	systemClient = map[string]float64{"max": 5, "total": 10}
)

func timeouts(read string) []key {
	return []key{
		{"connect", "connectTimeout", millis, unbounded},
		{"read_timeout", read, millis, unbounded},
		{"max_wait", "connectionRequestTimeout", millis, unbounded},
	}
}

const (
	apacheFactory = "HttpComponentsClientHttpRequestFactory"
	simpleFactory = "SimpleClientHttpRequestFactory"
)

func isHTTP(b *spring.Bean) bool {
	return b.Class == apacheFactory || b.Class == simpleFactory || b.Class == connectionManager.subject ||
		b.Class == "RestTemplate" && b.Setting("requestFactory") == nil && b.Setting("") == nil
}

// readHTTPBeans returns a client for each request factory, and each manager that none of them uses.
func (r *reading) readHTTPBeans() (all []*javaconf.Client) {
	used := map[javaconf.Place]bool{}
	for _, b := range r.env.Beans {
		if isHTTP(b) && b.Class != connectionManager.subject {
			client, manager := r.readRequestFactory(b)
			if all = append(all, client); manager != nil {
				used[manager.At] = true
			}
		}
	}
	for _, b := range r.env.Beans {
		if b.Class == connectionManager.subject && !used[b.At] {
			part := partOf("http", b)
			all = append(all, r.httpClient(part, r.bindBean(connectionManager, part.Subject, b), b))
		}
	}
	return all
}

// madeBy returns the builder of the bean that a setting is, or nil.
func (r *reading) madeBy(s *spring.Setting) *spring.Bean {
	if product := r.env.Linked(s); product != nil {
		return r.env.Bean(product.Factory)
	}
	return nil
}

func (r *reading) readRequestFactory(b *spring.Bean) (_ *javaconf.Client, manager *spring.Bean) {
	part := partOf("http", b)
	v := r.bindBean(requestFactory, part.Subject, b)
	given := cmp.Or(b.Setting("httpClient"), b.Setting(""))
	builder := r.madeBy(given)
	manager = r.env.Linked(builder.Setting("connectionManager"))
	var pool values
	switch {
	case b.Class != apacheFactory:
		delete(v, "max_wait")
	case given == nil:
		pool = values{"max": byDefault(systemClient["max"]), "total": byDefault(systemClient["total"])}
	case manager != nil:
		pool = r.bindBean(connectionManager, part.Subject, manager)
	case builder != nil && builder.Setting("connectionManager") == nil:
		pool = r.bindBean(clientBuilder, part.Subject, builder)
	}
	config := builder.Setting("defaultRequestConfig")
	for field, inner := range r.bindBean(requestConfig, part.Subject, r.madeBy(config)) {
		switch inCode := given != nil && builder == nil || config != nil && r.madeBy(config) == nil; {
		case v[field].IsWritten():
		case inCode:
			delete(v, field)
		case inner.IsWritten():
			v[field] = inner
		}
	}
	maps.Copy(v, pool)
	return r.httpClient(part, v, cmp.Or(manager, builder, b)), manager
}

// httpClient tells the version from the package of one of its beans.
func (r *reading) httpClient(part javaconf.Part, v values, sample *spring.Bean) *javaconf.Client {
	for field, value := range v {
		if strings.Contains(sample.Package, ".client5.") && value.Source == javaconf.Default {
			value.N, value.Known = version5[field], version5[field] > 0
			v[field] = value
		}
	}
	c := &javaconf.Client{
		Part: part, Connect: orNoLimit(v["connect"]), Read: orNoLimit(v["read_timeout"]), Attempts: byDefault(1),
		Connections: lesser(v["max"], v["total"]), Acquire: orNoLimit(v["max_wait"]),
	}
	if r.showClient(c); c.Connections.Source != javaconf.Untold {
		r.show(c.Subject, row{"acquire_ms", c.Acquire}, row{"connections", c.Connections}, row{"connections_total", v["total"]})
	}
	return c
}
