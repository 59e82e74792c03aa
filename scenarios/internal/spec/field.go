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
	// frozen is true if the key cannot be changed while the scenario runs.
	frozen bool
	// inert is true if the key has no effect, given the entity's other keys.
	inert bool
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
		fields[i] = Field{key: row.Key, help: row.Help, syntax: row.Syntax, parse: parse, format: row.Get, inert: row.Inert}
	}
	return fields
}

// BeforeStart marks a key that cannot be changed while the scenario runs.
func (f Field) BeforeStart() Field {
	f.frozen = true
	return f
}

// OnlyIf marks a key that has no effect unless applies is true. Giving the key then gets a warning.
func (f Field) OnlyIf(applies bool) Field {
	f.inert = !applies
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

// shown returns the value as a user may be shown it.
func (f Field) shown() string {
	if f.isURL {
		return setting.Redact(f.format())
	}
	return f.format()
}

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

// set gives a field of e the value of a node.
func set(e entity, f Field, node *yaml.Node, at Position, problems *Problems) {
	err := f.parse(node)
	if err != nil {
		message := fmt.Sprintf("%s: %s: %v", e.title(), f.key, err)
		problems.record(watch.Diagnostic{Position: at, Path: pathOf(e, f.key), Message: message, Cause: err})
	}
	e.entry().note(f.key, given{node: node, at: at, invalid: err != nil})
}
