package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/internal/base/spelling"
	"github.com/pooltop/pooltop/internal/doctor"
	"github.com/pooltop/pooltop/internal/doctor/review"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/printer"
)

// doctorFormats are the values of --format. The first is the default.
var doctorFormats = []string{"text", "json", "sarif", "github"}

type doctorFlags struct {
	doctor.Doctor
	// format is empty unless --format is given.
	format    string
	json, all bool
}

func newDoctor() *cobra.Command {
	var f doctorFlags
	cmd := &cobra.Command{
		Use:   "doctor FILE|FOLDER...",
		Short: "Say what is in force in an application's files, and what will go wrong",
		Long: "Read a Spring project's build, configuration and code, or the files that you name. Print a\n" +
			"verdict, the pools and timeouts on each call path, and what is wrong with them.\n" +
			"The doctor also checks scenario files.\n\nThe exit code is 1 if there is a warning or an error.",
		Example: "  pooltop doctor .\n  pooltop doctor application.yml prod.env --profile prod --latency 200ms\n" +
			"  pooltop doctor . --format sarif > pooltop.sarif",
		Args: configArgs,
		RunE: f.examine,
	}
	declareApplication(cmd, &f.Options)
	flags := cmd.Flags()
	flags.DurationVar(&f.Latency, "latency", 0, "the `TIME` that a call usually takes, to check the wait in each queue")
	declareIgnore(cmd, &f.Ignore)
	flags.BoolVar(&f.all, "all", false, "also print every setting in force, and every assumption")
	formatHelp := fmt.Sprintf("`%s`: sarif is for code scanning, and github annotates a pull request",
		strings.Join(doctorFormats, "|"))
	flags.Func("format", formatHelp, func(word string) error {
		f.format = strings.ToLower(word)
		if !slices.Contains(doctorFormats, f.format) {
			return fmt.Errorf("there is no such format; %s", spelling.Hint(word, doctorFormats))
		}
		return nil
	})
	completeWords(cmd, "format", doctorFormats)
	flags.BoolVar(&f.json, "json", false, "print the report as JSON, as --format json does")
	return cmd
}

func (f *doctorFlags) examine(cmd *cobra.Command, paths []string) error {
	if f.Latency < 0 {
		return usageError(cmd, errors.New("a latency cannot be negative"))
	}
	if f.json && f.format != "" && f.format != "json" {
		return usageError(cmd, fmt.Errorf("give --json or --format %s, not both", f.format))
	}
	report, err := f.Examine(cmd.Context(), paths)
	if err != nil {
		return err
	}
	if err := f.print(cmd.OutOrStdout(), report, paths[0]); err != nil {
		return err
	}
	if !report.Healthy() {
		return errAlreadyReported
	}
	return nil
}

func (f *doctorFlags) print(out io.Writer, report *doctor.Report, examined string) error {
	workspace := os.Getenv("GITHUB_WORKSPACE")
	switch f.format {
	case "sarif":
		return printJSON(out, review.New(report, examined, workspace).SARIF(version()))
	case "github":
		_, err := fmt.Fprintln(out, review.New(report, examined, workspace).WorkflowCommands()+printer.Verdict(report))
		return err
	default:
		diagnosis := printer.Diagnosis{Width: terminalWidth(out), All: f.all}
		return printResult(out, report, f.json || f.format == "json", diagnosis.Text)
	}
}

// declareIgnore declares --ignore, which takes and completes the IDs of the catalogue of findings.
func declareIgnore(cmd *cobra.Command, ignored *[]findings.ID) {
	var ids []string
	var completions []cobra.Completion
	for _, entry := range findings.Catalogue {
		ids = append(ids, string(entry.ID))
		completions = append(completions, cobra.CompletionWithDesc(string(entry.ID), entry.Summary))
	}
	cmd.Flags().Func("ignore", "leave out the findings with this `ID`; may be repeated", func(list string) error {
		for id := range strings.SplitSeq(strings.ToLower(list), ",") {
			if !slices.Contains(ids, id) {
				return fmt.Errorf("there is no such finding; %s", spelling.Hint(id, ids))
			}
			*ignored = append(*ignored, findings.ID(id))
		}
		return nil
	})
	completeWords(cmd, "ignore", completions)
}
