package source

import (
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
)

// A Program is what some source files set up.
type Program struct {
	// Files counts the files that were read. Unread has the paths of the rest, which are too large, are in another
	// language, or cannot be opened.
	Files  int
	Unread []string
	// Objects and Annotations have those of Options.Names, in the order of the files.
	Objects     []*Object
	Annotations []*Annotation
	// Beans has the beans of the files that were followed.
	Beans []Bean
	// Keys has the names in the code's placeholders, and its other strings that look like keys.
	Keys map[string]bool
	// Prefixes has the prefix of each @ConfigurationProperties.
	Prefixes []string
	// NeedsCPUs is true if the code asks for the number of processors.
	NeedsCPUs bool

	mentioned     map[string]bool
	untracedCalls map[string]bool
}

// Mentions reports whether the code has any of some names, which must be among Options.Names.
func (p *Program) Mentions(names ...string) bool { return anyIn(p.mentioned, names) }

// HasUntracedCall reports whether the code calls any of some methods on an object that could not be identified. Such
// a call may be on any object. A call with no arguments is found only as its method's name with "()".
func (p *Program) HasUntracedCall(methods ...string) bool { return anyIn(p.untracedCalls, methods) }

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
	// Packages is as in an Object.
	Packages []string
	// Class is the simple name of the class. Member is the method's name, or "" if the annotation is on the class.
	Class, Member string
	// Uses has the objects that the annotated code calls, and UsesClasses the project's own classes that it calls.
	Uses        []*Object
	UsesClasses []string
}

// From reports whether the annotation may be in a package that begins with a prefix.
func (a *Annotation) From(prefix string) bool { return anyHasPrefix(a.Packages, prefix) }

func anyHasPrefix(packages []string, prefix string) bool {
	return slices.ContainsFunc(packages, func(name string) bool { return strings.HasPrefix(name, prefix) })
}

func anyIn(set map[string]bool, names []string) bool {
	for _, name := range names {
		if set[name] {
			return true
		}
	}
	return false
}
