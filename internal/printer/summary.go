package printer

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios"
)

// Summary writes a report as tables, its findings, and each expectation's verdict.
func Summary(out io.Writer, r *scenarios.Report) error {
	parts := []string{
		Title(r),
		strings.Join(Tables(r), "\n"),
		coresUsed(r.CPU),
		joinLines(r.Findings, finding),
		joinLines(triedFixes(r.Findings), watch.Printable),
		joinLines(r.Expectations, verdict),
	}
	_, err := fmt.Fprintf(out, "\n%s\n", paragraphs(parts))
	return err
}

// coresUsed is empty for a scenario that has no limit on its cores.
func coresUsed(cpu scenarios.CPUReport) string {
	if !cpu.BusyShare.Known {
		return ""
	}
	return fmt.Sprintf("The cores were %.0f%% busy.", 100*cpu.BusyShare.Value)
}

func finding(f watch.Finding) string {
	return fmt.Sprintf("finding %s: %s %s %s", f.ID, f.Why, f.Cause, f.Fix)
}

// triedFixes has a line for each fix of a report's findings, with the worst finding's fixes first.
func triedFixes(found []watch.Finding) []string {
	var lines []string
	for _, f := range found {
		for _, fix := range f.Fixes {
			line := "try"
			for _, change := range fix.Changes {
				line += " --set " + change.String()
			}
			line += ": " + fix.Effect
			if !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// Title says in one line what was run, and how it ended.
func Title(r *scenarios.Report) string {
	return watch.Printable(fmt.Sprintf("%s, on the %s clock with seed %d. %s", r.Scenario, r.Clock, r.Seed, Ending(r)))
}

// Ending says in one sentence how the run ended.
func Ending(r *scenarios.Report) string {
	at := brief(r.Elapsed)
	switch r.EndedBy {
	case watch.EndedByDrain:
		return "Ended at " + at + " with work unfinished: the time to drain ran out."
	case watch.EndedStuck:
		return "Ended at " + at + ": nothing could move any more."
	case watch.EndedByLimit:
		return "Stopped by a limit at " + at + "."
	case watch.EndedBySignal:
		return "Stopped early, at " + at + "."
	default:
		return "Finished in " + at + "."
	}
}

func verdict(v scenarios.Verdict) string {
	if v.Held {
		return "ok    " + Expectation(v)
	}
	return "FAIL  " + Expectation(v)
}

// Expectation puts what the report has beside what was expected.
func Expectation(v scenarios.Verdict) string {
	got, _ := json.Marshal(v.Got) // it came from JSON
	text := fmt.Sprintf("%s is %s, expected %s", v.Path, got, v.Want)
	if v.Implied {
		text += ": a run with expectations must finish its work"
	}
	return watch.Printable(text)
}

func brief(ms scenarios.Millis) string {
	return watch.Brief(time.Duration(ms * float64(time.Millisecond)))
}
