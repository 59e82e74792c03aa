package spec

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/base/spelling"
)

// A kind is a type of value: its name for people, and its JSON Schema.
type kind struct {
	name   string
	schema object
}

type object = map[string]any

// A codec reads and writes one kind of value.
type codec[T any] struct {
	kind
	parse  func(*yaml.Node) (T, error)
	format func(T) string
}

// scalar makes a codec for a value that is written as one word. example shows
// the user what it looks like.
func scalar[T any](k kind, example string, parse func(string) (T, error), format func(T) string) *codec[T] {
	return &codec[T]{kind: k, format: format, parse: func(n *yaml.Node) (T, error) {
		var none T
		if n.Kind != yaml.ScalarNode || isNull(n) {
			return none, fmt.Errorf("expected %s, found %s", example, describe(n))
		}
		value, err := parse(strings.TrimSpace(n.Value))
		if errors.Is(err, errUnreadable) {
			return none, fmt.Errorf("expected %s, found %s", example, describe(n))
		}
		return value, err
	}}
}

// errUnreadable asks scalar to say what was expected.
var errUnreadable = errors.New("unreadable")

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }

func describe(n *yaml.Node) string {
	switch {
	case n.Kind == yaml.SequenceNode:
		return "a list"
	case n.Kind == yaml.MappingNode:
		return "a mapping"
	case isNull(n):
		return "nothing"
	default:
		return quote(n.Value)
	}
}

func matching(pattern string) object { return object{"type": "string", "pattern": pattern} }
func anyOf(choices ...any) object    { return object{"anyOf": choices} }
func same(s string) string           { return s }

var (
	text = scalar(kind{"text", object{"type": []string{"string", "number"}}}, "text",
		func(s string) (string, error) { return s, nil }, same)

	// optionalText reads a key with no value as empty.
	optionalText = &codec[string]{
		kind: kind{"text", object{"type": []string{"string", "number", "null"}}}, format: same,
		parse: func(n *yaml.Node) (string, error) {
			if isNull(n) {
				return "", nil
			}
			return text.parse(n)
		},
	}

	namePattern = &codec[string]{kind: text.kind, format: same, parse: func(n *yaml.Node) (string, error) {
		if n.Kind == yaml.MappingNode {
			return "", errors.New(`a pattern needs quotes, as in "{n}"`)
		}
		return text.parse(n)
	}}

	nameList = &codec[[]string]{
		kind:  kind{"names", anyOf(text.schema, object{"type": "array", "items": text.schema})},
		parse: parseNames, format: formatNames,
	}

	flag = scalar(kind{"flag", object{"type": "boolean"}}, "true or false", parseFlag, strconv.FormatBool)

	seed = scalar(kind{"number", object{"type": "integer"}}, "a whole number",
		parseWhole, func(n int64) string { return strconv.FormatInt(n, 10) })

	count    = atLeast(0)
	positive = atLeast(1)

	limit = scalar(kind{"limit", anyOf(count.schema, object{"const": "unbounded"})}, "a whole number or unbounded",
		parseLimit, formatLimit)
)

func parseNames(n *yaml.Node) (names []string, _ error) {
	for _, item := range oneOrMore(n) {
		name, err := text.parse(follow(item))
		switch {
		case err != nil:
			return nil, err
		case len(name) > limits.NameBytes.Max:
			return nil, limits.NameBytes
		}
		names = append(names, name)
	}
	return names, nil
}

func formatNames(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = strconv.Quote(name)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// oneOrMore lets a list of one be written without its brackets.
func oneOrMore(n *yaml.Node) []*yaml.Node {
	if n.Kind == yaml.SequenceNode {
		return n.Content
	}
	return []*yaml.Node{n}
}

func parseFlag(s string) (bool, error) {
	switch strings.ToLower(s) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, errUnreadable
}

func parseWhole(s string) (int64, error) {
	n, err := strconv.ParseInt(strings.ReplaceAll(s, "_", ""), 10, 64)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return 0, fmt.Errorf("%s is too large", quote(s))
	case err != nil:
		return 0, errUnreadable
	}
	return n, nil
}

func parseCount(s string, least int) (int, error) {
	n, err := parseWhole(s)
	if err == nil && n < int64(least) {
		err = fmt.Errorf("must be at least %d, found %d", least, n)
	}
	return int(min(n, math.MaxInt)), err
}

func atLeast(least int) *codec[int] {
	return scalar(kind{"count", object{"type": "integer", "minimum": least}}, "a whole number",
		func(s string) (int, error) { return parseCount(s, least) }, strconv.Itoa)
}

func parseLimit(s string) (int, error) {
	if strings.EqualFold(s, "unbounded") {
		return engine.Unbounded, nil
	}
	return parseCount(s, 0)
}

func formatLimit(n int) string {
	if n == engine.Unbounded {
		return "unbounded"
	}
	return strconv.Itoa(n)
}

func choice[T ~string](choices ...T) *codec[T] {
	words := make([]string, len(choices))
	for i, each := range choices {
		words[i] = string(each)
	}
	parse := func(s string) (T, error) {
		if word := strings.ToLower(s); slices.Contains(words, word) {
			return T(word), nil
		}
		return "", fmt.Errorf("%s is unknown; %s", quote(s), spelling.Hint(s, words))
	}
	return scalar(kind{strings.Join(words, "|"), object{"enum": words}}, "one of "+strings.Join(words, ", "),
		parse, func(value T) string { return string(value) })
}
