package frameworks

import (
	"cmp"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// These follow FeignClientProperties and FeignHttpClientProperties of 2.2.10 and 4.0.
var (
	feignClient = &table{
		subject: "feign/*", blocks: []string{"feign.client.config.*"}, onBoot3: []string{"spring.cloud.openfeign.client.config.*"},
		misplaced: []string{"feign.config.*", "spring.feign.client.config.*", "feign.client.default"},
		keys: []key{
			{"connect", "connectTimeout", millis, "10000"},
			{"read_timeout", "readTimeout", millis, "60000"},
			{"retryer", "retryer", text, ""},
		},
		others: strings.Fields(`loggerLevel errorDecoder requestInterceptors responseInterceptor defaultRequestHeaders url
			defaultQueryParameters decode404 dismiss404 decoder encoder contract exceptionPropagationPolicy capabilities
			queryMapEncoder metrics micrometer followRedirects`),
		mistakes: map[string]string{"connectionTimeout": "connectTimeout", "socketTimeout": "readTimeout", "timeout": "readTimeout"},
	}
	feignConnections = &table{
		subject: "feign/default", blocks: []string{"feign.httpclient"}, onBoot3: []string{"spring.cloud.openfeign.httpclient"},
		keys: []key{
			{"max", "max-connections-per-route", count, "50"},
			{"total", "max-connections", count, "200"},
			{"enabled", "enabled", flag, "true"},
		},
	}
	feignHystrix = &table{
		subject: "feign/default", blocks: []string{"feign.hystrix"}, removed: true,
		keys: []key{{"enabled", "enabled", flag, "false"}},
	}
)

// readFeign is given the first key of the block that applies, if there is one.
func (r *reading) readFeign(name string, block *spring.Property, zuul bool) *javaconf.Client {
	v := r.bind(feignClient, name)
	c := &javaconf.Client{
		Part:    javaconf.Part{Subject: feignClient.subjectOf(name), Name: name},
		Connect: orNoLimit(v["connect"]), Read: orNoLimit(v["read_timeout"]), Attempts: byDefault(1),
	}
	switch {
	case block == nil && r.Generation != Boot3:
		r.assume("With no Ribbon keys, Feign's clients have a fixed url and its own timeouts.")
	case block != nil && r.uses(ribbon):
		c.Attempts, c.Read.At = javaconf.Derive(1), cmp.Or(c.Read.At, block.At)
		if !zuul { // which still reads them
			r.shadowRibbon(name, block)
		}
	}
	if retryer := v["retryer"]; retryer.IsWritten() {
		c.Attempts = javaconf.Value{Source: javaconf.Written, At: retryer.At} // only its code knows
	}
	r.showClient(c)
	if pool := r.bind(feignConnections, defaultName); r.uses(feignConnections) && pool["enabled"].On() {
		r.assume("Feign calls through Apache HttpClient's pool of connections.")
		c.Connections, c.Acquire = lesser(pool["max"], pool["total"]), byDefault(javaconf.Unbounded)
		r.show(c.Subject, row{"connections", c.Connections}, row{"connections_total", pool["total"]})
	}
	return c
}

func lesser(a, b javaconf.Value) javaconf.Value {
	if a.Exceeds(b) {
		return b
	}
	return a
}
