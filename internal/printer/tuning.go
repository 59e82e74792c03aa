package printer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/study"
)

// Tuning returns the answer or the nearest miss, and how it did against each goal.
func Tuning(t *study.Tuning) string {
	var goals [][]string
	for _, r := range t.Goals {
		verdict, missed := "ok", ""
		if !r.Met {
			verdict, missed = "MISS", fmt.Sprintf("missed in %d of %d runs", r.Missed, t.Seeds)
		}
		goals = append(goals, slices.Concat([]string{verdict, r.Goal}, estimate(r.Path, r.Figure), []string{missed}))
	}
	set := lines(t.Changes, func(c watch.Change) string { return "  " + c.Path + "=" + c.Value })
	tried := fmt.Sprintf("Tried %d of %d variants, in order.", t.Tried, t.Variants)
	if t.Skipped > 0 {
		tried += fmt.Sprintf(" %d could not run.", t.Skipped)
	}
	switch {
	case t.Best != nil:
		confirmed := fmt.Sprintf(" This one met every goal on %d seeds, and again on the %[1]d fresh ones above: their mean, ± its 95%% interval.", t.Seeds)
		return paragraphs([]string{"The smallest settings that meet the goals:\n" + set, Columns(goals, "llrl"), wrapped("", tried+confirmed), properties(t.Properties)})
	case t.Nearest != nil:
		return paragraphs([]string{"No variant meets every goal. The nearest miss:\n" + set, Columns(goals, "llrl"), obstacles(t), tried, stoppedEarly(t.Complete)})
	default:
		return paragraphs([]string{tried, stoppedEarly(t.Complete)})
	}
}

func properties(all []string) string {
	if len(all) == 0 {
		return ""
	}
	return "# In the application's own keys:\n" + lines(all, func(line string) string { return line })
}

func obstacles(t *study.Tuning) string {
	told := []string{"In the way:"}
	for _, path := range t.AtEnd {
		told = append(told, wrapped("  ", path+" is at the end of its range."))
	}
	for _, f := range t.Findings {
		text := f.Why + " " + f.Cause
		if _, varied := t.Nearest[f.Setting]; f.Setting != "" && !varied {
			text += " Vary " + f.Setting + " too."
		}
		told = append(told, wrapped("  ", text))
	}
	if len(told) == 1 {
		told = append(told, wrapped("  ", "No pool is short. Look at the latency, errors and timeouts that were not varied."))
	}
	return strings.Join(told, "\n")
}
