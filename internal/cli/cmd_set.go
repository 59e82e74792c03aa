package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/service"
)

func newSet() *cobra.Command {
	var headers credentials
	cmd := &cobra.Command{
		Use:   "set URL PATH=VALUE...",
		Short: "Change the pools of a running Go service",
		Long: "Make all the changes, or none, in a service that has mounted engine/serve, or in\n" +
			"pooltop run --listen. It needs that service's token in " + tokenVariable + ".\n\n" + credentialsHelp,
		Example: "  pooltop set http://127.0.0.1:7070 pools.queryData.core=20",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) < 2 {
				return usageError(cmd, errors.New("give a URL and at least one change"))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return set(cmd, headers, args[0], args[1:]) },
	}
	headers.declare(cmd)
	return cmd
}

func set(cmd *cobra.Command, headers credentials, address string, assignments []string) error {
	client, err := headers.client(address)
	if err != nil {
		return usageError(cmd, err)
	}
	defer client.CloseIdleConnections()
	var changes []watch.Change
	for _, assignment := range assignments {
		change, err := parseAssignment(assignment)
		if err != nil {
			return usageError(cmd, err)
		}
		changes = append(changes, change)
	}
	target := service.New(client, client.URL, token())
	if err := target.Set(changes...); err != nil {
		return fmt.Errorf("%s: %w", client.Name(), err)
	}
	for _, s := range target.Settings() {
		if slices.ContainsFunc(changes, func(c watch.Change) bool { return c.Path.EqualFold(s.Path) }) {
			printLines(cmd.OutOrStdout(), string(s.Path)+"="+s.Value)
		}
	}
	return nil
}
