package source

import (
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
)

// A file is the outline of a source file: its declarations, with their bodies left as spans.
type file struct {
	path, text string
	kotlin     bool
	// tokens is dropped after the outline, unless the file is of interest, and made again if a span is used.
	tokens []token

	packageName string
	// imports maps a simple name to its qualified name, and wildcards has what comes before each .* that is imported.
	imports   map[string]string
	wildcards []string
	// top holds the file's classes, and Kotlin's functions and properties that are in no class.
	top *class
	// classes has top, and every class in it at any depth.
	classes []*class
}

func (f *file) token(i int) *token {
	if f.tokens == nil {
		f.tokens = tokenize(f.text, f.kotlin, nil)
	}
	return &f.tokens[i]
}

// A declaration is what classes, methods and variables have in common.
type declaration struct {
	name string
	// typeName is a variable's type, or the type that a method returns. It is empty if Kotlin infers it.
	typeName    string
	at          javaconf.Place
	annotations []annotation
	modifiers   []string
	// owner is the class around the declaration, or nil for a file's top.
	owner *class
}

func (d *declaration) is(modifier string) bool { return slices.Contains(d.modifiers, modifier) }

// annotation returns the first annotation that has one of some simple names, or nil.
func (d *declaration) annotation(names ...string) *annotation {
	for i, a := range d.annotations {
		if slices.Contains(names, lastName(a.name)) {
			return &d.annotations[i]
		}
	}
	return nil
}

type annotation struct {
	name string
	args span
	at   javaconf.Place
}

type class struct {
	declaration
	file *file
	// supertypes has the superclass first, if there is one.
	supertypes []string
	fields     []*variable
	methods    []*method

	fieldsByName  map[string]*variable
	methodsByName map[string][]*method
	nested        map[string]*class
}

// A variable is a field or a parameter.
type variable struct {
	declaration
	// value is a field's initializer, or a parameter's default.
	value span
}

// A method is also a constructor or an initializer block.
type method struct {
	declaration
	parameters []*variable
	body       span
	// hasBody is false for an abstract method. isExpression is true for Kotlin's fun f() = x.
	hasBody, isExpression bool
}

// These stand for the names of methods that have none.
const (
	constructorName = "<init>"
	initializerName = "<block>"
)

// lastName returns what follows the last dot.
func lastName(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// qualify returns the name of a member with its class's.
func (c *class) qualify(member string) string {
	if c.name == "" {
		return member
	}
	return c.name + "." + member
}
