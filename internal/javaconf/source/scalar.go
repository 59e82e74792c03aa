package source

import (
	"math"
	"strconv"
	"strings"
)

// parseNumber reads a literal such as 10_000L, 0x10 or 1.5f.
func parseNumber(text string) Value {
	digits := strings.ReplaceAll(text, "_", "")
	if n, err := strconv.ParseInt(strings.TrimRight(digits, "lL"), 0, 64); err == nil {
		return Value{Kind: Integer, N: float64(n)}
	}
	if n, err := strconv.ParseFloat(strings.TrimRight(digits, "fFdD"), 64); err == nil {
		return Value{Kind: Real, N: n}
	}
	return Value{}
}

var unescape = strings.NewReplacer(`\$`, "$", `${'$'}`, "$", `\"`, `"`, `\\`, `\`)

// parseString reads a string literal. A Kotlin string with a template is Unknown.
func parseString(literal string, kotlin bool) Value {
	text := strings.TrimSuffix(strings.TrimPrefix(literal, `"`), `"`)
	if strings.HasPrefix(literal, tripleQuote) {
		text = strings.TrimSpace(strings.Trim(text, `"`))
	}
	escapedDollars := strings.Count(text, `\$`) + 2*strings.Count(text, `${'$'}`)
	if kotlin && strings.Count(text, "$") > escapedDollars {
		return Value{}
	}
	return Value{Kind: Text, Text: unescape.Replace(text)}
}

// operate returns the result of a binary operator.
func operate(a Value, operator string, b Value) Value {
	if a.Kind == Text && operator == "+" {
		return concatenate(a, b)
	}
	if !a.IsNumber() || !b.IsNumber() {
		return Value{}
	}
	var n float64
	switch operator {
	case "+":
		n = a.N + b.N
	case "-":
		n = a.N - b.N
	case "*":
		n = a.N * b.N
	case "/":
		n = a.N / b.N
	case "%":
		n = math.Mod(a.N, b.N)
	case "<<", "shl":
		n = a.N * math.Exp2(b.N)
	default:
		return compare(a.N, operator, b.N)
	}
	if math.IsNaN(n) || math.Abs(n) > math.MaxInt64 {
		return Value{}
	}
	if a.Kind == Integer && b.Kind == Integer {
		return derived(Integer, math.Trunc(n), a, b)
	}
	return derived(Real, n, a, b)
}

// compare returns the Flag of a comparison, or Unknown for any other operator.
func compare(a float64, operator string, b float64) Value {
	result, isComparison := map[string]bool{
		"==": a == b, "!=": a != b, "<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b,
	}[operator]
	if !isComparison {
		return Value{}
	}
	return flag(result)
}

func concatenate(a, b Value) Value {
	const longestText = 4096
	if b.Kind == Integer {
		b = Value{Kind: Text, Text: strconv.FormatFloat(b.N, 'f', 0, 64)}
	}
	if b.Kind != Text || len(a.Text)+len(b.Text) > longestText {
		return Value{}
	}
	a.Text += b.Text
	return a
}

// convert returns a value after a cast.
func convert(v Value, typeName string) Value {
	switch {
	case !v.IsNumber():
	case typeName == "int" || typeName == "long":
		v.Kind = Integer
		v.N = math.Trunc(v.N)
	case typeName == "double" || typeName == "float":
		v.Kind = Real
	}
	return v
}
