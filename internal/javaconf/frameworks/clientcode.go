package frameworks

import (
	"maps"
	"slices"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/source"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// codeClients are the HTTP clients that code makes, and those that Boot's keys stand for.
type codeClients struct {
	all      []*javaconf.Client
	byObject map[*source.Object]*javaconf.Client
}

// classOf returns the row of an object's class, or nil. A file with no import for the class may have any package.
func classOf(o *source.Object) *clientClass {
	for i, class := range clientClasses {
		if !o.Is(class.names...) {
			continue
		}
		if class.packages == nil || len(o.Packages) == 0 || slices.ContainsFunc(class.packages, o.From) {
			return &clientClasses[i]
		}
	}
	return nil
}

func readClientsInCode(cfg *config) codeClients {
	r := layerReader{config: cfg, known: map[*source.Object]values{}, inside: map[*source.Object]bool{}}
	var names []string
	for _, class := range clientClasses {
		if class.isClient {
			names = append(names, class.names...)
		}
	}
	isNoClient := func(o *source.Object) bool { return classOf(o) == nil || !classOf(o).isClient }
	objects := slices.DeleteFunc(cfg.code.products(names...), isNoClient)
	for _, o := range objects {
		r.settings(o)
	}
	found := codeClients{byObject: map[*source.Object]*javaconf.Client{}}
	byIdentity := map[identity]*javaconf.Client{}
	for _, o := range distinct(objects) {
		if !r.inside[o] || o.Is("RestTemplate", "RestTemplateBuilder") && o.Scope != source.LocalScope {
			c := r.newClient(o)
			found.all = append(found.all, c)
			byIdentity[identityOf(o)] = c
		}
	}
	for _, o := range objects {
		found.byObject[o] = byIdentity[identityOf(o)]
	}
	found.all = append(found.all, readBootClients(cfg)...)
	return found
}

// newClient returns and reports the client that an object is.
func (r layerReader) newClient(o *source.Object) *javaconf.Client {
	v := maps.Clone(r.settings(o))
	if r.isTimedElsewhere(o) {
		v.forgetDefaults()
	}
	read := zeroIsUnbounded(v["read_timeout"])
	if whole := v["call_timeout"]; whole.IsWritten() && (!whole.Known || whole.Above(0) && read.Exceeds(whole)) {
		read = whole
	}
	if !read.IsWritten() {
		read.At = madeAt(o)
	}
	v["read_timeout"] = read
	c := newHTTPClient(r.report, r.code.partOf(httpClientKind, o), v)
	c.NonBlocking = o.Is("WebClient") && !o.HasChainedCall("block()", "blockFirst()", "blockLast()")
	if c.Connections.Applies() && o.Is("WebClient") { // Reactor Netty lets twice as many wait as it has connections
		c.MaxWaiters = javaconf.Derive(2*c.Connections.N, c.Connections)
		if v["waiters"].IsWritten() {
			c.MaxWaiters = zeroIsUnbounded(v["waiters"])
		}
		r.report.show(c.Subject, "max_waiters", c.MaxWaiters)
	}
	return c
}

// isTimedElsewhere reports whether a client may get timeouts that its own layers do not show: for each request, from
// a library that takes the client, or from code that could not be traced to it.
func (r layerReader) isTimedElsewhere(o *source.Object) bool {
	switch {
	case o.Is("WebClient"):
		return r.code.HasUntracedCall("timeout", "block", "blockFirst", "blockLast", "responseTimeout", "httpRequest",
			"setBlockTimeout", "withTimeout", "withTimeoutOrNull")
	case o.Is("OkHttpClient"):
		return o.Scope == source.BeanScope && usesFeign(r.config)
	case o.Is("HttpClients", "HttpClientBuilder"):
		return o.Passed || o.Scope == source.BeanScope && usesFeign(r.config) ||
			r.code.HasUntracedCall("setConfig", "setRequestConfig")
	default:
		return r.code.HasUntracedCall("setRequestFactory") || r.code.Keys["sun.net.client.defaultReadTimeout"] ||
			r.env.Lookup("sun.net.client.defaultReadTimeout", spring.Exact) != nil
	}
}
