package study

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// A Goal is a bound on one of the report's figures.
type Goal struct {
	Path, Text string
	comparison string
	bound      float64
}

var goalForm = regexp.MustCompile(`^\s*([^<>=]+?)\s*(<=|>=|==|<|>|=)\s*(\S+)\s*$`)

// ParseGoal reads a path, a comparison and a bound. The bound is a number, or a share such as 5% for a
// path that ends in _share, or a time for a path that ends in _ms.
func ParseGoal(text string) (Goal, error) {
	parts := goalForm.FindStringSubmatch(text)
	if parts == nil {
		return Goal{}, errors.New("expected REPORT_PATH<=VALUE, in quotes, such as 'loads.main.failed_share<=1%'")
	}
	g := Goal{Path: parts[1], Text: strings.Join(parts[1:], ""), comparison: parts[2]}
	if n, err := strconv.ParseFloat(parts[3], 64); err == nil && n >= 0 {
		g.bound = n
		if n > 1 && strings.HasSuffix(g.Path, "_share") {
			return g, fmt.Errorf("a share is at most 1; did you mean %s%%?", parts[3])
		}
		return g, nil
	}
	bound, err := parseQuantity(parts[3])
	g.bound = float64(bound.millionths) / million
	switch {
	case err != nil:
		return g, err
	case bound.unit == "%" && strings.HasSuffix(g.Path, "_share"):
		g.bound /= 100
	case bound.unit != "" && (bound.unit != timeUnit || !strings.HasSuffix(g.Path, "_ms")):
		return g, fmt.Errorf(
			"%s is not measured in the unit of %s; the path of a time ends in _ms, and of a share in _share",
			g.Path, parts[3])
	}
	return g, nil
}

func (g Goal) metBy(value float64) bool {
	equal := value == g.bound && strings.Contains(g.comparison, "=")
	return equal || value < g.bound && g.comparison[0] == '<' || value > g.bound && g.comparison[0] == '>'
}

// missedFrom reports whether a value, and every value above it, misses the goal.
func (g Goal) missedFrom(least float64) bool {
	return g.comparison[0] != '>' && least >= g.bound && !g.metBy(least)
}

// clearedBy reports whether all of an interval meets the goal.
func (g Goal) clearedBy(e Estimate) bool {
	return e.Known && g.metBy(e.Value.Low) && g.metBy(e.Value.High)
}

// shortfall is 0 for a value that meets the goal, and nears 1 as the value gets further off, so that
// the shortfalls of different goals can be added.
func (g Goal) shortfall(value float64) float64 {
	const least = 1e-9 // for a value that is on a strict bound
	off := math.Abs(value - g.bound)
	switch {
	case g.metBy(value):
		return 0
	case math.IsNaN(value):
		return 1
	case g.bound == 0:
		return least + off/(off+1)
	default:
		return least + off/(off+g.bound)
	}
}
