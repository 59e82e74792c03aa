package source

import (
	"slices"

	"github.com/pooltop/pooltop/internal/javaconf"
)

// A Scope is how long an object lives.
type Scope uint8

// The scopes.
const (
	// LocalScope is for an object that some method makes, and that no field is seen to keep.
	LocalScope Scope = iota
	// FieldScope is for an object that a field keeps.
	FieldScope
	// BeanScope is for an object that a method with @Bean returns.
	BeanScope
)

// An Object is an instance of a library's class, with the calls that the code makes on it. A builder and its product
// are two objects of one Class, and the product has the calls that the builder had when it was built.
type Object struct {
	// Class is the class that was constructed, or whose static method made the object. It has no ".Builder".
	Class string
	// Packages has the package of the class or, if the file does not tell, each package of a wildcard import.
	Packages []string
	// Calls begins with the call that made the object.
	Calls []Call
	// Name is a bean's name, or else Class.field or Class.method.
	Name  string
	Scope Scope
	// Prefix is that of the @ConfigurationProperties on the object's bean, if there is one.
	Prefix string

	// Escaped is true if code that was not followed may have set the object up further.
	Escaped bool
	// Undecided is true if the object is made only under a condition that cannot be worked out.
	Undecided bool
	// Passed is true if the object was ever an argument.
	Passed bool
	// Subclassed is true if the project overrides some of the class's methods.
	Subclassed bool
	// Complete is false for a builder, whose methods return a builder.
	Complete bool

	// madeIn is where the object was made. Only a call from the same branch is certain.
	madeIn *branch
	// chainedCalls has the signatures of the calls on what the object's methods return.
	chainedCalls map[string]bool
}

// HasChainedCall reports whether a chain of calls that begins with the object has any of some methods. They are named
// as for Program.HasUntracedCall.
func (o *Object) HasChainedCall(methods ...string) bool { return anyIn(o.chainedCalls, methods) }

func (o *Object) noteChainedCall(call Call) {
	if o.chainedCalls == nil {
		o.chainedCalls = map[string]bool{}
	}
	o.chainedCalls[call.signature()] = true
}

// Origin returns the call that made the object.
func (o *Object) Origin() *Call { return &o.Calls[0] }

// IsForeign reports whether the object was made outside the project's code, which has only been handed the object.
func (o *Object) IsForeign() bool { return o.Origin().Method == Injected && o.Last("build") == nil }

// Is reports whether the object has one of some classes, by their simple names. A nil object has no class.
func (o *Object) Is(classes ...string) bool {
	return o != nil && (slices.Contains(classes, o.Class) || slices.Contains(classes, lastName(o.Class)))
}

// From reports whether the object's class may be in a package that begins with a prefix.
func (o *Object) From(prefix string) bool { return anyHasPrefix(o.Packages, prefix) }

// Last returns the last call of any of some methods, or nil. A nil object has no calls.
func (o *Object) Last(methods ...string) *Call {
	if o == nil {
		return nil
	}
	for i := range slices.Backward(o.Calls) {
		if slices.Contains(methods, o.Calls[i].Method) {
			return &o.Calls[i]
		}
	}
	return nil
}

// A Call is a call of a method or a constructor.
type Call struct {
	// Method is Constructor for a constructor. In Kotlin, an assignment to a property is a call of its setter.
	Method string
	Args   []Value
	At     javaconf.Place
	// Uncertain is true if the call may not be made, or may be made long after the object is in use.
	Uncertain bool
}

// These stand for the Method of an object's first call.
const (
	// Constructor made the object.
	Constructor = "new"
	// Injected means that the object comes from outside the project's code, as Boot's builders do.
	Injected = "injected"
)

// signature returns the method's name, with "()" if the call has no arguments.
func (c *Call) signature() string {
	if len(c.Args) == 0 {
		return c.Method + "()"
	}
	return c.Method
}

// Arg returns an argument by its position. It returns Null if there is none, or if the call is nil.
func (c *Call) Arg(i int) Value {
	if c == nil || i >= len(c.Args) {
		return Value{Kind: Null}
	}
	return c.Args[i]
}

// Named returns the first argument that has one of some labels, or Null. The label of a bare argument is "".
func (c *Call) Named(labels ...string) Value {
	for _, label := range labels {
		if i := slices.IndexFunc(c.Args, func(arg Value) bool { return arg.Label == label }); i >= 0 {
			return c.Args[i]
		}
	}
	return Value{Kind: Null}
}
