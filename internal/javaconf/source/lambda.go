package source

// javaLambda reads a lambda, given its parameters. The span begins with those parameters.
func (f *frame) javaLambda(parameters span, s *span) Value {
	s.until("->")
	s.next()
	return f.function(parameters, func(inner *frame) Value {
		if s.first() != "{" {
			return inner.expression(s)
		}
		inner.run(s.inside("{"))
		return inner.result
	})
}

// kotlinLambda follows what is between a lambda's braces.
func (f *frame) kotlinLambda(body span) Value {
	return f.function(cutParameters(&body), func(inner *frame) Value {
		inner.declare("it", Value{})
		inner.run(body)
		return inner.last
	})
}

// cutParameters reads the parameters of a Kotlin lambda, if it names any.
func cutParameters(body *span) span {
	ahead := *body
	parameters := ahead.until("->", "=", "{", ";")
	if !ahead.accept("->") {
		return span{}
	}
	*body = ahead
	return parameters
}

// function follows a lambda where it is written, as code that may be run at any time.
func (f *frame) function(parameters span, run func(inner *frame) Value) Value {
	const mostObjects = 16
	items := make([]Value, 1)
	before := len(f.made)
	defer f.branch.entry.keepUndecided()()
	f.perhaps(func() {
		inner := f.inner()
		for ; !parameters.isEmpty(); parameters.from++ {
			if name := parameters.first(); isName(name) && !isClassName(name) {
				inner.declare(name, Value{})
			}
		}
		items[0] = run(inner)
	})
	for _, o := range f.made[before:min(before+mostObjects, len(f.made))] {
		items = append(items, reference(o))
	}
	return Value{Kind: Function, Items: items}
}

// scopeFunction follows one of Kotlin's functions that run a block at once, on a value.
func (f *frame) scopeFunction(v Value, name string, block span) Value {
	inner := f.inner()
	parameters := cutParameters(&block)
	switch {
	case name == "apply" || name == "run":
		inner.receiver = v
	case parameters.isEmpty():
		inner.declare("it", v)
	default:
		inner.declare(parameters.first(), v)
	}
	inner.run(block)
	if name == "apply" || name == "also" {
		return v
	}
	return inner.last
}

// methodReference follows a reference such as this::factory, or pool::setCorePoolSize.
func (f *frame) methodReference(receiver Value, call Call) Value {
	return f.function(span{}, func(inner *frame) Value {
		switch {
		case receiver.instance != nil:
			return inner.callClass(receiver.instance, call)
		case receiver.Kind == Name && call.Method == Constructor:
			return inner.construct(receiver.Text, call)
		case receiver.Object != nil:
			call.Args = []Value{{}}
			inner.call(receiver, call)
		}
		return Value{}
	})
}
