package study

import (
	"errors"
	"fmt"
	"slices"
	"strings"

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
			axis.Values = append(axis.Values, item)
			axis.listed = append(axis.listed, item)
			continue
		}
		to, step, _ := strings.Cut(to, ":")
		expanded, err := expand(from, to, step)
		if err != nil {
			return axis, err
		}
		axis.Values = append(axis.Values, expanded...)
		if len(axis.Values) > limits.Variants.Max {
			return axis, limits.Variants
		}
	}
	return axis, nil
}

// splitValues splits text at its commas, apart from those inside a value such as {min: 1s, max: 2s}.
func splitValues(text string) (items []string) {
	depth, start := 0, 0
	for i, r := range text + "," {
		switch {
		case r == '{' || r == '[':
			depth++
		case r == '}' || r == ']':
			depth--
		case r == ',' && (depth <= 0 || i == len(text)):
			items = append(items, strings.TrimSpace(text[start:i]))
			start = i + 1
		}
	}
	return items
}

// expand returns the values of a range. stepText may be empty.
func expand(fromText, toText, stepText string) (values []string, _ error) {
	from, fromErr := parseQuantity(fromText)
	to, toErr := parseQuantity(toText)
	if from.millionths == 0 {
		from.unit = to.unit
	}
	step := quantity{defaultStep(from, to), to.unit}
	var stepErr error
	if stepText != "" {
		step, stepErr = parseQuantity(stepText)
	}
	err := errors.Join(fromErr, toErr, stepErr)
	switch {
	case err != nil:
		return nil, err
	case from.unit != to.unit || step.unit != to.unit:
		return nil, errors.New("give each part of a range its unit, as in 100ms..2s:50ms")
	case from.millionths > to.millionths || step.millionths == 0:
		return nil, errors.New("a range goes upward, by a step above 0")
	}
	count := (to.millionths-from.millionths)/step.millionths + 1
	if count > int64(limits.Variants.Max) {
		return nil, fmt.Errorf("%w: this range has %d; give it a step, as in %s..%s:STEP",
			limits.Variants, count, from, to)
	}
	for i := range count {
		values = append(values, quantity{from.millionths + i*step.millionths, to.unit}.String())
	}
	return values, nil
}

// defaultStep returns the step of a range that gives none. That is 1 for a count, a tenth of the way for
// a range from 0, and otherwise the greatest common divisor of the two ends.
func defaultStep(from, to quantity) int64 {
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

// checkAxes returns how many variants the axes make.
func checkAxes(axes []Axis) (variants int, _ error) {
	paths := pathsOf(axes)
	size := 1.0 // a float, because the product may overflow an int
	for i, axis := range axes {
		size *= float64(len(axis.Values))
		if slices.Index(paths, axis.Path) < i {
			return 0, fmt.Errorf("%s is varied twice", axis.Path)
		}
	}
	if size > float64(limits.Variants.Max) {
		return 0, fmt.Errorf("%w: this one has %.0f. Give the ranges a step, as in 1..100:10", limits.Variants, size)
	}
	return int(size), nil
}
