package setting

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
)

// A Schema is a JSON Schema, ready to be marshalled.
type Schema = map[string]any

// Matching returns the schema of a string that matches a regular expression.
func Matching(pattern string) Schema { return Schema{"type": "string", "pattern": pattern} }

// AnyOf returns the schema of a value that fits at least one of the choices.
func AnyOf(choices ...any) Schema { return Schema{"anyOf": choices} }

// Syntax describes how the values of one type are written.
type Syntax struct {
	// Name is the Type of a watch.Setting: a word such as time, or the choices as in a|b.
	Name string
	// Expected follows the word "expected" in an error, as "a whole number" does.
	Expected string
	Schema   Schema
}

// A Type parses and formats the values of one syntax.
type Type[T any] struct {
	Syntax
	Format func(T) string
	parse  func(string) (T, error)
}

// ErrUnreadable is what a Type's parser returns for text that is nothing like a value.
// [Type.Parse] replaces it with an error that says what was expected.
var ErrUnreadable = errors.New("unreadable")

// NewType returns a type whose parser is given text with no space around it.
func NewType[T any](syntax Syntax, parse func(string) (T, error), format func(T) string) *Type[T] {
	return &Type[T]{Syntax: syntax, Format: format, parse: parse}
}

// Parse reads one value. The error says what is wrong with the text, but not whose value it is.
func (t *Type[T]) Parse(text string) (T, error) {
	value, err := t.parse(strings.TrimSpace(text))
	if errors.Is(err, ErrUnreadable) {
		return value, fmt.Errorf("expected %s, found %s", t.Expected, Quote(text))
	}
	return value, err
}

// The types that have no unit.
var (
	Text = NewType(
		Syntax{Name: "text", Expected: "text", Schema: Schema{"type": []string{"string", "number"}}},
		func(text string) (string, error) { return text, nil },
		func(text string) string { return text })

	Flag = NewType(
		Syntax{Name: "flag", Expected: "true or false", Schema: Schema{"type": "boolean"}},
		parseFlag, strconv.FormatBool)

	Integer = NewType(
		Syntax{Name: "number", Expected: "a whole number", Schema: Schema{"type": "integer"}},
		parseInteger, func(n int64) string { return strconv.FormatInt(n, 10) })

	Count         = countFrom(0)
	PositiveCount = countFrom(1)

	// Limit is a Count, or unbounded.
	Limit = NewType(
		Syntax{
			Name:     "limit",
			Expected: "a whole number or unbounded",
			Schema:   AnyOf(Count.Schema, Schema{"const": "unbounded"}),
		},
		limitFrom(0), formatLimit)
	// PositiveLimit is a PositiveCount, or unbounded.
	PositiveLimit = NewType(
		Syntax{
			Name:     "limit",
			Expected: Limit.Expected,
			Schema:   AnyOf(PositiveCount.Schema, Schema{"const": "unbounded"}),
		},
		limitFrom(1), formatLimit)
)

func parseFlag(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, ErrUnreadable
}

func parseInteger(text string) (int64, error) {
	n, err := strconv.ParseInt(strings.ReplaceAll(text, "_", ""), 10, 64)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return 0, fmt.Errorf("%s is too large", Quote(text))
	case err != nil:
		return 0, ErrUnreadable
	}
	return n, nil
}

func parseCount(text string, least int) (int, error) {
	n, err := parseInteger(text)
	if err == nil && n < int64(least) {
		err = fmt.Errorf("must be at least %d, found %d", least, n)
	}
	return int(min(n, math.MaxInt)), err
}

func countFrom(least int) *Type[int] {
	syntax := Syntax{Name: "count", Expected: "a whole number", Schema: Schema{"type": "integer", "minimum": least}}
	return NewType(syntax, func(text string) (int, error) { return parseCount(text, least) }, strconv.Itoa)
}

// limitFrom returns the parser of a count that may be unbounded.
func limitFrom(least int) func(string) (int, error) {
	return func(text string) (int, error) {
		if strings.EqualFold(text, "unbounded") {
			return watch.Unbounded, nil
		}
		return parseCount(text, least)
	}
}

func formatLimit(n int) string {
	if n == watch.Unbounded {
		return "unbounded"
	}
	return strconv.Itoa(n)
}

// An UnknownWordError is a value that is not among the words of a [Choice].
type UnknownWordError struct {
	Word  string
	Valid []string
}

func (e *UnknownWordError) Error() string {
	return fmt.Sprintf("%s is unknown; expected one of %s", Quote(e.Word), strings.Join(e.Valid, ", "))
}

// Choice returns the type of one of some lower-case words, which may be written in any case.
func Choice[T ~string](choices ...T) *Type[T] {
	words := make([]string, len(choices))
	for i, choice := range choices {
		words[i] = string(choice)
	}
	syntax := Syntax{
		Name:     strings.Join(words, "|"),
		Expected: "one of " + strings.Join(words, ", "),
		Schema:   Schema{"enum": words},
	}
	parse := func(text string) (T, error) {
		word := strings.ToLower(text)
		if !slices.Contains(words, word) {
			return "", &UnknownWordError{Word: text, Valid: words}
		}
		return T(word), nil
	}
	return NewType(syntax, parse, func(value T) string { return string(value) })
}
