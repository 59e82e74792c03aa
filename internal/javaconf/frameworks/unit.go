package frameworks

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pooltop/pooltop/internal/javaconf"
)

// A unit is how a key's value is written.
type unit struct {
	expected string
	parse    func(string) (javaconf.Value, bool)
	// millis is how long a bare 1 is, for a time.
	millis float64
}

var (
	count    = unit{expected: "a whole number", parse: wholeNumber(1)}
	millis   = unit{"a whole number of milliseconds, with no unit", wholeNumber(1), 1}
	seconds  = unit{"a whole number of seconds, with no unit", wholeNumber(1000), 1000}
	minutes  = unit{"a whole number of minutes, with no unit", wholeNumber(60_000), 60_000}
	duration = unit{"a time such as 2s, PT2S or 2000", parseDuration, 1}
	percent  = unit{expected: "a number", parse: parsePercent}
	flag     = unit{expected: "true or false", parse: parseFlag}
	text     = unit{parse: func(text string) (javaconf.Value, bool) { return javaconf.Value{Word: text}, true }}
)

// oneOf takes its words just as they are given.
func oneOf(words ...string) unit {
	return unit{expected: strings.Join(words, " or "), parse: func(text string) (javaconf.Value, bool) {
		return javaconf.Value{Word: strings.ToLower(strings.ReplaceAll(text, "_", "-"))}, slices.Contains(words, text)
	}}
}

func wholeNumber(scale float64) func(string) (javaconf.Value, bool) {
	return func(text string) (javaconf.Value, bool) {
		n, err := strconv.ParseInt(text, 10, 64)
		if n == math.MaxInt32 { // Java's way to say so
			return javaconf.Value{N: javaconf.Unbounded}, true
		}
		return javaconf.Value{N: float64(n) * scale}, err == nil
	}
}

func parsePercent(text string) (javaconf.Value, bool) {
	n, err := strconv.ParseFloat(text, 64)
	return javaconf.Value{N: n}, err == nil && n >= 0 && n <= 100
}

func parseFlag(text string) (javaconf.Value, bool) {
	if slices.Contains([]string{"true", "on", "yes", "1"}, strings.ToLower(text)) {
		return javaconf.Value{N: 1, Word: "true"}, true
	}
	return javaconf.Value{Word: "false"}, slices.Contains([]string{"false", "off", "no", "0"}, strings.ToLower(text))
}

var (
	simpleDuration = regexp.MustCompile(`^([+-]?\d+)(ns|us|ms|s|m|h|d|)$`)
	isoDuration    = regexp.MustCompile(`^p(?:(\d+)d)?(?:t((?:\d+h)?(?:\d+m)?(?:[\d.]+s)?))?$`)
	unitMillis     = map[string]float64{"ns": 1e-6, "us": 1e-3, "ms": 1, "": 1, "s": 1e3, "m": 6e4, "h": 36e5, "d": 864e5}
)

func parseDuration(text string) (javaconf.Value, bool) {
	text = strings.ToLower(text)
	if parts := simpleDuration.FindStringSubmatch(text); parts != nil {
		n, err := strconv.ParseInt(parts[1], 10, 64)
		return javaconf.Value{N: float64(n) * unitMillis[parts[2]]}, err == nil
	}
	parts := isoDuration.FindStringSubmatch(text)
	if parts == nil || parts[1]+parts[2] == "" {
		return javaconf.Value{}, false
	}
	days, _ := strconv.Atoi(parts[1]) // none is 0
	rest, err := time.ParseDuration(cmp.Or(parts[2], "0"))
	return javaconf.Value{N: float64(days)*unitMillis["d"] + rest.Seconds()*1000}, err == nil
}
