package playback

import (
	"context"
	"fmt"
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/fixes"
	"github.com/pooltop/pooltop/internal/printer"
	"github.com/pooltop/pooltop/scenarios"
)

// FinalReport stops a run, and returns its whole report, with its verdicts and with findings whose fixes have been
// tried. If ctx is done, the fixes that are still untried are left out.
// It leaves out the calls unless withCalls is true, though the run may have kept them for an expectation.
func FinalReport(ctx context.Context, run *scenarios.Run, withCalls bool) *scenarios.Report {
	report := fixes.Report(ctx, run)
	if !withCalls {
		report.Calls = nil
	}
	return report
}

// untriedReport stops a run, and returns its report with no fixes.
func untriedReport(run *scenarios.Run, withCalls bool) *scenarios.Report {
	noTrials, cancel := context.WithCancel(context.Background())
	cancel()
	return FinalReport(noTrials, run, withCalls)
}

// An Outcome is how a run ended.
type Outcome struct {
	Report *scenarios.Report
	// Limit is the limit that stopped the run, or nil.
	Limit error
}

// endingOf puts a report into the words of the screen. limit is what stopped the run, or nil. changed is true if the
// user changed the run, which is then not the run that the expectations describe.
func endingOf(report *scenarios.Report, limit error, changed bool) *watch.Ending {
	ending := &watch.Ending{
		By:      report.EndedBy,
		Verdict: printer.Ending(report),
		Lesson:  printer.Lesson(report),
		Summary: printer.Tables(report),
	}
	for _, v := range report.Expectations {
		ending.Checks = append(ending.Checks, watch.Check{Text: printer.Expectation(v), Held: v.Held})
	}
	failed := slices.IndexFunc(ending.Checks, func(c watch.Check) bool { return !c.Held })
	switch {
	case limit != nil:
		ending.Verdict += fmt.Sprintf(" The %v.", limit)
	case failed >= 0 && changed:
		ending.Verdict += " With your changes it went otherwise than the scenario expects."
	case failed >= 0:
		ending.Verdict += " Not as expected: " + ending.Checks[failed].Text + "."
	case len(ending.Checks) > 0:
		ending.Verdict += " Every expectation held."
	}
	return ending
}
