package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/playback"
	"github.com/pooltop/pooltop/internal/printer"
	"github.com/pooltop/pooltop/internal/tui"
	"github.com/pooltop/pooltop/scenarios"
)

// runLineup runs several scenarios: together on screen, and otherwise one after another.
func (f *runFlags) runLineup(cmd *cobra.Command, lineup *scenarios.Lineup) error {
	var forOne string
	switch {
	case f.record.path != "":
		forOne = "--record"
	case f.listen != "":
		forOne = "--listen"
	case f.watch:
		forOne = "--watch"
	case f.interactive(cmd):
		return f.showLineup(cmd.Context(), lineup)
	default:
		return f.printLineup(cmd, lineup)
	}
	return fmt.Errorf("%s takes one scenario, and these are %d; name one, such as %s",
		forOne, len(lineup.Scenarios), lineup.Scenarios[0].Name())
}

// printLineup runs every scenario, whatever becomes of the others.
func (f *runFlags) printLineup(cmd *cobra.Command, lineup *scenarios.Lineup) error {
	out := cmd.OutOrStdout()
	var transcript tui.LineupTranscript
	var outcomes []playback.Outcome
	for i, scenario := range lineup.Scenarios {
		newOutput := func(source watch.Source, backlog int) runOutput {
			output := runOutput{finish: func(*scenarios.Report) error { return nil }}
			switch {
			case f.timeline:
				output.observers = append(output.observers, transcript.Add(source, scenario.About()))
			case !f.json:
				printHeading(out, scenario.Name(), i == 0)
				output = f.newRunOutput(out, source, backlog)
			}
			return output
		}
		outcome, err := f.print(cmd, newScenarioFile(scenario), nil, newOutput)
		if err != nil {
			return err
		}
		outcomes = append(outcomes, outcome)
	}
	return cmp.Or(f.printAfterLineup(out, outcomes, &transcript), outcomesError(outcomes))
}

// printHeading marks the start of a run's log, as head marks that of a file.
func printHeading(out io.Writer, name string, first bool) {
	if !first {
		fmt.Fprintln(out)
	}
	fmt.Fprintf(out, "==> %s <==\n", watch.Printable(name))
}

// printAfterLineup prints the forms that need every run to have ended.
func (f *runFlags) printAfterLineup(out io.Writer, outcomes []playback.Outcome, t *tui.LineupTranscript) error {
	var reports []*scenarios.Report
	var titles string
	for _, outcome := range outcomes {
		reports = append(reports, outcome.Report)
		titles += printer.Title(outcome.Report) + "\n"
	}
	switch {
	case f.json:
		return printJSON(out, reports)
	case f.timeline:
		_, err := fmt.Fprintf(out, "%s\n%s", titles, t.Text(f.screen.ASCII))
		return err
	default:
		return nil
	}
}

// outcomesError returns the error that decides the exit code of some runs. A limit in any run outranks a failed
// expectation. Where there are several runs, each error names its scenario.
func outcomesError(outcomes []playback.Outcome) error {
	var stopped, failed []error
	for _, outcome := range outcomes {
		err := runError(outcome.Report, outcome.Limit)
		if err != nil && len(outcomes) > 1 {
			err = fmt.Errorf("%s: %w", outcome.Report.Scenario, err)
		}
		if outcome.Limit != nil {
			stopped = append(stopped, err)
		} else {
			failed = append(failed, err)
		}
	}
	return cmp.Or(errors.Join(stopped...), errors.Join(failed...))
}
