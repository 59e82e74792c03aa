package source

// javaLambda reads a lambda, given its parameters. The span begins with those parameters.
func (f *frame) javaLambda(parameters span, s *span) Value {
	s.until("->")
	s.next()
	return f.followLambda(parameters, func(inner *frame) Value {
		if s.first() != "{" {
			return inner.expression(s)
		}
		inner.run(s.inside("{"))
		return inner.result
	})
}

// kotlinLambda follows what is between a lambda's braces.
func (f *frame) kotlinLambda(body span) Value {
	return f.followLambda(cutParameters(&body), func(inner *frame) Value {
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

// followLambda follows a lambda where it is written, as code that may be run at any time. It returns a Function.
func (f *frame) followLambda(parameters span, run func(inner *frame) Value) Value {
	const mostObjects = 16
	var result Value
	before := len(f.made)
	restore := f.branch.entry.saveUndecided()
	defer restore()
	f.inNewBranch(func() {
		inner := f.inner()
		for ; !parameters.isEmpty(); parameters.from++ {
			if name := parameters.first(); isName(name) && !isClassName(name) {
				inner.declare(name, Value{})
			}
		}
		result = run(inner)
	})
	items := []Value{result}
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
	return f.followLambda(span{}, func(inner *frame) Value {
		switch {
		case receiver.instance != nil:
			inner.noteUse(receiver)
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
