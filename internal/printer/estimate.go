package printer

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/pooltop/pooltop/internal/study"
)

// figure writes a value of the report's figure at path, with its unit, to about three digits.
func figure(path string, value float64) string {
	switch {
	case value == 0:
		return "0"
	case strings.HasSuffix(path, "_share"):
		return digits(100*value) + "%"
	case strings.HasSuffix(path, "_ms") && math.Abs(value) >= 1000:
		return digits(value/1000) + "s"
	case strings.HasSuffix(path, "_ms"):
		return digits(value) + "ms"
	default:
		return digits(value)
	}
}

func digits(value float64) string {
	const mostDecimals = 4
	scale := math.Pow(10, max(0, min(2-math.Floor(math.Log10(math.Abs(value))), mostDecimals)))
	return strconv.FormatFloat(math.Round(value*scale)/scale, 'f', -1, 64)
}

// estimate returns the mean and the margin, as two cells.
func estimate(path string, e study.Estimate) []string {
	if !e.Known {
		return []string{"-", ""}
	}
	margin, _ := strconv.ParseFloat(fmt.Sprintf("%.2g", e.Value.Margin()), 64)
	return []string{figure(path, e.Value.Mean), "±" + figure(path, margin)}
}

func stoppedEarly(complete bool) string {
	if complete {
		return ""
	}
	return "Stopped early: this is what was done."
}
