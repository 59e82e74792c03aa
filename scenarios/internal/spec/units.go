package spec

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/pooltop/pooltop/engine/clock"
)

// A Share is a percentage, from 0 to 100.
type Share = float64

// A Rate is a number of arrivals per unit of time.
type Rate struct {
	Count float64
	Per   time.Duration
}

const (
	numberPattern = `[0-9]*\.?[0-9]+ ?`
	timePattern   = `(` + numberPattern + `(ns|us|µs|ms|s|m|h))+`
)

var (
	duration = scalar(kind{"time", anyOf(matching(`^(`+timePattern+`|forever|0)$`), object{"const": 0})},
		"a time such as 250ms, 1.5s, 2m or forever", parseTime, formatTime)

	finite = scalar(kind{"time", anyOf(matching(`^(`+timePattern+`|0)$`), object{"const": 0})},
		"a time such as 250ms, 1.5s or 2m", parseFinite, formatTime)

	instants = &codec[[]time.Duration]{
		kind:  kind{"times", anyOf(finite.schema, object{"type": "array", "items": finite.schema})},
		parse: parseInstants, format: formatInstants,
	}

	share = scalar(kind{"share", anyOf(matching(`^`+numberPattern+`%$`), object{"const": 0})},
		"a share such as 5%", parseShare, func(s Share) string { return formatNumber(s) + "%" })

	rate = scalar(kind{"rate", anyOf(matching(`^`+numberPattern+`/ ?[smh]$`), object{"const": 0})},
		"a rate such as 50/s or 300/m", parseRate, formatRate)
)

// compact lets "3 S" stand for "3s".
func compact(s string) string { return strings.ToLower(strings.Join(strings.Fields(s), "")) }

func formatNumber(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

func parseNumber(s string) (float64, error) {
	n, err := strconv.ParseFloat(s, 64)
	switch {
	case err != nil || math.IsNaN(n) || math.IsInf(n, 0):
		return 0, errUnreadable
	case n < 0:
		return 0, errors.New("must not be negative")
	}
	return n, nil
}

// needsUnit is nil for 0, which is the same in every unit.
func needsUnit(bare, examples string) error {
	n, err := parseNumber(bare)
	if err != nil || n == 0 {
		return err
	}
	return fmt.Errorf("%s needs a unit, such as %s", bare, strings.ReplaceAll(examples, "N", bare))
}

func parseTime(s string) (time.Duration, error) {
	if s = compact(s); s == "forever" {
		return clock.Forever, nil
	}
	d, err := time.ParseDuration(s)
	switch {
	case err != nil:
		return 0, needsUnit(s, "Nms or Ns")
	case d < 0:
		return 0, errors.New("must not be negative")
	}
	return d, nil
}

func parseFinite(s string) (time.Duration, error) {
	d, err := parseTime(s)
	if d == clock.Forever {
		return 0, errUnreadable
	}
	return d, err
}

func formatTime(d time.Duration) string {
	if d == clock.Forever {
		return "forever"
	}
	return d.String()
}

func parseInstants(n *yaml.Node) ([]time.Duration, error) {
	items := oneOrMore(n)
	times := make([]time.Duration, len(items))
	for i, item := range items {
		var err error
		if times[i], err = finite.parse(follow(item)); err != nil && item.Line > n.Line {
			return nil, fmt.Errorf("line %d: %w", item.Line, err)
		} else if err != nil {
			return nil, err
		}
	}
	slices.Sort(times)
	return times, nil
}

func formatInstants(times []time.Duration) string {
	words := make([]string, len(times))
	for i, each := range times {
		words[i] = formatTime(each)
	}
	return "[" + strings.Join(words, ", ") + "]"
}

func parseShare(s string) (Share, error) {
	number, isPercent := strings.CutSuffix(compact(s), "%")
	if !isPercent {
		if n, err := parseNumber(number); err == nil && n <= 1 {
			return 0, needsUnit(number, fmt.Sprintf("%.6g%% if it is a fraction, or N%%", 100*n))
		}
		return 0, needsUnit(number, "N%")
	}
	percent, err := parseNumber(number)
	if percent > 100 {
		return 0, fmt.Errorf("%s is more than 100%%", s)
	}
	return percent, err
}

func parseRate(s string) (Rate, error) {
	number, unit, hasUnit := strings.Cut(compact(s), "/")
	if !hasUnit {
		return Rate{Per: time.Second}, needsUnit(number, "N/s or N/m")
	}
	per, known := map[string]time.Duration{"s": time.Second, "m": time.Minute, "h": time.Hour}[unit]
	if !known {
		return Rate{}, errUnreadable
	}
	n, err := parseNumber(number)
	return Rate{Count: n, Per: per}, err
}

func formatRate(r Rate) string {
	return formatNumber(r.Count) + "/" + map[time.Duration]string{time.Second: "s", time.Minute: "m", time.Hour: "h"}[r.Per]
}
