package spec

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/setting"
)

// A Field is one key of one entity, bound to the variable that holds its value.
type Field struct {
	key, help string
	syntax    *setting.Syntax
	// parse leaves the variable unchanged after an error.
	parse  func(*yaml.Node) error
	format func() string
	// fixed is true if the key cannot be changed while the scenario runs.
	fixed bool
	// ineffective is true if the key has no effect, given the entity's other keys.
	ineffective bool
	// addsLayer is true if giving the key, with any value, gives a command one of Resilience4j's layers.
	addsLayer bool
	// isURL is true if the value may hold a secret.
	isURL bool
	// replaces lists the keys that are unset when this key is set by path.
	replaces []string
}

// Bind returns the field that reads and writes a variable.
func Bind[T any](key string, codec *Codec[T], variable *T, help string) Field {
	return Field{
		key:    key,
		help:   help,
		syntax: &codec.Syntax,
		format: func() string { return codec.format(*variable) },
		parse: func(n *yaml.Node) error {
			value, err := codec.parse(n)
			if err == nil {
				*variable = value
			}
			return err
		},
	}
}

// sharedFields adapts rows of the table that a scenario shares with a live service, so that they read YAML.
func sharedFields(rows []setting.Field) []Field {
	fields := make([]Field, len(rows))
	for i, row := range rows {
		parse := func(n *yaml.Node) error {
			if row.Key == setting.ThreadNameKey && n.Kind == yaml.MappingNode { // YAML reads a bare {n} as one
				return errors.New(`a pattern needs quotes, as in "{n}"`)
			}
			if err := requireScalar(n, row.Syntax); err != nil {
				return err
			}
			return withSpellingHint(row.Set(n.Value))
		}
		fields[i] = Field{
			key:         row.Key,
			help:        row.Help,
			syntax:      row.Syntax,
			parse:       parse,
			format:      row.Get,
			ineffective: row.Ineffective,
		}
	}
	return fields
}

// BeforeStart marks a key that cannot be changed while the scenario runs.
func (f Field) BeforeStart() Field {
	f.fixed = true
	return f
}

// OnlyIf marks a key that has no effect unless applies is true. Giving the key then gets a warning.
func (f Field) OnlyIf(applies bool) Field {
	f.ineffective = !applies
	return f
}

func (f Field) insteadOf(keys ...string) Field {
	f.replaces = keys
	return f
}

func (f Field) asURL() Field {
	f.isURL = true
	return f
}

// shown returns the field's value, without the secrets of a URL.
func (f Field) shown() string {
	if f.isURL {
		return setting.Redact(f.format())
	}
	return f.format()
}

// findField matches the key in any case.
func findField(fields []Field, key string) (Field, bool) {
	i := slices.IndexFunc(fields, func(f Field) bool { return strings.EqualFold(f.key, key) })
	if i < 0 {
		return Field{}, false
	}
	return fields[i], true
}

func keysOf(fields []Field) []string {
	keys := make([]string, len(fields))
	for i, f := range fields {
		keys[i] = f.key
	}
	return keys
}

// set parses a node into a field of an entity, and notes that the key was given.
func set(e entity, f Field, node *yaml.Node, at Position, problems *Problems) {
	err := f.parse(node)
	if err != nil {
		message := fmt.Sprintf("%s: %s: %v", e.title(), f.key, err)
		problems.record(watch.Diagnostic{Position: at, Path: pathOf(e, f.key), Message: message, Cause: err})
	}
	e.entry().noteGiven(f.key, given{node: node, at: at, invalid: err != nil})
}
