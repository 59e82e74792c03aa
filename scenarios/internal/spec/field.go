package spec

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/pooltop/pooltop/engine/watch"
)

// An Entry is a named thing in a scenario, and the record of which of its keys
// were given, and where.
type Entry struct {
	Name  string
	Pos   Position
	given map[string]given
	// misspelt is true if it has an unknown key, which may be one that it lacks.
	misspelt bool
}

type given struct {
	node    *yaml.Node
	at      Position
	invalid bool
	// live is true if it was set while the scenario ran.
	live bool
}

func (e *Entry) entry() *Entry { return e }

func (e *Entry) note(key string, how given) {
	if e.given == nil {
		e.given = map[string]given{}
	}
	e.given[key] = how
}

// lacks reports whether key is missing, and not just misspelt.
func (e *Entry) lacks(key string) bool { return !e.Given(key) && !e.misspelt }

// Given reports whether key was set, rather than left at its default.
func (e *Entry) Given(key string) bool { return e.given[key].node != nil }

// PositionOf returns where key was set, or else where the entry begins.
func (e *Entry) PositionOf(key string) Position {
	if e.Given(key) {
		return e.given[key].at
	}
	return e.Pos
}

// An entity is an entry with keys. Once in a Scenario it is never modified: a
// change puts a changed clone in its place.
type entity interface {
	entry() *Entry
	title() string
	fields() []field
	// settle works out the defaults that depend on other keys, and checks the
	// rules between keys.
	settle(*Problems)
	clone() entity
}

func cloneOf[E any, P interface {
	*E
	entity
}](original P) entity {
	copied := *original
	clone := P(&copied)
	clone.entry().given = maps.Clone(original.entry().given)
	return clone
}

// A field is one key of one entity.
type field struct {
	key, help string
	kind      *kind
	parse     func(*yaml.Node) error
	format    func() string
	// frozen keys cannot be changed while the scenario runs.
	frozen bool
	// inert keys have no effect, given the entity's other keys.
	inert bool
	// isURL keys may hold a secret.
	isURL bool
	// rivals are the keys that setting this one by path replaces.
	rivals []string
}

func bind[T any](key string, c *codec[T], value *T, help string) field {
	return field{
		key: key, help: help, kind: &c.kind,
		format: func() string { return c.format(*value) },
		parse: func(n *yaml.Node) error {
			parsed, err := c.parse(n)
			if err == nil {
				*value = parsed
			}
			return err
		},
	}
}

func (f field) beforeStart() field             { f.frozen = true; return f }
func (f field) onlyIf(applies bool) field      { f.inert = !applies; return f }
func (f field) insteadOf(keys ...string) field { f.rivals = keys; return f }

func (f field) asURL() field { f.isURL = true; return f }

// shown returns the value as a user may be shown it.
func (f field) shown() string {
	if f.isURL {
		return redact(f.format())
	}
	return f.format()
}

func findField(fields []field, key string) (field, bool) {
	i := slices.IndexFunc(fields, func(f field) bool { return strings.EqualFold(f.key, key) })
	if i < 0 {
		return field{}, false
	}
	return fields[i], true
}

func keysOf(fields []field) []string {
	keys := make([]string, len(fields))
	for i, f := range fields {
		keys[i] = f.key
	}
	return keys
}

// set gives a field of e the value of a node.
func set(e entity, f field, node *yaml.Node, at Position, problems *Problems) {
	err := f.parse(node)
	if err != nil {
		message := fmt.Sprintf("%s: %s: %v", e.title(), f.key, err)
		problems.record(watch.Diagnostic{Position: at, Path: pathOf(e, f.key), Message: message, Cause: err})
	}
	e.entry().note(f.key, given{node: node, at: at, invalid: err != nil})
}

// oneOf returns the one of keys that e was given.
func oneOf(e entity, problems *Problems, keys ...string) string {
	entry := e.entry()
	found := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !entry.Given(key) })
	switch {
	case len(found) == 0 && entry.misspelt:
		return ""
	case len(found) == 0:
		problems.Add(entry.Pos, "%s needs one of: %s", e.title(), strings.Join(keys, ", "))
		return ""
	case len(found) > 1:
		problems.Add(entry.PositionOf(found[1]), "%s has both %s and %s; keep one", e.title(), found[0], found[1])
	}
	return found[0]
}
