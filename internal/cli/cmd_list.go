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
			for _, builtIn := range all {
				fmt.Fprintf(columns, "%s\t%s\n", builtIn.Name, builtIn.About)
			}
			return columns.Flush()
		},
	}
}

// builtInNames lists the built-in lineup and the built-in scenarios, in teaching order.
func builtInNames() []string { return append([]string{scenarios.ThreeTimeouts}, scenarios.Names()...) }

// builtIns parses every built-in. It does not use LoadLineup, which would prefer a file of the same name.
func builtIns() (all []*scenarios.Lineup, _ error) {
	for _, name := range builtInNames() {
		source, err := scenarios.Builtin(name)
		if err != nil {
			return nil, err
		}
		lineup, err := scenarios.ParseLineup(name, source)
		if err != nil {
			return nil, err
		}
		all = append(all, lineup)
	}
	return all, nil
}
