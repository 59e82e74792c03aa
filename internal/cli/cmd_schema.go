package cli

import (
	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/scenarios"
)

func newSchema() *cobra.Command {
	return &cobra.Command{
		Use:     "schema",
		Short:   "Print the JSON Schema of a scenario file, for editors",
		Example: "  pooltop schema > pooltop.schema.json",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return printJSON(cmd.OutOrStdout(), scenarios.Schema()) },
	}
}
