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
	set := lines(t.Changes, func(c watch.Change) string { return "  " + c.String() })
	tried := fmt.Sprintf("Tried %d of %d variants, in order.", t.Tried, t.Variants)
	if t.Skipped > 0 {
		tried += fmt.Sprintf(" %d could not run.", t.Skipped)
	}
	switch {
	case t.Best != nil:
		measured := fmt.Sprintf(" This one finishes its work, no queue grows, and fresh seeds confirmed it."+
			" Each figure is the mean of %d more, ± its 95%% interval.", t.Runs)
		return paragraphs([]string{
			"The smallest settings that meet the goals:\n" + set,
			results(t), remaining(t.Findings), wrapped("", tried+measured), properties(t.Properties),
		})
	case t.Nearest != nil:
		verdict := "No variant meets every goal."
		if len(t.Behind) > 0 {
			verdict = "No variant meets every goal and keeps up with its work."
		}
		return paragraphs([]string{
			verdict + " The nearest miss:\n" + set, results(t), obstacles(t), tried, stoppedEarly(t.Complete),
		})
	default:
		return paragraphs([]string{tried, stoppedEarly(t.Complete)})
	}
}

// results has a row for each goal.
func results(t *study.Tuning) string {
	var rows [][]string
	for _, r := range t.Goals {
		verdict, remark := "ok", ""
		if !r.Met {
			verdict, remark = "MISS", "too close to tell"
		}
		if r.Missed > 0 {
			remark = fmt.Sprintf("missed in %d of %d runs", r.Missed, t.Runs)
		}
		rows = append(rows, slices.Concat([]string{verdict, r.Goal}, estimate(r.Path, r.Figure), []string{remark}))
	}
	return Columns(rows, "llrl")
}

// remaining says what is still wrong with the answer.
func remaining(findings []watch.Finding) string {
	if len(findings) == 0 {
		return ""
	}
	told := []string{"Still there in most of its runs:"}
	for _, f := range findings {
		told = append(told, wrapped("  ", finding(f)))
	}
	return strings.Join(told, "\n")
}

func properties(all []string) string {
	if len(all) == 0 {
		return ""
	}
	return "# In the application's own keys:\n" + lines(all, func(line string) string { return line })
}

func obstacles(t *study.Tuning) string {
	told := []string{"In the way:"}
	for _, why := range t.Behind {
		told = append(told, wrapped("  ", "It falls behind: "+why+"."))
	}
	for _, path := range t.AtEnd {
		told = append(told, wrapped("  ", string(path)+" is at the end of its range."))
	}
	for _, f := range t.Findings {
		text := f.Why + " " + f.Cause
		if _, varied := t.Nearest[f.Setting]; f.Setting != "" && !varied {
			text += " Vary " + string(f.Setting) + " too."
		}
		told = append(told, wrapped("  ", text))
	}
	if len(told) == 1 {
		told = append(told, wrapped("  ", "No pool is short. Look at the latency, errors and timeouts that were not varied."))
	}
	return strings.Join(told, "\n")
}
