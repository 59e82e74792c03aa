package spec

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/pooltop/pooltop/internal/base/setting"
)

// An Expectation is a claim about one value of the report.
type Expectation struct {
	Pos  Position
	Path string
	// Text is the claim as it was written.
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
			e.Operator, operand = strings.Replace(operator, "==", "=", 1), strings.TrimSpace(rest)
			break
		}
	}
	e.Want = parseOperand(operand)
	if _, isNumber := e.Want.(float64); !isNumber && e.Orders() {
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

// About reports whether the claim's path starts with that key of the report.
func (e Expectation) About(key string) bool {
	first, _, _ := strings.Cut(e.Path, ".")
	return strings.EqualFold(first, key)
}

// Orders reports whether the claim is that one number is above or below another.
func (e Expectation) Orders() bool { return strings.ContainsAny(e.Operator, "<>") }

// Holds reports whether a value of the report bears the claim out.
func (e Expectation) Holds(got any) bool {
	if !e.Orders() {
		return (fmt.Sprint(got) == fmt.Sprint(e.Want)) == (e.Operator == "=")
	}
	number, isNumber := got.(float64)
	want, _ := e.Want.(float64)
	switch {
	case !isNumber:
		return false
	case number == want:
		return strings.HasSuffix(e.Operator, "=")
	default:
		return (number < want) == strings.HasPrefix(e.Operator, "<")
	}
}
