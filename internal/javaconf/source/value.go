package source

import (
	"cmp"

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

func (v Value) isTrue() bool { return v.Kind == Flag && v.N == 1 }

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
