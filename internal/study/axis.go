package study

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
)

// An Axis is a setting and the values to give it, in order.
type Axis struct {
	Path   watch.Path `json:"path"`
	Values []string   `json:"values"`
	// listed are the values that were spelt out, rather than part of a range.
	listed []string
}

// ParseAxis reads PATH=VALUES, where the values are separated by commas, and any of
// them may be a range: FROM..TO, or FROM..TO:STEP.
func ParseAxis(text string) (Axis, error) {
	path, values, _ := strings.Cut(text, "=")
	axis := Axis{Path: watch.Path(strings.TrimSpace(path))}
	for _, item := range splitValues(values) {
		from, to, isRange := strings.Cut(item, "..")
		switch {
		case item == "" || axis.Path == "":
			return axis, errors.New("expected PATH=VALUES, such as pools.p.core=1..40 or commands.c.timeout=1s,2s,5s")
		case !isRange:
			axis.Values, axis.listed = append(axis.Values, item), append(axis.listed, item)
			continue
		}
		to, step, _ := strings.Cut(to, ":")
		expanded, err := expand(from, to, step)
		if err != nil {
			return axis, err
		}
		if axis.Values = append(axis.Values, expanded...); len(axis.Values) > limits.Variants.Max {
			return axis, limits.Variants
		}
	}
	return axis, nil
}

// splitValues leaves alone the commas inside a value such as {min: 1s, max: 2s}.
func splitValues(text string) (items []string) {
	depth, start := 0, 0
	for i, r := range text + "," {
		switch {
		case r == '{' || r == '[':
			depth++
		case r == '}' || r == ']':
			depth--
		case r == ',' && (depth <= 0 || i == len(text)):
			items, start = append(items, strings.TrimSpace(text[start:i])), i+1
		}
	}
	return items
}

// A quantity is kept in millionths, so that the steps of a range add up exactly.
type quantity struct {
	millionths int64
	unit       string
}

const (
	million  = 1_000_000
	timeUnit = "ms"
)

var numberAndUnit = regexp.MustCompile(`^(\d{1,12}(?:\.\d+)?)(|%|/s|/m)$`)

func parseQuantity(text string) (quantity, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if parts := numberAndUnit.FindStringSubmatch(text); parts != nil {
		n, _ := strconv.ParseFloat(parts[1], 64) // the pattern has seen to it
		return quantity{int64(math.Round(n * million)), parts[2]}, nil
	}
	if d, err := time.ParseDuration(text); err == nil && d >= 0 {
		return quantity{int64(d), timeUnit}, nil
	}
	return quantity{}, fmt.Errorf("%.40q is not a number, time, share or rate", text)
}

func (q quantity) String() string {
	if q.unit == timeUnit {
		return time.Duration(q.millionths).String()
	}
	return strconv.FormatFloat(float64(q.millionths)/million, 'f', -1, 64) + q.unit
}

func expand(fromText, toText, stepText string) (values []string, _ error) {
	from, fromErr := parseQuantity(fromText)
	to, toErr := parseQuantity(toText)
	if from.millionths == 0 {
		from.unit = to.unit
	}
	step, stepErr := quantity{usualStep(from, to), to.unit}, error(nil)
	if stepText != "" {
		step, stepErr = parseQuantity(stepText)
	}
	switch err := errors.Join(fromErr, toErr, stepErr); {
	case err != nil:
		return nil, err
	case from.unit != to.unit || step.unit != to.unit:
		return nil, errors.New("give each part of a range its unit, as in 100ms..2s:50ms")
	case from.millionths > to.millionths || step.millionths == 0:
		return nil, errors.New("a range goes upward, by a step above 0")
	}
	count := (to.millionths-from.millionths)/step.millionths + 1
	if count > int64(limits.Variants.Max) {
		return nil, fmt.Errorf("%w: this range has %d; give it a step, as in %s..%s:STEP", limits.Variants, count, from, to)
	}
	for i := range count {
		values = append(values, quantity{from.millionths + i*step.millionths, to.unit}.String())
	}
	return values, nil
}

// usualStep is 1 for a count. Otherwise it is the largest that goes into both ends or,
// from 0, a tenth of the way.
func usualStep(from, to quantity) int64 {
	a, b := from.millionths, to.millionths
	switch {
	case to.unit == "":
		return million
	case a == 0:
		return max(b/10, 1)
	}
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func pathsOf(axes []Axis) []watch.Path {
	paths := make([]watch.Path, len(axes))
	for i, axis := range axes {
		paths[i] = axis.Path
	}
	return paths
}

func checkAxes(axes []Axis) (variants int, _ error) {
	paths, size := pathsOf(axes), 1.0
	for i, axis := range axes {
		if size *= float64(len(axis.Values)); slices.Index(paths, axis.Path) < i {
			return 0, fmt.Errorf("%s is varied twice", axis.Path)
		}
	}
	if size > float64(limits.Variants.Max) {
		return 0, fmt.Errorf("%w: this one has %.0f. Give the ranges a step, as in 1..100:10", limits.Variants, size)
	}
	return int(size), nil
}
