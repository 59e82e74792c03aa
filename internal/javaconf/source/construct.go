package source

import (
	"slices"
	"strings"
)

// newExpression reads what follows Java's new, or Kotlin's "object :".
func (f *frame) newExpression(s *span) Value {
	call := Call{At: s.place()}
	typeName := s.typeName()
	for s.first() == "[" {
		typeName = "[]"
		f.arguments(s.inside("["))
	}
	if strings.HasSuffix(typeName, "[]") {
		return Value{Kind: List, Items: f.arguments(s.inside("{"))}
	}
	call.Args = f.arguments(s.inside("("))
	v := f.construct(typeName, call)
	if s.first() != "{" {
		return v
	}
	body := s.inside("{")
	inner := f.inner()
	inner.receiver = v
	if body.accept("init") || body.first() == "{" { // an initializer, as in new X() {{ ... }}
		inner.run(body.inside("{"))
	}
	if !body.isEmpty() && v.Object != nil {
		v.Object.Subclassed = true
	}
	for !body.isEmpty() { // each block is the body of a method
		body.until("{")
		f.inNewBranch(func() {
			method := inner.inner()
			method.run(body.inside("{"))
			f.escape(method.result)
		})
	}
	return v
}

// construct returns the object that a constructor makes.
func (f *frame) construct(typeName string, call Call) Value {
	call.Method = Constructor
	o := &Object{Complete: !strings.HasSuffix(typeName, "Builder")}
	if c := f.findClass(f.class, typeName); c != nil {
		return f.constructSubclass(c, call)
	}
	o.Class, o.Packages = f.class.file.libraryClass(typeName)
	f.record(o, call)
	return f.register(o)
}

// constructSubclass returns the object of one of the project's classes. That is Unknown, unless the class extends a
// class of interest.
func (f *frame) constructSubclass(c *class, call Call) Value {
	f.escape(call.Args...)
	if len(c.supertypes) == 0 || !f.isOfInterest(c.supertypes[0]) {
		return Value{}
	}
	o := &Object{Complete: true, Subclassed: true}
	o.Class, o.Packages = c.file.libraryClass(c.supertypes[0])
	isSetter := func(name string) bool { return strings.HasPrefix(name, "set") && name != "set" }
	for _, m := range c.methods {
		isSetUp := runsAtSetUp(m) || m.name == "initialize" || strings.HasPrefix(m.name, "create")
		o.Escaped = o.Escaped || isSetter(m.name) || isSetUp && (c.file.kotlin || m.body.contains(isSetter))
	}
	if args, found := f.superArguments(c, call); found {
		call.Args = args
	} else if len(call.Args) > 0 { // the subclass's constructor may do anything with them
		call.Args = make([]Value, len(call.Args))
		o.Escaped = true
	}
	o.Calls = []Call{call}
	return f.register(o)
}

// superArguments returns what a Java constructor gives its superclass, if the constructor begins with that call.
func (f *frame) superArguments(c *class, call Call) (args []Value, found bool) {
	m, _ := f.findMethod(c, constructorName, len(call.Args))
	if m == nil || m.body.first() != "super" || m.body.peek(1) != "(" || !f.canFollow(m) {
		return nil, false
	}
	callee := f.newFrame(f.plainInstance(c), c)
	f.enter(callee, m, call)
	body := m.body
	body.next()
	return callee.arguments(body.inside("(")), true
}

// register records that an object is made in the present branch, and returns a reference to the object.
func (r *reader) register(o *Object) Value {
	o.madeIn = r.branch
	o.Name = r.branch.entry.name
	o.Scope = r.branch.entry.scope
	o.Undecided = r.branch.entry.undecided
	r.made = append(r.made, o)
	return reference(o)
}

func (r *reader) copyOf(o *Object) *Object {
	clone := *o
	clone.Calls = slices.Clone(o.Calls)
	clone.chainedCalls = nil
	return r.register(&clone).Object
}

// copyIfBuilder keeps one method's calls on a shared builder from reaching the other methods that use the builder.
func (r *reader) copyIfBuilder(v Value) Value {
	if v.Object == nil || v.Object.Complete {
		return v
	}
	return reference(r.copyOf(v.Object))
}
