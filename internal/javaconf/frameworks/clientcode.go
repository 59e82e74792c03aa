package frameworks

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/build"
	"github.com/pooltop/pooltop/internal/javaconf/source"
)

// codeClients are the HTTP clients that code makes, and those that Boot's keys stand for.
type codeClients struct {
	all      []*javaconf.Client
	byObject map[*source.Object]*javaconf.Client
}

func (c codeClients) asClients() clients { return clients{named: c.all} }

// classOf returns the row of an object's class, or nil. A file with no import for the class may have any package.
func classOf(o *source.Object) *clientClass {
	for i, class := range clientClasses {
		if o.Is(class.names...) && (class.packages == nil || o.Package == "" || slices.ContainsFunc(class.packages, o.From)) {
			return &clientClasses[i]
		}
	}
	return nil
}

// A layerReader works out the settings of clients, from the layers inside them.
type layerReader struct {
	*config
	// known has the settings of each layer so far. inside has the layers that some other layer holds.
	known  map[*source.Object]values
	inside map[*source.Object]bool
}

func readCodeClients(cfg *config) codeClients {
	r := layerReader{config: cfg, known: map[*source.Object]values{}, inside: map[*source.Object]bool{}}
	var names []string
	for _, class := range clientClasses {
		if class.isClient {
			names = append(names, class.names...)
		}
	}
	objects := slices.DeleteFunc(cfg.code.products(names...), func(o *source.Object) bool { return classOf(o) == nil })
	for _, o := range objects {
		r.settings(o)
	}
	found := codeClients{byObject: map[*source.Object]*javaconf.Client{}}
	byPlace := map[javaconf.Place]*javaconf.Client{}
	for _, o := range distinct(slices.Clone(objects)) {
		if !r.inside[o] || o.Is("RestTemplate", "RestTemplateBuilder") && o.Scope != source.Local {
			found.byObject[o] = r.newClient(o)
			found.all = append(found.all, found.byObject[o])
			byPlace[madeAt(o)] = found.byObject[o]
		}
	}
	for _, o := range objects {
		if o.Scope == source.Local {
			found.byObject[o] = byPlace[madeAt(o)]
		}
	}
	found.all = append(found.all, readBootClients(cfg)...)
	return found
}

// readBootClients returns a client for each block of Boot's keys that the files have.
func readBootClients(cfg *config) []*javaconf.Client {
	var all []*javaconf.Client
	for _, t := range bootClientTables {
		if v := bindBootClients(cfg, t); v["connect"].IsWritten() || v["read_timeout"].IsWritten() {
			c := newHTTPClient(cfg.report, javaconf.Part{Subject: t.subject, Name: "http-" + t.subject.Name}, v, "")
			c.NonBlocking = t == bootReactiveClients
			all = append(all, c)
		}
	}
	return all
}

// bootClientReleases has the first release of Boot that reads each block.
var bootClientReleases = map[*table][2]int{bootClients: {4, 0}, bootBlockingClients: {3, 4}, bootReactiveClients: {3, 5}}

// bindBootClients returns the values of a block of Boot's. It returns nil, and reports the keys, if Boot is too old.
func bindBootClients(cfg *config, t *table) values {
	first := bootClientReleases[t]
	if !cfg.build.Boot.Before(first[0], first[1]) {
		return cfg.bind(t, defaultName)
	}
	reportDeadKeys(cfg, t, func(match) string { return "Set the timeout where the code builds the client." })
	return nil
}

// reportDeadKeys reports the keys of a table that the application's release of Boot does not read.
func reportDeadKeys(cfg *config, t *table, fix func(match) string) {
	fillsPlaceholder := cfg.env.Referenced()
	for _, m := range cfg.keys.matchesOf(t) {
		if t.hasKey(m.rest) && !fillsPlaceholder[m.Property] && !cfg.code.reads(m.Property) {
			cfg.report.add(ignoredKey(m, "Boot "+cfg.build.Boot.Text+" has no such key", fix(m)))
		}
	}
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
	c := newHTTPClient(r.report, r.code.partOf(httpClientKind, o), v, "")
	c.NonBlocking = o.Is("WebClient") && !r.code.HasStrayCall("block()", "blockFirst()", "blockLast()")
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
		return r.code.HasStrayCall("timeout", "block", "blockFirst", "blockLast", "responseTimeout", "httpRequest",
			"setBlockTimeout", "withTimeout", "withTimeoutOrNull")
	case o.Is("OkHttpClient"):
		return o.Scope == source.BeanScope && usesFeign(r.config)
	case o.Is("HttpClients", "HttpClientBuilder"):
		return o.Passed || o.Scope == source.BeanScope && usesFeign(r.config) ||
			r.code.HasStrayCall("setConfig", "setRequestConfig")
	default:
		return r.code.HasStrayCall("setRequestFactory") || r.code.Keys["sun.net.client.defaultReadTimeout"] ||
			r.env.Lookup("sun.net.client.defaultReadTimeout", false) != nil
	}
}

// unknownFields returns the settings of a layer that cannot be followed.
func unknownFields(fields string, at javaconf.Place) values {
	v := values{}
	for field := range strings.FieldsSeq(fields) {
		v[field] = javaconf.Value{At: at}
	}
	return v
}

// settings returns the values of a layer, with those of the layers inside it.
func (r layerReader) settings(o *source.Object) values {
	if v, found := r.known[o]; found {
		return v
	}
	r.known[o] = unknownFields(allFields, o.Origin().At) // which also ends a cycle
	class := classOf(o)
	if class == nil || o.Origin().Method == source.Injected && o.Last("build") == nil {
		return r.known[o]
	}
	v := r.innerSettings(o, class)
	for field, value := range r.defaults(o, class, len(v) > 0) {
		if _, isDecided := v[field]; !isDecided {
			v[field] = value
		}
	}
	for field, methods := range class.setters {
		isOverruled := strings.Contains(poolFields, field) && o.Last("setConnectionManager") != nil
		if call := o.Last(methods...); call != nil && !isOverruled {
			v[field] = r.valueOfCall(call, unitOfField(field))
		}
	}
	maps.Copy(v, r.nettySettings(o, v))
	if o.Escaped || o.Subclassed {
		v.forgetDefaults()
	}
	r.known[o] = v
	return v
}

func unitOfField(field string) unit {
	if slices.Contains(strings.Fields(poolFields), field) {
		return count
	}
	return millis
}

// innerSettings returns what the layers in an object's slots decide. A written value beats an unknown value, which
// beats a default.
func (r layerReader) innerSettings(o *source.Object, class *clientClass) values {
	strength := func(v javaconf.Value) int {
		return slices.Index([]bool{v.Known && !v.IsWritten(), !v.Known && !v.IsWritten(), true}, true)
	}
	v := values{}
	for _, s := range class.slots {
		call, inner := filling(o, s)
		if call == nil {
			continue
		}
		settings := unknownFields(s.fields, call.At)
		if inner != nil {
			r.inside[inner] = true
		}
		if inner != nil && !call.Uncertain {
			settings = r.settings(inner)
		}
		for field := range strings.FieldsSeq(s.fields) {
			value, isGiven := settings[field]
			if earlier, isDecided := v[field]; isGiven && (!isDecided || strength(value) > strength(earlier)) {
				v[field] = value
			}
		}
	}
	return v
}

// filling returns the last call that fills a slot, or nil, and the layer that the call gives, if that is known.
func filling(o *source.Object, s slot) (*source.Call, *source.Object) {
	methods := strings.Fields(s.methods)
	for i, call := range slices.Backward(o.Calls) {
		if !slices.Contains(methods, call.Method) || len(call.Args) == 0 {
			continue
		}
		inner := call.Args[0].Result().Object
		isURL := o.Is("RestClient") && i == 0 && !inner.Is("RestTemplate", "RestTemplateBuilder")
		if !isURL {
			return &o.Calls[i], inner
		}
	}
	return nil, nil
}

// defaults returns the values of a layer's fields where nothing sets them.
func (r layerReader) defaults(o *source.Object, class *clientClass, hasInnerLayer bool) values {
	numbers := class.defaults
	switch {
	case class.detectsFactory && !hasInnerLayer && r.detectsPlainFactory():
		numbers = noTimeouts
	case o.Is("WebClient") && r.build.Has(build.ReactorNetty) == build.No:
		numbers = nil
	}
	v := values{}
	for field, n := range numbers {
		value := defaultNumber(n)
		if isVersion4, isApache := r.apacheVersion(o); isApache && !isVersion4.On() {
			value.N, value.Known = version5Defaults[field]
			value.Known = value.Known && isVersion4.Known
		}
		value.At = o.Origin().At
		value.Key = cmp.Or(firstOf(class.setters[field]), adviceForLayer[field])
		v[field] = value
	}
	if read, has := v["read_timeout"]; has && o.Is("RestTemplate", "RestClient", "WebClient") {
		read.Key = adviceForLayer[o.Class]
		v["read_timeout"] = read
	}
	if o.Origin().Method == source.Injected {
		r.applyBootsBuilder(o, class, v)
	}
	return v
}

// adviceForLayer completes "Set ..." for a field that only a layer inside can set, by the field or by the client.
var adviceForLayer = map[string]string{
	"read_timeout": "a read timeout on the client's RequestConfig or HttpClient",
	"max":          "the connections for each route, on a connection manager",
	"RestTemplate": "a read timeout on its request factory, or with RestTemplateBuilder",
	"RestClient":   "a read timeout on its request factory",
	"WebClient":    "responseTimeout on the HttpClient of its connector",
}

func firstOf(methods []string) string {
	if len(methods) == 0 {
		return ""
	}
	return "a value with " + methods[0]
}

// detectsPlainFactory reports whether Spring is sure to find no library for HTTP, and so takes the JDK's own client.
func (r layerReader) detectsPlainFactory() bool {
	libraries := []build.Library{build.JettyClient, build.OkHTTP}
	if !r.build.Boot.Before(3, 0) { // Before, Spring knows only HttpClient 4, which has no timeouts either.
		libraries = append(libraries, build.HTTPClient5)
	}
	if !r.build.Boot.Before(3, 4) {
		libraries = append(libraries, build.ReactorNetty)
	}
	return r.build.Has(libraries...) == build.No
}

// apacheVersion reports whether a layer is of Apache HttpClient, and then whether that is version 4. Spring's factory
// takes version 4 before Boot 3, and version 5 since.
func (r layerReader) apacheVersion(o *source.Object) (isVersion4 javaconf.Value, isApache bool) {
	yes, no := defaultNumber(1), defaultNumber(0)
	switch {
	case o.From("org.apache.hc"), o.Is(apacheFactory) && r.build.Boot.AtLeast(3, 0):
		return no, o.Is(apacheFactory) || classOf(o).source == apacheVersions
	case o.From("org.apache.http"), o.Is(apacheFactory) && (r.build.Boot.Known() || r.generation != Boot3):
		return yes, true
	default:
		return javaconf.Value{}, o.Is(apacheFactory) || classOf(o).source == apacheVersions
	}
}

// applyBootsBuilder puts Boot's keys in place of the defaults of a builder that Boot injects.
func (r layerReader) applyBootsBuilder(o *source.Object, class *clientClass, v values) {
	if r.code.Mentions(class.customizers...) {
		v.forgetDefaults()
	}
	tables := []*table{bootBlockingClients, bootClients}
	if o.Is("WebClient") {
		tables[0] = bootReactiveClients
	}
	for _, t := range tables {
		for field, value := range bindBootClients(r.config, t) {
			if value.IsWritten() {
				v[field] = value
			}
		}
	}
}

// nettySettings returns the settings that Reactor Netty takes in other ways than by a setter: a channel's option, a
// handler that a callback adds, and the size that follows a provider's name.
func (r layerReader) nettySettings(o *source.Object, sofar values) values {
	v := values{}
	for i, call := range o.Calls {
		switch {
		case call.Method == "option" && lastWord(call.Arg(0).Text) == "CONNECT_TIMEOUT_MILLIS":
			v["connect"] = r.valueInCode(&o.Calls[i], call.Arg(1), millis)
		case o.Is("ConnectionProvider") && i == 0 && len(call.Args) == 2:
			v["max"] = r.valueInCode(&o.Calls[i], call.Arg(1), count)
		case strings.HasPrefix(call.Method, "doOn") || call.Method == "tcpConfiguration":
			if !sofar["read_timeout"].IsWritten() && !v["read_timeout"].IsWritten() {
				v["read_timeout"] = r.readTimeoutHandler(&o.Calls[i])
			}
		}
	}
	return v
}

// readTimeoutHandler returns the timeout of the handler that a callback makes. Without one, the timeout is unknown.
func (r layerReader) readTimeoutHandler(call *source.Call) javaconf.Value {
	for _, made := range call.Arg(0).Items {
		if made.Object.Is("ReadTimeoutHandler") && !call.Uncertain {
			return r.valueOfCall(made.Object.Origin(), seconds)
		}
	}
	return javaconf.Value{At: call.At}
}
