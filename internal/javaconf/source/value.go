package source

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
)

// A Kind is a sort of Value.
type Kind uint8

// The kinds of value.
const (
	// Unknown is a value that cannot be worked out.
	Unknown Kind = iota
	// Null is null, or a variable that has no value yet.
	Null
	// Integer and Real are numbers, in N.
	Integer
	Real
	// Flag is true if N is 1.
	Flag
	// Time is a Duration or the like. N is its milliseconds.
	Time
	// Text is a string, in Text.
	Text
	// Name is a name that the project does not declare, such as TimeUnit.SECONDS, in Text.
	Name
	// Reference is an Object.
	Reference
	// List is an array, in Items.
	List
	// Function is a lambda. Items has its result, and then each object that it makes.
	Function

	// component is one of the project's own classes, or the instance of that class.
	component
)

// A Value is what an expression comes to. The zero Value is Unknown.
type Value struct {
	Kind   Kind
	N      float64
	Text   string
	Object *Object
	Items  []Value
	// Setting is the property that gave the value, if one did.
	Setting javaconf.Setting
	// IsDefault is true for a framework's default, which one of Options.Getters returns.
	IsDefault bool
	// Label is the name of a named argument.
	Label string

	instance *instance
	// resultOf is the object with which a chain of calls began, if the chain has led to this Unknown value.
	resultOf *Object
	// getters is the beginning of a key of Options.Getters, if the chain so far may lead to such a key.
	getters string
}

// IsNumber reports whether v is an Integer or a Real.
func (v Value) IsNumber() bool { return v.Kind == Integer || v.Kind == Real }

// IsComponent reports whether v is the single instance of one of the project's classes, such as this.
func (v Value) IsComponent() bool { return v.Kind == component }

// Result returns what a lambda returns, and any other value as it is.
func (v Value) Result() Value {
	if v.Kind == Function {
		return v.Items[0]
	}
	return v
}

// Elements returns the items of a list. As in an annotation, a lone value stands for a list of one item.
func (v Value) Elements() []Value {
	switch v.Kind {
	case List:
		return v.Items
	case Null:
		return nil
	default:
		return []Value{v}
	}
}

func (v Value) equals(other Value) bool {
	return v.Kind == other.Kind && v.N == other.N && v.Text == other.Text && v.Object == other.Object &&
		v.instance == other.instance && v.Items == nil && other.Items == nil
}

func reference(o *Object) Value { return Value{Kind: Reference, Object: o} }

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

// A Scope is how long an object lives.
type Scope uint8

// The scopes.
const (
	// Local is for an object that some method makes, and that no field is seen to keep.
	Local Scope = iota
	Field
	BeanScope
)

// An Object is an instance of a library's class, with the calls that the code makes on it. A builder and its product
// are two objects of one Class, and the product has the calls that the builder had when it was built.
type Object struct {
	// Class is the class that was constructed, or whose static method made the object. It has no ".Builder".
	Class string
	// Package is the package of the class, or else the wildcard imports of the file, separated by spaces.
	Package string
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
	// followUps has the signatures of the calls on what the object's methods return.
	followUps map[string]bool
}

// HasFollowUp reports whether a chain of calls that begins with the object has any of some methods. They are named
// as for Program.HasStrayCall.
func (o *Object) HasFollowUp(methods ...string) bool { return anyIn(o.followUps, methods) }

func (o *Object) noteFollowUp(call Call) {
	if o.followUps == nil {
		o.followUps = map[string]bool{}
	}
	o.followUps[call.signature()] = true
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
func (o *Object) From(prefix string) bool { return strings.Contains(" "+o.Package, " "+prefix) }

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

// A Bean is a method with @Bean whose conditions are not known to fail.
type Bean struct {
	// Type is the simple name of the class that the method is declared to return, or else of its object's class.
	Name, Type string
	At         javaconf.Place
	// Object is nil if what the method returns cannot be worked out.
	Object *Object
	// Prefix is that of the bean's @ConfigurationProperties, if it has one.
	Prefix string
	// Conditional is true if the bean has a condition that cannot be worked out.
	Conditional bool
}

// An Annotation is one use of an annotation, on a class or a method.
type Annotation struct {
	// Call has the annotation's simple name as its Method.
	Call
	// Package is as in an Object.
	Package string
	// Class is the simple name of the class. Member is the method's name, or "" if the annotation is on the class.
	Class, Member string
	// Uses has the objects that the annotated code calls, and UsesClasses the project's own classes that it calls.
	Uses        []*Object
	UsesClasses []string
}

// derived returns a value that was worked out from two others.
func derived(kind Kind, n float64, a, b Value) Value {
	return Value{Kind: kind, N: n, Setting: cmp.Or(a.Setting, b.Setting)}
}

func flag(on bool) Value {
	if on {
		return Value{Kind: Flag, N: 1}
	}
	return Value{Kind: Flag}
}
