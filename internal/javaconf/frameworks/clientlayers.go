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

// A layerReader works out the settings of clients, from the layers inside them.
type layerReader struct {
	*config
	// known has the settings of each layer so far. inside has the layers that some other layer holds.
	known  map[*source.Object]values
	inside map[*source.Object]bool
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
	if class == nil || o.IsForeign() {
		return r.known[o]
	}
	v := r.innerSettings(o, class)
	for field, value := range r.defaults(o, class, len(v) > 0) {
		if _, isDecided := v[field]; !isDecided {
			v[field] = value
		}
	}
	for field, methods := range class.setters {
		isOverruled := isPoolField(field) && o.Last("setConnectionManager") != nil
		call := o.Last(append([]string{"setRequestFactory"}, methods...)...) // a new factory drops the timeouts so far
		if call != nil && call.Method != "setRequestFactory" && !isOverruled {
			value := r.valueOfCall(call, unitOfField(field))
			value.Key = fieldNames[field] + " (" + call.Method + ")"
			if !r.reportEmptySetter(o, call, value) {
				v[field] = value
			}
		}
	}
	if both := o.Last("withTimeouts"); both != nil { // of Boot's HttpClientSettings
		v["connect"] = r.valueInCode(both, both.Arg(0), millis)
		v["read_timeout"] = r.valueInCode(both, both.Arg(1), millis)
	}
	maps.Copy(v, r.nettySettings(o, v))
	v.takeWritten(r.boundSettings(o, class))
	if o.Escaped || o.Subclassed {
		v.forgetDefaults()
	}
	r.known[o] = v
	return v
}

// reportEmptySetter reports whether a setter does nothing, and raises a finding if so. In Spring 6.0, which goes with
// Boot 3.0 and 3.1, the factory for Apache HttpClient only logs a warning when it is given a read timeout.
func (r layerReader) reportEmptySetter(o *source.Object, call *source.Call, value javaconf.Value) bool {
	isSpring60 := r.build.Boot.AtLeast(3, 0) && r.build.Boot.Before(3, 2)
	if !isSpring60 || !o.Is(apacheFactory) || call.Method != "setReadTimeout" {
		return false
	}
	value.Owner = javaconf.Subject{Kind: httpClientKind, Name: cmp.Or(o.Name, o.Class)}
	value.At = call.At
	value.WrittenKey = call.Method
	r.report.checkEffect(false, advice{
		severity: javaconf.Warning,
		clause:   "on " + apacheFactory + " in Spring 6.0",
		fix:      "Set the socket timeout on the connection manager of the factory's HttpClient.",
	}, value)
	return true
}

// boundSettings returns what the @ConfigurationProperties of a layer's bean gives the layer's setters.
func (r layerReader) boundSettings(o *source.Object, class *clientClass) values {
	if o.Prefix == "" {
		return nil
	}
	setters := &table{}
	for _, field := range slices.Sorted(maps.Keys(class.setters)) {
		u := duration // which takes a bare number as milliseconds, as the setters of int do
		if isPoolField(field) {
			u = count
		}
		if property, isSetter := strings.CutPrefix(class.setters[field][0], "set"); isSetter {
			name := strings.ToLower(property[:1]) + property[1:]
			setters.keys = append(setters.keys, key{field: field, name: name, unit: u})
		}
	}
	return r.bindBlocks(setters, javaconf.Subject{Kind: httpClientKind, Name: o.Name}, []string{o.Prefix})
}

// isPoolField reports whether a field is a size of a client's pool. The other fields are timeouts.
func isPoolField(field string) bool { return slices.Contains(strings.Fields(poolFields), field) }

func unitOfField(field string) unit {
	if isPoolField(field) {
		return count
	}
	return millis
}

// innerSettings returns what the layers in an object's slots decide. A written value beats an unknown value, which
// beats a default.
func (r layerReader) innerSettings(o *source.Object, class *clientClass) values {
	beats := func(a, b javaconf.Value) bool { return !b.IsWritten() && (a.IsWritten() || b.Known && !a.Known) }
	v := values{}
	for _, s := range class.slots {
		call, inner := slotContent(o, s)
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
			if earlier, isDecided := v[field]; isGiven && (!isDecided || beats(value, earlier)) {
				v[field] = value
			}
		}
	}
	return v
}

// slotContent returns the last call that fills a slot, or nil, and the layer that the call gives, if that is known.
func slotContent(o *source.Object, s slot) (*source.Call, *source.Object) {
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
	case class.detectsFactory && !hasInnerLayer:
		numbers = r.detectedDefaults(o)
	case o.Is("WebClient") && r.build.Has(build.ReactorNetty) == build.No:
		numbers = nil
	}
	isApache := o.Is(apacheFactory) || slices.Equal(class.packages, apachePackages)
	v := values{}
	for field, n := range numbers {
		value := defaultNumber(n)
		if version := r.apacheVersion(o); isApache && version != 4 {
			value.N, value.Known = version5Defaults[field]
			value.Known = value.Known && version == 5
		}
		value.At = o.Origin().At
		value.Key = class.advice(field)
		v[field] = value
	}
	if o.Origin().Method == source.Injected {
		r.applyBootKeys(o, class, v)
	}
	return v
}

// detectedDefaults returns the defaults of the request factory that a client finds on the classpath, or nil if the
// build does not tell. It follows ClientHttpRequestFactorySupplier of Boot 2.7, ClientHttpRequestFactories of 3.3,
// ClientHttpRequestFactoryBuilder of 3.4, and DefaultRestClientBuilder of Spring 6.1 and 6.2.
func (r layerReader) detectedDefaults(o *source.Object) map[string]float64 {
	type factory struct {
		library  build.Library
		defaults map[string]float64
	}
	apache5 := factory{build.HTTPClient5, version5Defaults}
	jetty := factory{library: build.JettyClient}
	okHTTP := factory{build.OkHTTP, okHTTPDefaults}
	var tried []factory
	switch boot := r.build.Boot; {
	case boot.Before(3, 0) && r.build.Has(build.OkHTTP) == build.No:
		return noTimeouts // with HttpClient 4 or without
	case boot.Before(3, 0):
		tried = []factory{{build.HTTPClient4, noTimeouts}, okHTTP}
	case boot.AtLeast(3, 4):
		tried = []factory{apache5, jetty, {library: build.ReactorNetty}}
	case !boot.Known():
		tried = []factory{{library: build.HTTPClient5}, jetty, {library: build.OkHTTP}, {library: build.ReactorNetty}}
	case o.Is("RestClient") && o.Origin().Method != source.Injected:
		tried = []factory{apache5, jetty}
	default:
		tried = []factory{apache5, jetty, okHTTP}
	}
	for _, f := range tried {
		switch r.build.Has(f.library) {
		case build.Yes:
			return f.defaults
		case build.Unknown:
			return nil
		case build.No:
		}
	}
	return noTimeouts
}

// apacheVersion returns the major version of Apache HttpClient that a layer has, or 0 if that is unknown. Spring's
// factory takes version 4 before Boot 3, and version 5 since.
func (r layerReader) apacheVersion(o *source.Object) int {
	isSpringFactory := o.Is(apacheFactory)
	switch {
	case isSpringFactory && r.build.Boot.AtLeast(3, 0), !isSpringFactory && o.From("org.apache.hc"):
		return 5
	case isSpringFactory && r.generation != Boot3, !isSpringFactory && o.From("org.apache.http"):
		return 4
	default:
		return 0
	}
}

// bootClientBeans are the types of the beans from which Boot, since 3.4, sets up the builders that it injects.
var bootClientBeans = []string{
	"ClientHttpRequestFactorySettings", "HttpClientSettings", "ClientHttpRequestFactoryBuilder",
}

// applyBootKeys puts Boot's keys in place of the defaults of a builder that Boot injects.
func (r layerReader) applyBootKeys(o *source.Object, class *clientClass, v values) {
	if r.code.Mentions(class.customizers...) || r.code.bean(bootClientBeans...) != nil {
		v.forgetDefaults()
	}
	tables := []*table{bootBlockingClients, bootClients}
	if o.Is("WebClient") {
		tables[0] = bootReactiveClients
	}
	for _, t := range tables {
		v.takeWritten(bindBootClients(r.config, t))
	}
}

// nettySettings returns the settings that Reactor Netty takes in other ways than by a setter: a channel's option, a
// handler that a callback adds, and the size that follows a provider's name.
func (r layerReader) nettySettings(o *source.Object, soFar values) values {
	v := values{}
	for i, call := range o.Calls {
		switch {
		case call.Method == "option" && lastWord(call.Arg(0).Text) == "CONNECT_TIMEOUT_MILLIS":
			v["connect"] = r.valueInCode(&o.Calls[i], call.Arg(1), millis)
		case o.Is("ConnectionProvider") && i == 0 && len(call.Args) == 2:
			v["max"] = r.valueInCode(&o.Calls[i], call.Arg(1), count)
		case strings.HasPrefix(call.Method, "doOn") || call.Method == "tcpConfiguration":
			if !soFar["read_timeout"].IsWritten() && !v["read_timeout"].IsWritten() {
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
