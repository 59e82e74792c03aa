package spring

import (
	"regexp"
	"strings"

	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// Resolved is a value with its placeholders filled in.
type Resolved struct {
	Text string
	// At is the line that the text came from in the end.
	At javaconf.Place
	// Missing is the name of a placeholder that has no value here, which makes Text unknown.
	Missing string
	// Unset are the names of the placeholders that fell back on their defaults.
	Unset []string
}

var (
	mavenPlaceholder = regexp.MustCompile(`@([\w.-]+)@`)
	placeholderName  = regexp.MustCompile(`\$\{([^${}:]+)`)
)

// longestValue is far more than any setting here needs.
const longestValue = 4096

// Resolve fills in a property's placeholders, such as ${a:${b:3}}.
func (e *Environment) Resolve(p *Property) Resolved {
	r := resolver{Environment: e, Resolved: Resolved{At: p.At}}
	r.Text = strings.TrimSpace(r.expand(p.Text))
	switch maven := mavenPlaceholder.FindStringSubmatch(r.Text); {
	case r.Missing != "":
	case maven != nil:
		r.Missing = maven[1]
	case strings.Contains(r.Text, "#{"):
		r.Missing = "#{...}"
	}
	return r.Resolved
}

type resolver struct {
	*Environment
	Resolved
	filled int
}

func (r *resolver) expand(text string) string {
	before, rest, found := strings.Cut(text, "${")
	end := outermost(rest, '}')
	if !found || end < 0 || r.Missing != "" {
		return text
	}
	name, fallback, hasFallback := rest[:end], "", false
	if colon := outermost(name, ':'); colon >= 0 {
		name, fallback, hasFallback = name[:colon], name[colon+1:], true
	}
	if r.filled++; r.filled > limits.Placeholders.Max || len(text) > longestValue { // as when it refers to itself
		r.Missing = name[:min(len(name), 80)]
		return ""
	}
	name = r.expand(name)
	switch found := r.Lookup(name, false); {
	case found != nil:
		r.At, fallback = found[0].At, found[0].Text
	case hasFallback:
		r.Unset = append(r.Unset, name)
	default:
		r.Missing = name
	}
	return before + r.expand(fallback) + r.expand(rest[end+1:])
}

// outermost returns the index of the first c that is in no braces, or -1.
func outermost(text string, c rune) int {
	depth := 0
	return strings.IndexFunc(text, func(r rune) bool {
		found := r == c && depth == 0
		depth += strings.Count("{", string(r)) - strings.Count("}", string(r))
		return found
	})
}

// Referenced returns the properties that fill some placeholder, and so are read.
func (e *Environment) Referenced() map[*Property]bool {
	referenced, seen := map[*Property]bool{}, map[string]bool{}
	for _, p := range e.Properties {
		for _, parts := range placeholderName.FindAllStringSubmatch(p.Text, -1) {
			if name := parts[1]; !seen[name] {
				seen[name] = true
				for _, source := range e.Lookup(name, false) {
					referenced[source] = true
				}
			}
		}
	}
	return referenced
}
