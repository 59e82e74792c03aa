package spec

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/pooltop/pooltop/internal/base/setting"
)

// An Expectation is a condition on one value of the report.
type Expectation struct {
	Pos  Position
	Path string
	// Text is the condition as it was written.
	Text string
	// Operator is =, !=, <, <=, > or >=.
	Operator string
	// Want is a float64, a string, a bool or nil, as the report's JSON has them.
	Want any
}

// The longer spellings come first, so that "<=" is not read as "<".
var operators = []string{"<=", ">=", "!=", "==", "<", ">", "="}

func parseExpectation(path string, n *yaml.Node, at Position) (Expectation, error) {
	e := Expectation{Pos: at, Path: path, Text: strings.TrimSpace(n.Value), Operator: "="}
	switch {
	case n.Kind != yaml.ScalarNode:
		return e, fmt.Errorf(`expected a value or a comparison such as "< 3100", found %s`, describe(n))
	case n.Style&yaml.FoldedStyle != 0 || strings.HasPrefix(n.Tag, "!="):
		return e, errors.New(`a comparison needs quotes, as in "> 5"`)
	case isNull(n):
		e.Text = "null"
		return e, nil
	}
	operand := e.Text
	for _, operator := range operators {
		if rest, found := strings.CutPrefix(e.Text, operator); found {
			e.Operator = strings.Replace(operator, "==", "=", 1)
			operand = strings.TrimSpace(rest)
			break
		}
	}
	e.Want = parseOperand(operand)
	if _, isNumber := e.Want.(float64); !isNumber && e.IsInequality() {
		return e, fmt.Errorf("%s needs a plain number, found %s", e.Operator, setting.Quote(operand))
	}
	return e, nil
}

func parseOperand(s string) any {
	if number, err := strconv.ParseFloat(s, 64); err == nil {
		return number
	}
	switch strings.ToLower(s) {
	case "true":
		return true
	case "false":
		return false
	case "null":
		return nil
	}
	return s
}

// About reports whether the expectation's path starts with that key of the report.
func (e Expectation) About(key string) bool {
	first, _, _ := strings.Cut(e.Path, ".")
	return strings.EqualFold(first, key)
}

// IsInequality reports whether the operator is <, <=, > or >=, which need a number.
func (e Expectation) IsInequality() bool { return strings.ContainsAny(e.Operator, "<>") }

// Holds reports whether a value of the report meets the expectation.
func (e Expectation) Holds(got any) bool {
	if !e.IsInequality() {
		equal := fmt.Sprint(got) == fmt.Sprint(e.Want)
		if e.Operator == "!=" {
			return !equal
		}
		return equal
	}
	number, isNumber := got.(float64)
	want, _ := e.Want.(float64)
	switch {
	case !isNumber:
		return false
	case number == want:
		return strings.HasSuffix(e.Operator, "=")
	case number < want:
		return strings.HasPrefix(e.Operator, "<")
	default:
		return strings.HasPrefix(e.Operator, ">")
	}
}
