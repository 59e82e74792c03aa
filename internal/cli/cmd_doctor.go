package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/internal/base/spelling"
	"github.com/pooltop/pooltop/internal/doctor"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/printer"
)

func newDoctor() *cobra.Command {
	var d doctor.Doctor
	var json bool
	cmd := &cobra.Command{
		Use:   "doctor FILE|FOLDER...",
		Short: "Say what is in force in an application's files, and what will go wrong",
		Long: "Read application.yml, .properties, env files and Spring XML as Spring does, or find them\n" +
			"in a folder. Print the pools and timeouts in force, and what is wrong with them.\n" +
			"It also checks scenario files.\n\nIt exits 1 if there is a warning or an error.",
		Example: "  pooltop doctor .\n  pooltop doctor application.yml prod.env --profile prod --latency 200ms",
		Args:    configArgs,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if d.Latency < 0 {
				return usageError(cmd, errors.New("a latency cannot be negative"))
			}
			report, err := d.Examine(cmd.Context(), paths)
			if err != nil {
				return err
			}
			if err := printResult(cmd.OutOrStdout(), report, json, printer.Diagnosis); err != nil {
				return err
			}
			if !report.Healthy() {
				return errAlreadyReported
			}
			return nil
		},
	}
	declareApplication(cmd, &d.Options)
	cmd.Flags().DurationVar(&d.Latency, "latency", 0,
		"the `TIME` that a call usually takes, to check the wait in each queue")
	declareIgnore(cmd, &d.Ignore)
	cmd.Flags().BoolVar(&json, "json", false, "print the report as JSON")
	return cmd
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
