package study

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A quantity is a number, time, share or rate. It is kept in millionths of its unit, so that the steps
// of a range add up exactly.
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
		n, _ := strconv.ParseFloat(parts[1], 64) // the pattern matches only numbers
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
