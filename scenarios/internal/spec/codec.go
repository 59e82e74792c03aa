package spec

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/base/setting"
	"github.com/pooltop/pooltop/internal/base/spelling"
)

// A Share is a percentage, from 0 to 100.
type Share = float64

// A Codec reads one type of value from a YAML node, and formats it as a file would have it.
type Codec[T any] struct {
	setting.Syntax
	parse  func(*yaml.Node) (T, error)
	format func(T) string
}

// Scalar returns the codec of a type whose values are YAML scalars.
func Scalar[T any](valueType *setting.Type[T]) *Codec[T] {
	parse := func(n *yaml.Node) (value T, err error) {
		if err := requireScalar(n, &valueType.Syntax); err != nil {
			return value, err
		}
		value, err = valueType.Parse(n.Value)
		return value, withSpellingHint(err)
	}
	return &Codec[T]{Syntax: valueType.Syntax, parse: parse, format: valueType.Format}
}

// Choice returns the codec of one of some words.
func Choice[T ~string](words ...T) *Codec[T] { return Scalar(setting.Choice(words...)) }

// The codecs of the scalar types. Package setting describes each.
var (
	Text          = Scalar(setting.Text)
	Flag          = Scalar(setting.Flag)
	PositiveCount = Scalar(setting.PositiveCount)
	Time          = Scalar(setting.Time)
	Multiplier    = Scalar(setting.Multiplier)
	Percentage    = Scalar(setting.Share)

	integer    = Scalar(setting.Integer)
	count      = Scalar(setting.Count)
	limit      = Scalar(setting.Limit)
	finiteTime = Scalar(setting.FiniteTime)
	cores      = Scalar(setting.Cores)
	rate       = Scalar(setting.Rate)
)

var (
	// OptionalText is Text, but reads a key with no value as empty.
	OptionalText = &Codec[string]{
		Syntax: setting.Syntax{Name: "text", Schema: object{"type": []string{"string", "number", "null"}}},
		parse:  parseOptionalText,
		format: Text.format,
	}

	// NameList is one name, or a list of names.
	NameList = &Codec[[]string]{
		Syntax: setting.Syntax{Name: "names", Schema: setting.AnyOf(Text.Schema, listOf(Text.Schema))},
		parse:  parseNames,
		format: func(names []string) string { return formatList(names, strconv.Quote) },
	}

	// timeList is one finite time, or a list of them. Parsing sorts the list.
	timeList = &Codec[[]time.Duration]{
		Syntax: setting.Syntax{Name: "times", Schema: setting.AnyOf(finiteTime.Schema, listOf(finiteTime.Schema))},
		parse:  parseTimes,
		format: func(times []time.Duration) string { return formatList(times, finiteTime.format) },
	}
)

func requireScalar(n *yaml.Node, syntax *setting.Syntax) error {
	if n.Kind != yaml.ScalarNode || isNull(n) {
		return fmt.Errorf("expected %s, found %s", syntax.Expected, describe(n))
	}
	return nil
}

// withSpellingHint adds "did you mean" to the error for an unknown word. Package setting
// cannot add the hint, because the engine may not import the library behind it.
func withSpellingHint(err error) error {
	if unknown, ok := errors.AsType[*setting.UnknownWordError](err); ok {
		return fmt.Errorf("%s is unknown; %s", setting.Quote(unknown.Word), spelling.Hint(unknown.Word, unknown.Valid))
	}
	return err
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }

// describe says what a node is, to follow the word "found" in an error.
func describe(n *yaml.Node) string {
	switch {
	case n.Kind == yaml.SequenceNode:
		return "a list"
	case n.Kind == yaml.MappingNode:
		return "a mapping"
	case isNull(n):
		return "nothing"
	default:
		return setting.Quote(n.Value)
	}
}

func parseOptionalText(n *yaml.Node) (string, error) {
	if isNull(n) {
		return "", nil
	}
	return Text.parse(n)
}

func parseNames(n *yaml.Node) ([]string, error) {
	var names []string
	for _, item := range oneOrMore(n) {
		name, err := Text.parse(resolveAlias(item))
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

func parseTimes(n *yaml.Node) ([]time.Duration, error) {
	items := oneOrMore(n)
	times := make([]time.Duration, len(items))
	for i, item := range items {
		instant, err := finiteTime.parse(resolveAlias(item))
		switch {
		case err != nil && item.Line > n.Line:
			return nil, fmt.Errorf("line %d: %w", item.Line, err)
		case err != nil:
			return nil, err
		}
		times[i] = instant
	}
	slices.Sort(times)
	return times, nil
}

// oneOrMore returns the items of a list, and lets a list of one be written without its brackets.
func oneOrMore(n *yaml.Node) []*yaml.Node {
	if n.Kind == yaml.SequenceNode {
		return n.Content
	}
	return []*yaml.Node{n}
}

func formatList[T any](items []T, format func(T) string) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = format(item)
	}
	return "[" + strings.Join(words, ", ") + "]"
}

// keysOfMapping returns a mapping's keys in lower case, in the order written.
func keysOfMapping(n *yaml.Node) (keys []string) {
	for pair := range slices.Chunk(n.Content, 2) {
		keys = append(keys, strings.ToLower(resolveAlias(pair[0]).Value))
	}
	return keys
}
