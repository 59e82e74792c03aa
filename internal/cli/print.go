package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/x/term"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/escape"
	"github.com/pooltop/pooltop/internal/playback"
	"github.com/pooltop/pooltop/internal/printer"
	"github.com/pooltop/pooltop/internal/tui"
	"github.com/pooltop/pooltop/scenarios"
)

// printLines prints a message with its line breaks, and escapes every other control character.
func printLines(out io.Writer, message string) {
	for line := range strings.Lines(strings.TrimSpace(message)) {
		fmt.Fprintln(out, watch.Printable(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "  ")))
	}
}

func printJSON(out io.Writer, value any) error {
	encoder := escape.NewJSONEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// printResult prints a command's result as JSON, or as the text that text makes of it.
func printResult[R any](out io.Writer, result R, asJSON bool, text func(R) string) error {
	if asJSON {
		return printJSON(out, result)
	}
	_, err := fmt.Fprintln(out, strings.TrimSuffix(text(result), "\n"))
	return err
}

// canDrawOn reports whether w is a terminal that can move its cursor.
func canDrawOn(w io.Writer) bool {
	file, isFile := w.(*os.File)
	return isFile && term.IsTerminal(file.Fd()) && os.Getenv("TERM") != "dumb"
}

// A runOutput prints a run, or a recording of a run, in one of the forms that the flags offer.
type runOutput struct {
	// observers must follow the source while it runs.
	observers []playback.Observer
	// finish prints whatever comes after the run.
	finish func(*scenarios.Report) error
}

func (f *outputFlags) newRunOutput(out io.Writer, source watch.Source, backlog int) runOutput {
	switch {
	case f.json:
		return runOutput{finish: func(report *scenarios.Report) error { return printJSON(out, report) }}
	case f.timeline:
		transcript := tui.NewTranscript(source)
		return runOutput{
			observers: []playback.Observer{transcript},
			finish: func(report *scenarios.Report) error {
				_, err := fmt.Fprintf(out, "%s\n\n%s", printer.Title(report), transcript.Text(f.screen.ASCII))
				return err
			},
		}
	default:
		log := printer.NewLog(out, source, backlog)
		return runOutput{
			observers: []playback.Observer{log},
			finish: func(report *scenarios.Report) error {
				return cmp.Or(log.Flush(), printer.Summary(out, report))
			},
		}
	}
}

// runError returns the error that decides a run's exit code: the limit that stopped the run, if limit is not nil,
// or else the first expectation that failed.
func runError(report *scenarios.Report, limit error) error {
	if limit != nil {
		return fmt.Errorf("the run was stopped: %w", limit)
	}
	for _, v := range report.Expectations {
		if !v.Held {
			return fmt.Errorf("%w: %s", errExpectation, printer.Expectation(v))
		}
	}
	return nil
}

// terminalWidth returns the columns of the terminal that out is, or 0 if out is no terminal.
func terminalWidth(out io.Writer) int {
	file, isFile := out.(*os.File)
	if !isFile {
		return 0
	}
	width, _, _ := term.GetSize(file.Fd()) // which gives 0 with its error
	return width
}
