// Package spring reads configuration files as Spring does: which of them apply, which
// spellings answer to a key, and which value wins. It knows what no key means.
//
// These files hold passwords, so no error or finding from here quotes a value.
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
	// Variable is true for an environment variable.
	Variable bool
	// Garbled is true if a byte-order mark has become part of its key.
	Garbled bool
}

var (
	separators = strings.NewReplacer(".", "", "-", "", "_", "", "[", "", "]", "")
	joiners    = strings.NewReplacer("-", "", "_", "", "[", "", "]", "")
	underscore = strings.NewReplacer(".", "_", "-", "_")
)

// Squash returns what all the spellings of a key have in common, right and wrong.
func Squash(key string) string { return strings.ToLower(separators.Replace(key)) }

// Answers reports whether Spring finds the property when it is asked for key. A relaxed
// lookup ignores case, dashes and underscores. So does any other, if key has no capital.
func (p *Property) Answers(key string, relaxed bool) bool {
	relaxed = relaxed || !strings.ContainsFunc(key, unicode.IsUpper)
	switch variable := underscore.Replace(key); {
	case p.Garbled:
		return false
	case p.Key == key, relaxed && strings.EqualFold(joiners.Replace(p.Key), joiners.Replace(key)):
		return true
	case !p.Variable:
		return false
	case relaxed:
		return strings.EqualFold(p.Key, variable) || strings.EqualFold(p.Key, Variable(key, true))
	default:
		return p.Key == variable || p.Key == strings.ToUpper(variable)
	}
}

// Variable returns the name of the environment variable that sets key.
func Variable(key string, relaxed bool) string {
	if relaxed {
		key = strings.ReplaceAll(key, "-", "")
	}
	return strings.ToUpper(underscore.Replace(key))
}

// Words returns the parts of its key. A dot in brackets does not end one.
func (p *Property) Words() []string {
	bracketed := false
	return strings.FieldsFunc(p.Key, func(r rune) bool {
		if r == '[' || r == ']' {
			bracketed = r == '['
			return true
		}
		return r == '.' && !bracketed || r == '_' && p.Variable
	})
}
