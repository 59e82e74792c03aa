package cli

import (
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/scenarios"
)

func newList() *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List the built-in scenarios",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			all, err := builtIns()
			if err != nil {
				return err
			}
			columns := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			for _, s := range all {
				fmt.Fprintf(columns, "%s\t%s\n", s.Name(), s.About())
			}
			return columns.Flush()
		},
	}
}

// builtIns parses every built-in scenario. It does not use Load, which would prefer a file of the same name.
func builtIns() (all []*scenarios.Scenario, _ error) {
	for _, name := range scenarios.Names() {
		source, err := scenarios.Builtin(name)
		if err != nil {
			return nil, err
		}
		s, err := scenarios.Parse(name, source)
		if err != nil {
			return nil, err
		}
		all = append(all, s)
	}
	return all, nil
}
