package source

import (
	"slices"
	"strings"
)

// wellKnownPackages hold no code that sets up an object that it is given, apart from the methods in changesArgument.
var wellKnownPackages = []string{
	"java.", "javax.", "org.springframework.", "org.apache.http", "org.apache.hc.", "okhttp3", "retrofit2", "feign",
	"reactor.", "io.netty.", "io.micrometer.", "org.slf4j", "com.google.common.", "com.alibaba.ttl", "kotlinx.",
}

// isWellKnown reports whether an object's class is of interest, or is sure to be in one of the wellKnownPackages.
func (r *reader) isWellKnown(o *Object) bool {
	if r.isOfInterest(o.Class) {
		return true
	}
	for _, name := range o.Packages {
		if !slices.ContainsFunc(wellKnownPackages, func(known string) bool { return strings.HasPrefix(name, known) }) {
			return false
		}
	}
	return len(o.Packages) > 0
}

// changesArgument reports whether a method's name suggests that it sets up its argument, or keeps it for code that may.
func changesArgument(method string) bool {
	return slices.Contains([]string{
		"customize", //nolint:misspell // Spring's name
		"configure", "accept", "apply", "applyTo", "copyProperties", "bind", "ofInstance", "setField",
		"add", "put", "putIfAbsent", "set", "of", "asList", "ofNullable",
	}, method)
}

// record adds a call to an object's calls. The arguments escape if the object's class may set them up.
func (r *reader) record(o *Object, call Call) {
	const mostCalls = 200
	for _, arg := range call.Args {
		if arg.Object != nil {
			arg.Object.Passed = true
		}
	}
	if !r.isWellKnown(o) || changesArgument(call.Method) {
		r.escape(call.Args...)
	}
	call.Uncertain = call.Uncertain || o.madeIn != nil && o.madeIn != r.branch
	if len(o.Calls) < mostCalls {
		o.Calls = append(o.Calls, call)
	} else if !o.Complete || strings.HasPrefix(call.Method, "set") {
		o.Escaped = true
	}
}

// defaultsSuffix ends the name of a constant that begins a chain of calls, as a static method of its class would.
const defaultsSuffix = ".DEFAULTS"

// call returns the result of a method's call.
func (f *frame) call(receiver Value, call Call) Value {
	f.noteUse(receiver)
	if v, isKnown := f.callStandardLibrary(receiver, call); isKnown {
		return v
	}
	switch {
	case receiver.getters != "":
		return f.callGetter(receiver.getters, call)
	case receiver.Object != nil && receiver.Object.IsForeign() && f.classesWithGetters[receiver.Object.Class]:
		return f.callGetter(receiver.Object.Class+".", call)
	case receiver.Object != nil && f.isExtension(call.Method):
		return f.callExtension(receiver, call)
	case receiver.Object != nil:
		return f.callObject(receiver.Object, call)
	case receiver.instance != nil:
		return f.callClass(receiver.instance, call)
	case receiver.Kind == Name && isClassName(call.Method): // Kotlin's constructor, as in OkHttpClient.Builder()
		return f.construct(receiver.Text+"."+call.Method, call)
	case receiver.Kind == Name && isClassName(lastName(strings.TrimSuffix(receiver.Text, defaultsSuffix))):
		return f.callStatic(strings.TrimSuffix(receiver.Text, defaultsSuffix), call)
	case receiver.resultOf != nil:
		receiver.resultOf.noteChainedCall(call)
		f.callUnknown(call)
		return receiver
	default:
		return f.callUnknown(call)
	}
}

// callStatic returns the object that a static method of a library's class makes.
func (f *frame) callStatic(className string, call Call) Value {
	o := &Object{}
	o.Class, o.Packages = f.class.file.libraryClass(className)
	isBuilder := returnsBuilder(call.Method) || strings.HasSuffix(o.Class, "Builder") || o.Is(f.options.Immutable...)
	o.Complete = !isBuilder
	f.record(o, call)
	return f.register(o)
}

// callGetter adds a call to a chain of getters, and returns the chain's value if Options.Getters has the value.
func (f *frame) callGetter(chain string, call Call) Value {
	const longestChain = 200
	chain += strings.ToLower(withoutGetterPrefix(call.Method))
	if v, found := f.options.Getters[chain]; found {
		return v
	}
	if len(call.Args) > 0 || len(chain) > longestChain {
		return f.callUnknown(call)
	}
	return Value{getters: chain}
}

// returnsBuilder goes by the names that libraries give the static methods which begin a chain of calls.
func returnsBuilder(method string) bool {
	return slices.Contains([]string{"builder", "newBuilder", "custom", "copy"}, method)
}

// callUnknown notes a call whose receiver could not be identified.
func (f *frame) callUnknown(call Call) Value {
	f.noteUntraced(call)
	if slices.Contains([]string{"trace", "debug", "info", "warn", "error", "println"}, call.Method) {
		return Value{}
	}
	f.escape(call.Args...)
	for _, arg := range call.Args {
		if o := arg.Result().Object; o != nil {
			o.Passed = true
		}
	}
	return Value{}
}

func (f *frame) noteUntraced(call Call) { f.program.untracedCalls[call.signature()] = true }

// callObject records a call on a library's object. A builder returns a builder, and a product an unknown result.
func (f *frame) callObject(o *Object, call Call) Value {
	if o.Complete && o.IsForeign() || !f.isOfInterest(o.Class) {
		f.noteUntraced(call)
	}
	switch {
	case call.Method == "build" || call.Method == "mutate" || call.Method == "newBuilder" || call.Method == "clone":
		return f.rebuild(o, call)
	case !o.Complete && o.Is(f.options.Immutable...):
		o = f.copyOf(o)
	}
	f.record(o, call)
	if call.Method == "configure" && strings.HasSuffix(o.Class, "BuilderConfigurer") { // it returns the builder
		return call.Arg(0)
	}
	isView := slices.Contains([]string{"getRequestFactory", "getThreadPoolExecutor", "getObject"}, call.Method)
	if o.Complete && !isView {
		return Value{resultOf: o}
	}
	return reference(o)
}

// rebuild returns the product of a builder, or a new builder with the settings of an object.
func (f *frame) rebuild(base *Object, call Call) Value {
	o := f.copyOf(base)
	o.Escaped = o.Escaped || base.Complete && base.IsForeign()
	o.Complete = call.Method == "build"
	o.Passed = false
	f.record(o, call)
	if base.madeIn == f.branch && base.Scope != FieldScope { // the base was made only to be copied
		base.Complete = false
	}
	return reference(o)
}

// callClass calls a method of one of the project's classes.
func (f *frame) callClass(in *instance, call Call) Value {
	m, found := f.findMethod(in.class, call.Method, len(call.Args))
	switch {
	case m != nil && f.beans[m] != nil:
		return f.copyIfBuilder(f.valueOfBean(f.beans[m]))
	case m != nil && f.isWorthFollowing(m, call):
		return f.follow(f.newFrame(in, m.owner), m, call)
	case !found && len(call.Args) == 0: // the accessor of a record, or one that Lombok or Kotlin writes
		property := withoutGetterPrefix(call.Method)
		if f.findField(in.class, call.Method) != nil || property == "" {
			return f.memberOfClass(in, call.Method)
		}
		return f.memberOfClass(in, strings.ToLower(property[:1])+property[1:])
	default:
		return f.callUnknown(call)
	}
}

// canFollow reports whether a method has a body, and the entry has the budget for that body.
func (f *frame) canFollow(m *method) bool {
	return m.hasBody && m.body.length() < f.branch.entry.budget && f.depth < deepestNesting/2
}

// isWorthFollowing reports whether a method is short, or has to do with something of interest.
func (f *frame) isWorthFollowing(m *method, call Call) bool {
	const shortBody = 60 // tokens
	if !f.canFollow(m) {
		return false
	}
	isObjectOfInterest := func(v Value) bool { return v.Object != nil && f.isOfInterest(v.Object.Class) }
	return m.body.length() <= shortBody ||
		f.branch.entry.annotations != nil ||
		slices.ContainsFunc(call.Args, isObjectOfInterest) ||
		m.body.contains(func(name string) bool { return f.names[name] })
}

// isExtension reports whether a method may be an extension function, of the project or of some library.
func (f *frame) isExtension(method string) bool {
	_, isImported := f.class.file.imports[method]
	return f.class.file.kotlin && (isImported || f.extensions[method] != nil)
}

// callExtension follows the project's extension function of that name. The receiver escapes to any other function.
func (f *frame) callExtension(receiver Value, call Call) Value {
	candidates := f.extensions[call.Method]
	if len(candidates) != 1 || !f.isWorthFollowing(candidates[0], Call{Args: []Value{receiver}}) {
		f.escape(receiver)
		f.callUnknown(call)
		return Value{resultOf: receiver.Object}
	}
	m := candidates[0]
	callee := f.newFrame(f.instanceOf(m.owner), m.owner)
	callee.receiver = receiver
	return f.follow(callee, m, call)
}

// follow runs a method in a new frame, with a call's arguments.
func (f *frame) follow(callee *frame, m *method, call Call) Value {
	f.enter(callee, m, call)
	return callee.runBody(m)
}

// enter charges a method to the entry's budget, and gives the method's parameters a call's arguments.
func (f *frame) enter(callee *frame, m *method, call Call) {
	f.branch.entry.budget -= m.body.length() + 1
	if m != f.branch.entry.method {
		f.followed[m] = true
	}
	for i, p := range m.parameters {
		arg := call.Named(p.name)
		switch {
		case arg.Label != "":
		case i < len(call.Args) && call.Args[i].Label == "":
			arg = call.Args[i]
		default:
			arg = callee.evaluate(p.value)
		}
		if p.typeName == "[]" || p.is("vararg") {
			f.escape(arg)
			arg = Value{}
		}
		callee.declare(p.name, arg)
	}
}

// callUnqualified returns the result of a call that names no receiver. block is as in readCall.
func (f *frame) callUnqualified(call Call, block span) Value {
	switch {
	case block.file == nil:
	case call.Method == "with" && len(call.Args) == 1:
		return f.scopeFunction(call.Args[0], "run", block)
	case call.Method == "lazy" || call.Method == "run":
		return f.scopeFunction(f.receiver, "run", block)
	case call.Method == "apply" || call.Method == "also":
		return f.scopeFunction(f.receiver, call.Method, block)
	default:
		call.Args = append(call.Args, f.kotlinLambda(block))
	}
	if _, found := f.findMethod(f.self.class, call.Method, len(call.Args)); found {
		return f.callClass(f.self, call)
	}
	for _, c := range f.outerScopes(call.Method) {
		if _, found := f.findMethod(c, call.Method, len(call.Args)); found {
			return f.callClass(f.instanceOf(c), call)
		}
	}
	imported, isImported := f.class.file.imports[call.Method]
	switch {
	case call.Method == "arrayOf":
		return Value{Kind: List, Items: call.Args}
	case call.Method == "maxOf" || call.Method == "minOf":
		return arithmetic(strings.TrimSuffix(call.Method, "Of"), call.Args)
	case f.class.file.kotlin && isClassName(call.Method):
		return f.construct(call.Method, call)
	case isImported:
		return f.call(Value{Kind: Name, Text: strings.TrimSuffix(imported, "."+call.Method)}, call)
	case f.receiver.Kind != Unknown:
		return f.call(f.receiver, call)
	default:
		return f.callClass(f.self, call)
	}
}
