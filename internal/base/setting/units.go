package setting

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
)

const (
	numberPattern = `[0-9]*\.?[0-9]+ ?`
	timePattern   = `(` + numberPattern + `(ns|us|µs|ms|s|m|h))+`
)

// A Frequency is Count events in each period of Per, which is a second, a minute or an hour.
type Frequency struct {
	Count float64
	Per   time.Duration
}

// The types that have a unit. Each also takes a bare 0.
var (
	// Time is a FiniteTime, or forever.
	Time = NewType(
		withUnit("time", "a time such as 250ms, 1.5s, 2m or forever", `^(`+timePattern+`|forever|0)$`),
		parseTime, formatTime)

	FiniteTime = NewType(
		withUnit("time", "a time such as 250ms, 1.5s or 2m", `^(`+timePattern+`|0)$`),
		parseFiniteTime, formatTime)

	// Share is a percentage, from 0 to 100.
	Share = NewType(
		withUnit("share", "a share such as 5%", `^`+numberPattern+`%$`),
		parseShare, func(percent float64) string { return formatNumber(percent) + "%" })

	Rate = NewType(
		withUnit("rate", "a rate such as 50/s or 300/m", `^`+numberPattern+`/ ?[smh]$`),
		parseRate, formatRate)
)

// The numbers that may be fractions.
var (
	// Cores is a number of processors. Unbounded is math.MaxFloat64.
	Cores = NewType(
		Syntax{
			Name:     "cores",
			Expected: "a number of cores such as 2, 0.5 or 500m, or unbounded",
			Schema:   AnyOf(Schema{"type": "number", "exclusiveMinimum": 0}, Matching(`^([0-9]+m|unbounded)$`)),
		},
		parseCores, formatCores)
	// Multiplier is a factor of at least 1.
	Multiplier = NewType(
		Syntax{Name: "factor", Expected: "a number such as 2 or 1.5", Schema: Schema{"type": "number", "minimum": 1}},
		parseMultiplier, formatNumber)
)

func withUnit(name, expected, pattern string) Syntax {
	return Syntax{Name: name, Expected: expected, Schema: AnyOf(Matching(pattern), Schema{"const": 0})}
}

// compact lets "3 S" stand for "3s".
func compact(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), "")) }

func formatNumber(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

var errNegative = errors.New("must not be negative")

func parseNumber(text string) (float64, error) {
	n, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil || math.IsNaN(n) || math.IsInf(n, 0):
		return 0, ErrUnreadable
	case n < 0:
		return 0, errNegative
	}
	return n, nil
}

// checkBareNumber returns the error for a value that has no unit, which is nil for 0.
// In the examples, N stands for the number.
func checkBareNumber(text, examples string) error {
	n, err := parseNumber(text)
	if err != nil || n == 0 {
		return err
	}
	return fmt.Errorf("%s needs a unit, such as %s", text, strings.ReplaceAll(examples, "N", text))
}

func parseTime(text string) (time.Duration, error) {
	text = compact(text)
	if text == "forever" {
		return clock.Forever, nil
	}
	d, err := time.ParseDuration(text)
	switch {
	case err != nil:
		return 0, checkBareNumber(text, "Nms or Ns")
	case d < 0:
		return 0, errNegative
	}
	return d, nil
}

func parseFiniteTime(text string) (time.Duration, error) {
	d, err := parseTime(text)
	if d == clock.Forever {
		return 0, ErrUnreadable
	}
	return d, err
}

func formatTime(d time.Duration) string {
	if d == clock.Forever {
		return "forever"
	}
	return d.String()
}

func parseShare(text string) (float64, error) {
	number, hasUnit := strings.CutSuffix(compact(text), "%")
	n, err := parseNumber(number)
	switch {
	case !hasUnit && err == nil && n <= 1:
		return 0, checkBareNumber(number, fmt.Sprintf("%.6g%% if it is a fraction, or N%%", 100*n))
	case !hasUnit:
		return 0, checkBareNumber(number, "N%")
	case n > 100:
		return 0, fmt.Errorf("%s is more than 100%%", text)
	}
	return n, err
}

var (
	periodOfUnit = map[string]time.Duration{"s": time.Second, "m": time.Minute, "h": time.Hour}
	unitOfPeriod = map[time.Duration]string{time.Second: "s", time.Minute: "m", time.Hour: "h"}
)

func parseRate(text string) (Frequency, error) {
	number, unit, hasUnit := strings.Cut(compact(text), "/")
	if !hasUnit {
		return Frequency{Per: time.Second}, checkBareNumber(number, "N/s or N/m")
	}
	period, known := periodOfUnit[unit]
	if !known {
		return Frequency{}, ErrUnreadable
	}
	n, err := parseNumber(number)
	return Frequency{Count: n, Per: period}, err
}

func formatRate(f Frequency) string { return formatNumber(f.Count) + "/" + unitOfPeriod[f.Per] }

// The least limit is Kubernetes's. The greatest keeps sums of core time finite.
const (
	fewestCores = 0.001
	mostCores   = 1_000_000
)

// parseCores also takes millicores, as a pod's limit is written.
func parseCores(text string) (float64, error) {
	text = compact(text)
	if text == "unbounded" {
		return math.MaxFloat64, nil
	}
	number, inMillicores := strings.CutSuffix(text, "m")
	n, err := parseNumber(number)
	if inMillicores {
		n /= 1000
	}
	if err == nil && (n < fewestCores || n > mostCores) {
		err = fmt.Errorf("must be from %v to %d, or unbounded, found %s", fewestCores, mostCores, Quote(text))
	}
	return n, err
}

func formatCores(n float64) string {
	if n == math.MaxFloat64 {
		return "unbounded"
	}
	return formatNumber(n)
}

func parseMultiplier(text string) (float64, error) {
	n, err := parseNumber(text)
	if err == nil && n < 1 {
		err = fmt.Errorf("must be at least 1, found %s", Quote(text))
	}
	return n, err
}
