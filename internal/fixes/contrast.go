package fixes

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/wording"
)

// A change moves every later event a little, so a small difference says nothing about the change itself.
const (
	leastCountDrop = 0.10
	leastCountRise = 0.03
	leastTimeShift = 0.20
	leastTime      = 50 * time.Millisecond
	// mostGainsShown bounds the improvements in an effect. Every cost is shown.
	mostGainsShown = 2
)

// A contrast is how a run went without a change and with it.
type contrast struct {
	before, after outcome
	from          time.Duration
	cutShort      bool
}

// shift returns the share by which the change lowered a measure, which is negative if the measure rose. It is 0 for a
// difference that is too small to count. What had happened before the change is left out.
func (c contrast) shift(m measure) float64 {
	before := float64(c.before.atEnd[m] - c.before.atChange[m])
	after := float64(c.after.atEnd[m] - c.after.atChange[m])
	if m == failed || m == fallbacks { // a closed loop sends more requests when they end sooner
		after *= float64(c.before.requests) / float64(max(c.after.requests, 1))
	}
	shift := (before - after) / max(before, after, 1)
	switch {
	case measures[m].isTime && (math.Abs(shift) < leastTimeShift || math.Abs(before-after) < float64(leastTime)):
		return 0
	case -leastCountRise < shift && shift < leastCountDrop:
		return 0
	default:
		return shift
	}
}

// direction is the shift of the most important measure that moved.
func (c contrast) direction() float64 {
	for m := range measureCount {
		if shift := c.shift(m); shift != 0 && measures[m].weight > 0 {
			return shift
		}
	}
	return 0
}

func (c contrast) helps() bool { return c.direction() > 0 }

// gain ranks the changes that help. It is coarse, so that a larger change must be clearly better to rank higher.
func (c contrast) gain() int {
	const stepsPerWeight = 4
	var gain float64
	for m := range measureCount {
		gain += measures[m].weight * c.shift(m)
	}
	return int(math.Round(stepsPerWeight * gain))
}

// effect gives the totals of the measures that moved, such as "failed 1,026 → 853, wasted 5m26s → 4m10s".
func (c contrast) effect() string {
	var clauses []string
	gains := 0
	for m := range measureCount {
		shift := c.shift(m)
		if shift > 0 {
			gains++
		}
		if shift < 0 || shift > 0 && gains <= mostGainsShown {
			before, after := m.format(c.before.atEnd[m]), m.format(c.after.atEnd[m])
			clauses = append(clauses, fmt.Sprintf("%s %s → %s", measures[m].name, before, after))
		}
	}
	effect := strings.Join(clauses, ", ")
	if c.cutShort {
		effect += " in the first " + watch.Brief(c.before.until)
	}
	return effect
}

func (m measure) format(figure int64) string {
	if measures[m].isTime {
		return watch.Brief(time.Duration(figure))
	}
	return wording.Count(figure)
}

func (c contrast) cures() bool { return c.cure() != "" }

// cure returns a sentence such as "Fixed: 0 orphans, 0 rejected (were 8 and 8)." if no fault came after the change,
// or none once the trouble under way had cleared. Otherwise it returns "".
func (c contrast) cure() string {
	if !c.helps() {
		return ""
	}
	if faults := c.faultsPrevented(c.before.atChange, c.after.atChange); faults != "" {
		return "Fixed: " + faults + "."
	}
	if c.from == 0 { // no trouble was under way
		return ""
	}
	if faults := c.faultsPrevented(c.before.whenSettled, c.after.whenSettled); faults != "" {
		return fmt.Sprintf("Fixed from %s on: %s.", watch.Brief((c.from + settling).Round(time.Second)), faults)
	}
	return ""
}

// faultsPrevented describes the faults since the two copies had those figures, if only the unchanged copy had any.
func (c contrast) faultsPrevented(beforeBase, afterBase figures) string {
	var now, were []string
	for m := range measureCount {
		if !measures[m].isFault {
			continue
		}
		if c.after.atEnd[m] > afterBase[m] {
			return ""
		}
		if prevented := c.before.atEnd[m] - beforeBase[m]; prevented > 0 {
			now = append(now, "0 "+measures[m].name)
			were = append(were, wording.Count(prevented))
		}
	}
	if len(now) == 0 {
		return ""
	}
	verb := "were"
	if len(were) == 1 && were[0] == "1" {
		verb = "was"
	}
	return fmt.Sprintf("%s (%s %s)", strings.Join(now, ", "), verb, wording.List(were))
}
