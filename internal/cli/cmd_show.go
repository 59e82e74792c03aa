package cli

import (
	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/scenarios"
)

func newShow() *cobra.Command {
	return &cobra.Command{
		Use:       "show NAME",
		Short:     "Print a built-in scenario's YAML, to copy",
		Example:   "  pooltop show orphan-pileup > mine.yaml",
		Args:      scenarioArg,
		ValidArgs: builtInNames(),
		RunE: func(cmd *cobra.Command, args []string) error {
			source, err := scenarios.Builtin(args[0])
			if err != nil {
				return err
			}
			_, err = cmd.OutOrStdout().Write(source)
			return err
		},
	}
}
