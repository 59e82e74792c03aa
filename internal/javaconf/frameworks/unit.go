package frameworks

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// A unit is how a key's value is written.
type unit struct {
	// expected completes the sentence "KEY takes ...".
	expected string
	// parse returns the number or the word in a text, and whether the text is valid.
	parse func(string) (javaconf.Value, bool)
	// millis is the milliseconds that a bare 1 stands for. It is 0 if the value is not a time.
	millis float64
	// hasSuffix is true if a time may name its own unit.
	hasSuffix bool
	// javaType is the type of such a key in one of Boot's classes of properties, or "" if those classes have none.
	javaType string
	// isWhole is true if the key is an int or a long in Java.
	isWhole bool
}

// noLimit is Integer.MAX_VALUE, which is how Java says that a size has no limit.
const noLimit = math.MaxInt32

var (
	count    = unit{expected: "a whole number", parse: wholeNumber(1), javaType: "int", isWhole: true}
	millis   = wholeTime("milliseconds", 1)
	seconds  = wholeTime("seconds", 1000)
	minutes  = wholeTime("minutes", 60_000)
	duration = unit{
		expected:  "a time such as 2s, PT2S or 2000",
		parse:     parseDuration,
		millis:    1,
		hasSuffix: true,
		javaType:  "Duration",
	}
	fraction = unit{expected: "a number", parse: parseFraction}
	percent  = unit{expected: "a number", parse: parsePercent}
	flag     = unit{expected: "true or false", parse: parseFlag, javaType: "boolean"}
	text     = unit{parse: parseText, javaType: "String"}
)

// convert parses a property as Spring converts it, which is more lenient with a whole number than parse is.
func (u unit) convert(property spring.Resolved) (v javaconf.Value, valid bool) {
	v, valid = u.parse(property.Text)
	if !valid && u.isWhole {
		return u.parse(property.AsWholeNumber())
	}
	return v, valid
}

func wholeTime(name string, millis float64) unit {
	expected := "a whole number of " + name + ", with no unit"
	return unit{expected: expected, parse: wholeNumber(millis), millis: millis, isWhole: true}
}

// oneOf returns the unit of a Java enum. A constant such as CALLER_RUNS becomes the word caller-runs.
func oneOf(words ...string) unit {
	return unit{expected: strings.Join(words, " or "), parse: func(text string) (javaconf.Value, bool) {
		return javaconf.Value{Word: strings.ToLower(strings.ReplaceAll(text, "_", "-"))}, slices.Contains(words, text)
	}}
}

func wholeNumber(scale float64) func(string) (javaconf.Value, bool) {
	return func(text string) (javaconf.Value, bool) {
		n, err := strconv.ParseInt(text, 10, 64)
		if n == noLimit {
			return javaconf.Value{N: javaconf.Unbounded}, true
		}
		return javaconf.Value{N: float64(n) * scale}, err == nil
	}
}

func parseText(text string) (javaconf.Value, bool) { return javaconf.Value{Word: text}, true }

func parseFraction(text string) (javaconf.Value, bool) {
	n, err := strconv.ParseFloat(text, 64)
	return javaconf.Value{N: n}, err == nil && math.Abs(n) < math.MaxInt32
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
	unitMillis     = map[string]float64{
		"ns": 1e-6,
		"us": 1e-3,
		"ms": 1,
		"":   1,
		"s":  1000,
		"m":  60_000,
		"h":  3_600_000,
		"d":  86_400_000,
	}
)

// parseDuration reads the formats of Boot's DurationStyle. A bare number is milliseconds.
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
	days, _ := strconv.Atoi(parts[1]) // with no days, this is 0
	rest, err := time.ParseDuration(cmp.Or(parts[2], "0"))
	return javaconf.Value{N: float64(days)*unitMillis["d"] + rest.Seconds()*1000}, err == nil
}

// format converts a value from a scenario's notation to this unit.
func (u unit) format(value string) string {
	d, err := time.ParseDuration(value)
	switch {
	case value == "forever":
		return "0"
	case value == unbounded:
		return strconv.Itoa(noLimit)
	case u.millis == 0 || err != nil:
		return strings.TrimSuffix(value, "%")
	case u.hasSuffix:
		return fmt.Sprint(d.Milliseconds(), "ms")
	default:
		return fmt.Sprintf("%.0f", math.Ceil(float64(d)/float64(time.Millisecond)/u.millis))
	}
}
