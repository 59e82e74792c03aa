package spring

import (
	"strings"
	"unicode"

	"github.com/pooltop/pooltop/internal/javaconf"
)

// A Property is a key and its value, as a file has them.
type Property struct {
	Key, Text string
	At        javaconf.Place
	// IsEnvVar is true for an environment variable.
	IsEnvVar bool
	// KeyHasBOM is true if Java reads the file's byte-order mark as part of the key, which then matches nothing.
	KeyHasBOM bool
	// IsFloat is true if YAML reads the value as a floating-point number.
	IsFloat bool
	// IsBlock is true if the lines of the value follow the line At, as they do after YAML's |.
	IsBlock bool
	// Opaque is true for a variable that is set, but to a value that the files do not show, such as a Secret's.
	Opaque bool
	// Shared is true if the file serves other applications too, so that the key may be meant for one of those.
	Shared bool
}

// noBreakSpace comes with text that is pasted from a page. Relaxed binding passes over it, as over a dash.
const noBreakSpace = '\u00a0'

var (
	dropSeparatorsButDot = strings.NewReplacer("-", "", "_", "", ".[", ".", "[", ".", "]", "", string(noBreakSpace), "")
	toUnderscores        = strings.NewReplacer(".", "_", "-", "_")
)

// Normalise returns a key in lower case and without separators. Every spelling of a key has the same normal form,
// whether or not Spring accepts that spelling.
func Normalise(key string) string {
	return strings.Map(func(r rune) rune {
		switch r {
		case '.', '-', '_', '[', ']', noBreakSpace:
			return -1
		default:
			return unicode.ToLower(r)
		}
	}, key)
}

// A Binding is how strictly a key must be spelt.
type Binding int

const (
	// Exact is how a placeholder, or a framework that reads its own keys, asks for a key. Even so, Boot relaxes a key
	// that has no capital letter.
	Exact Binding = iota
	// Relaxed is Boot's relaxed binding, which ignores case, dashes and underscores.
	Relaxed
)

// Matches reports whether Spring finds the property when it is asked for key.
func (p *Property) Matches(key string, binding Binding) bool {
	if p.KeyHasBOM {
		return false
	}
	relaxed := binding == Relaxed || !strings.ContainsFunc(key, unicode.IsUpper)
	underscored := toUnderscores.Replace(key)
	switch {
	case p.Key == key:
		return true
	case relaxed && strings.EqualFold(dropSeparatorsButDot.Replace(p.Key), dropSeparatorsButDot.Replace(key)):
		return true
	case !p.IsEnvVar:
		return false
	case relaxed:
		return strings.EqualFold(p.Key, underscored) || strings.EqualFold(p.Key, EnvVarName(key, Relaxed))
	default:
		return p.Key == underscored || p.Key == strings.ToUpper(underscored)
	}
}

// EnvVarName returns the name of the environment variable that sets key.
func EnvVarName(key string, binding Binding) string {
	if binding == Relaxed {
		key = strings.ReplaceAll(key, "-", "")
	}
	return strings.ToUpper(toUnderscores.Replace(key))
}

// Words splits the key at its dots, and a variable's name at its underscores. Text in brackets keeps its dots.
func (p *Property) Words() []string {
	inBrackets := false
	return strings.FieldsFunc(p.Key, func(r rune) bool {
		if r == '[' || r == ']' {
			inBrackets = r == '['
			return true
		}
		return r == '.' && !inBrackets || r == '_' && p.IsEnvVar
	})
}
