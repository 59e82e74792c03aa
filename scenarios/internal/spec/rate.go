package spec

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/pooltop/pooltop/internal/base/setting"
)

// A Rate goes in a straight line from From to To, in the time Over, and then holds. A steady rate has only To.
type Rate struct {
	From, To setting.Frequency
	Over     time.Duration
}

var rateOrRamp = &Codec[Rate]{
	Syntax: setting.Syntax{
		Name: rate.Name,
		Schema: setting.AnyOf(rate.Schema, closedObject(
			object{"from": rate.Schema, "to": rate.Schema, "over": finiteTime.Schema}, "from", "to", "over")),
	},
	parse:  parseRate,
	format: Rate.String,
}

// String returns the rate as a scenario file has it.
func (r Rate) String() string {
	if r.Over == 0 {
		return rate.format(r.To)
	}
	return fmt.Sprintf("{from: %s, to: %s, over: %v}", rate.format(r.From), rate.format(r.To), r.Over)
}

func parseRate(n *yaml.Node) (r Rate, err error) {
	if n.Kind != yaml.MappingNode {
		r.To, err = rate.parse(n)
		return r, err
	}
	written := keysOfMapping(n)
	if !slices.Equal(slices.Sorted(slices.Values(written)), []string{"from", "over", "to"}) {
		return r, fmt.Errorf("expected a rate or {from: RATE, to: RATE, over: TIME}, found the keys %s",
			setting.Quote(strings.Join(written, ", ")))
	}
	for i, key := range written {
		value := resolveAlias(n.Content[2*i+1]) // keys and values alternate
		switch key {
		case "from":
			r.From, err = rate.parse(value)
		case "to":
			r.To, err = rate.parse(value)
		default:
			r.Over, err = finiteTime.parse(value)
		}
		if err != nil {
			return r, fmt.Errorf("%s: %w", key, err)
		}
	}
	return r, nil
}
