package spec

import (
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// An Entry is a named thing in a scenario, such as a pool, with a record of which of its keys were
// given, and where.
type Entry struct {
	Name  string
	Pos   Position
	given map[string]given
	// misspelt is true if the entry has an unknown key, which may be a missing key misspelt.
	misspelt bool
}

// A given records the value that a key was given, and where.
type given struct {
	node    *yaml.Node
	at      Position
	invalid bool
	// live is true if the key was set while the scenario ran.
	live bool
}

func (e *Entry) entry() *Entry { return e }

func (e *Entry) noteGiven(key string, how given) {
	if e.given == nil {
		e.given = map[string]given{}
	}
	e.given[key] = how
}

// lacks reports whether key is missing, and no unknown key may have been meant for it.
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

// An entity is an Entry together with its settings: a *Pool, a *Step and so on. Once in a Scenario an
// entity is never modified: a change puts a changed clone in its place.
type entity interface {
	entry() *Entry
	// title names the entity in a message, as in "pool orders".
	title() string
	fields() []Field
	// finalise works out the defaults that depend on other keys, and checks the
	// rules between keys.
	finalise(*Problems)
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

// oneOf returns which of the keys the entity was given, and records a problem unless that is exactly
// one.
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
