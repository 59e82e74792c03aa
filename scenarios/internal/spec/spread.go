package spec

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/pooltop/pooltop/internal/base/setting"
)

// A Spread is a time that may vary. Low and High are the values of its shape's
// keys, in order; a shape with one value has it in Low.
type Spread struct {
	Shape     Shape
	Low, High time.Duration
}

// Shape is a spread's distribution.
type Shape uint8

// The zero Spread is a fixed 0s.
const (
	Fixed Shape = iota
	Exponential
	Uniform
	LogNormal
)

var shapeKeys = [...][]string{Exponential: {"mean"}, Uniform: {"min", "max"}, LogNormal: {"p50", "p99"}}

// TimeSpread is the codec of a [Spread].
var TimeSpread = &Codec[Spread]{
	Syntax: setting.Syntax{Name: "spread", Schema: spreadSchema()},
	parse:  parseSpread,
	format: Spread.String,
}

// String returns the spread as a scenario file has it.
func (s Spread) String() string {
	keys := shapeKeys[s.Shape]
	switch len(keys) {
	case 0:
		return Time.format(s.Low)
	case 1:
		return fmt.Sprintf("{%s: %v}", keys[0], s.Low)
	default:
		return fmt.Sprintf("{%s: %v, %s: %v}", keys[0], s.Low, keys[1], s.High)
	}
}

// Typical returns the spread's mean or, for a log-normal spread, its median.
func (s Spread) Typical() time.Duration {
	if s.Shape == Uniform {
		return s.Low + (s.High-s.Low)/2
	}
	return s.Low
}

func parseSpread(n *yaml.Node) (Spread, error) {
	if n.Kind != yaml.MappingNode {
		d, err := Time.parse(n)
		return Spread{Low: d}, err
	}
	written := keysOfMapping(n)
	shape := slices.IndexFunc(shapeKeys[:], func(keys []string) bool {
		return len(keys) > 0 && slices.Equal(slices.Sorted(slices.Values(keys)), slices.Sorted(slices.Values(written)))
	})
	if shape < 0 {
		return Spread{}, fmt.Errorf("expected {mean: T}, {min: T, max: T} or {p50: T, p99: T}, found the keys %s",
			setting.Quote(strings.Join(written, ", ")))
	}
	var times [2]time.Duration
	for i, key := range shapeKeys[shape] {
		value := resolveAlias(n.Content[2*slices.Index(written, key)+1]) // keys and values alternate
		parsed, err := finiteTime.parse(value)
		if err != nil {
			return Spread{}, fmt.Errorf("%s: %w", key, err)
		}
		times[i] = parsed
	}
	s := Spread{Shape: Shape(shape), Low: times[0], High: times[1]}
	return s, s.validate()
}

func (s Spread) validate() error {
	keys := shapeKeys[s.Shape]
	switch {
	case len(keys) == 2 && s.High < s.Low:
		return fmt.Errorf("%s %v is below %s %v", keys[1], s.High, keys[0], s.Low)
	case s.Shape == LogNormal && s.Low == 0:
		return errors.New("p50 must be above 0")
	default:
		return nil
	}
}

func spreadSchema() object {
	choices := []any{Time.Schema}
	for _, keys := range shapeKeys[Exponential:] {
		properties := object{}
		for _, key := range keys {
			properties[key] = finiteTime.Schema
		}
		choices = append(choices, closedObject(properties, keys...))
	}
	return setting.AnyOf(choices...)
}
