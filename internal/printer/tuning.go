package printer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/wording"
	"github.com/pooltop/pooltop/internal/study"
)

// Tuning returns the answer or the nearest miss, and how it did against each goal.
func Tuning(t *study.Tuning) string {
	set := joinLines(t.Changes, func(c watch.Change) string { return "  " + c.String() })
	tried := fmt.Sprintf("Tried %d of %s, in order.", t.Tried, wording.Counted(t.Variants, "variant", "variants"))
	if t.Skipped > 0 {
		tried += fmt.Sprintf(" %d could not run.", t.Skipped)
	}
	switch {
	case t.Best != nil:
		measured := fmt.Sprintf(" This one finishes its work, no queue grows, and fresh seeds confirmed it."+
			" Each figure is the mean of %d more, ± its 95%% interval.", t.Runs)
		return paragraphs([]string{
			"The smallest settings that meet the goals:\n" + set,
			goalTable(t), remainingFindings(t.Findings), wrap("", tried+measured), properties(t.Properties),
		})
	case t.Nearest != nil:
		verdict := "No variant meets every goal."
		if len(t.Behind) > 0 {
			verdict = "No variant meets every goal and keeps up with its work."
		}
		return paragraphs([]string{
			verdict + " The nearest miss:\n" + set, goalTable(t), obstacles(t), tried, stoppedEarly(t.Complete),
		})
	default:
		return paragraphs([]string{tried, stoppedEarly(t.Complete)})
	}
}

// goalTable has a row for each goal.
func goalTable(t *study.Tuning) string {
	var rows [][]string
	for _, r := range t.Goals {
		verdict := "ok"
		remark := ""
		if !r.Met {
			verdict = "MISS"
			remark = "too close to tell"
		}
		if r.Missed > 0 {
			remark = fmt.Sprintf("missed in %d of %d runs", r.Missed, t.Runs)
		}
		figure := estimateCells(r.Path, r.Figure)
		rows = append(rows, slices.Concat([]string{verdict, r.Goal}, figure, []string{remark}))
	}
	return Columns(rows, "llrl")
}

// remainingFindings says what is still wrong with the best variant.
func remainingFindings(findings []watch.Finding) string {
	if len(findings) == 0 {
		return ""
	}
	out := []string{"Still there in most of its runs:"}
	for _, f := range findings {
		out = append(out, wrap("  ", finding(f)))
	}
	return strings.Join(out, "\n")
}

func properties(all []string) string {
	if len(all) == 0 {
		return ""
	}
	return "# In the application's own keys:\n" + joinLines(all, func(line string) string { return line })
}

// obstacles says what keeps the nearest miss from meeting the goals.
func obstacles(t *study.Tuning) string {
	out := []string{"In the way:"}
	for _, why := range t.Behind {
		out = append(out, wrap("  ", "It falls behind: "+why+"."))
	}
	for _, path := range t.AtEnd {
		out = append(out, wrap("  ", string(path)+" is at the end of its range."))
	}
	for _, f := range t.Findings {
		text := f.Why + " " + f.Cause
		if _, varied := t.Nearest[f.Setting]; f.Setting != "" && !varied {
			text += " Vary " + string(f.Setting) + " too."
		}
		out = append(out, wrap("  ", text))
	}
	if len(out) == 1 {
		const advice = "No pool is short. Look at the latency, errors and timeouts that were not varied."
		out = append(out, wrap("  ", advice))
	}
	return strings.Join(out, "\n")
}
