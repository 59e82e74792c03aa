package printer

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/pooltop/pooltop/internal/study"
)

// formatFigure writes a value of the report's figure at path, with its unit, to about three digits.
func formatFigure(path string, value float64) string {
	switch {
	case value == 0:
		return "0"
	case strings.HasSuffix(path, "_share"):
		return threeDigits(100*value) + "%"
	case strings.HasSuffix(path, "_ms") && math.Abs(value) >= 1000:
		return threeDigits(value/1000) + "s"
	case strings.HasSuffix(path, "_ms"):
		return threeDigits(value) + "ms"
	default:
		return threeDigits(value)
	}
}

// threeDigits rounds a value to three significant digits, but keeps every digit before the point.
func threeDigits(value float64) string {
	const maxDecimals = 4
	magnitude := math.Floor(math.Log10(math.Abs(value)))
	decimals := max(0, min(2-magnitude, maxDecimals))
	scale := math.Pow(10, decimals)
	return strconv.FormatFloat(math.Round(value*scale)/scale, 'f', -1, 64)
}

// estimateCells returns the mean and the margin, as two cells.
func estimateCells(path string, e study.Estimate) []string {
	if !e.Known {
		return []string{"-", ""}
	}
	margin, _ := strconv.ParseFloat(fmt.Sprintf("%.2g", e.Value.Margin()), 64)
	return []string{formatFigure(path, e.Value.Mean), "±" + formatFigure(path, margin)}
}

func stoppedEarly(complete bool) string {
	if complete {
		return ""
	}
	return "Stopped early: this is what was done."
}
