package spring

import (
	"regexp"
	"strings"

	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// Resolved is a property's value with its placeholders filled in.
type Resolved struct {
	Text string
	// At is the line of the last property that filled a placeholder, or else the property's own line.
	At javaconf.Place
	// Missing names a placeholder that has no value in these files. If it is set, Text means nothing.
	Missing string
	// Defaulted names the placeholders that fell back on their defaults.
	Defaulted []string
	// SetAt are the lines of the deployments that set the Missing placeholder, but are not in force.
	SetAt []javaconf.Place

	isFloat bool
}

var (
	mavenPlaceholder = regexp.MustCompile(`@([\w.-]+)@`)
	placeholderName  = regexp.MustCompile(`\$\{([^${}:]+)`)
)

const (
	// longestValue is far more than any setting of a pool or a timeout needs.
	longestValue = 4096
	// longestMissingName bounds the name of a placeholder that could not be expanded within the limits.
	longestMissingName = 80
)

// Resolve fills in a property's placeholders, such as ${a:${b:3}}. A Maven @name@ and a #{...} expression are Missing.
func (e *Environment) Resolve(p *Property) Resolved {
	if p.Opaque {
		return Resolved{At: p.At, Missing: p.Key}
	}
	r := resolver{env: e, result: Resolved{At: p.At, isFloat: p.IsFloat}}
	text := strings.TrimSpace(r.expand(p.Text))
	result := r.result
	result.Text = text
	if result.Missing != "" {
		return result
	}
	if maven := mavenPlaceholder.FindStringSubmatch(text); maven != nil {
		result.Missing = maven[1]
	} else if strings.Contains(text, "#{") {
		result.Missing = "#{...}"
	}
	return result
}

// A resolver expands the placeholders of one property.
type resolver struct {
	env    *Environment
	result Resolved
	// expansions counts the placeholders so far, to stop a placeholder that refers to itself.
	expansions int
}

func (r *resolver) expand(text string) string {
	before, rest, found := strings.Cut(text, "${")
	end := indexOutsideBraces(rest, '}')
	if !found || end < 0 || r.result.Missing != "" {
		return text
	}
	name := rest[:end]
	replacement := ""
	colon := indexOutsideBraces(name, ':')
	hasDefault := colon >= 0
	if hasDefault {
		name, replacement = name[:colon], name[colon+1:]
	}
	r.expansions++
	if r.expansions > limits.Placeholders.Max || len(text) > longestValue {
		r.result.Missing = name[:min(len(name), longestMissingName)]
		return ""
	}
	name = r.expand(name)
	switch sources := r.env.Lookup(name, Exact); {
	case sources != nil && sources[0].Opaque:
		r.result.At = sources[0].At
		r.result.Missing = name
	case sources != nil:
		r.result.At = sources[0].At
		replacement = sources[0].Text
	case r.env.elsewhere[Normalise(name)] != nil:
		r.result.Missing = name
		for _, variable := range r.env.elsewhere[Normalise(name)] {
			r.result.SetAt = append(r.result.SetAt, variable.At)
		}
	case hasDefault:
		r.result.Defaulted = append(r.result.Defaulted, name)
	default:
		r.result.Missing = name
	}
	return before + r.expand(replacement) + r.expand(rest[end+1:])
}

// indexOutsideBraces returns the index of the first wanted character that no pair of braces encloses, or -1.
func indexOutsideBraces(text string, wanted rune) int {
	depth := 0
	for i, r := range text {
		switch {
		case r == wanted && depth == 0:
			return i
		case r == '{':
			depth++
		case r == '}':
			depth--
		}
	}
	return -1
}

// Referenced returns the properties that fill some placeholder. Spring reads those, whatever their keys are.
func (e *Environment) Referenced() map[*Property]bool {
	names := map[string]bool{}
	for _, p := range e.Properties {
		for _, parts := range placeholderName.FindAllStringSubmatch(p.Text, -1) {
			names[parts[1]] = true
		}
	}
	referenced := map[*Property]bool{}
	for name := range names {
		for _, source := range e.Lookup(name, Exact) {
			referenced[source] = true
		}
	}
	return referenced
}

// Placeholders returns the normalised names of the placeholders in some files, for every profile.
func Placeholders(files []*File) map[string]bool {
	names := map[string]bool{}
	for _, f := range files {
		for _, p := range f.Properties() {
			for _, parts := range placeholderName.FindAllStringSubmatch(p.Text, -1) {
				names[Normalise(parts[1])] = true
			}
		}
	}
	return names
}
