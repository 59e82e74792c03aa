package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach"
	"github.com/pooltop/pooltop/internal/attach/agent"
	"github.com/pooltop/pooltop/internal/attach/service"
	"github.com/pooltop/pooltop/internal/playback"
)

func newSet() *cobra.Command {
	var headers credentials
	cmd := &cobra.Command{
		Use:   "set PID|URL PATH=VALUE...",
		Short: "Change the pools of a running JVM or Go service",
		Long: "Make all the changes, or none. A JVM's pools have core, max and keep_alive. To change them, pooltop\n" +
			"loads its agent into the JVM, and JDK 21 and later log a warning about that.\n\n" +
			"A URL is that of a service that has mounted engine/serve, or of pooltop run --listen.\n" +
			"It needs that service's token in " + tokenVariable + ".\n\n" + credentialsHelp,
		Example: "  pooltop set 4242 pools.orders.core=8 pools.orders.max=8\n" +
			"  pooltop set http://127.0.0.1:7070 pools.queryData.core=20",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) < 2 {
				return usageError(cmd, errors.New("give a pid or a URL, and at least one change"))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return set(cmd, headers, args[0], args[1:]) },
	}
	headers.declare(cmd)
	return cmd
}

func set(cmd *cobra.Command, headers credentials, address string, assignments []string) error {
	var changes []watch.Change
	for _, assignment := range assignments {
		change, err := parseAssignment(assignment)
		if err != nil {
			return usageError(cmd, err)
		}
		changes = append(changes, change)
	}
	if isPID(address) {
		return setInJVM(cmd, address, changes)
	}
	client, err := headers.client(address)
	if err != nil {
		return usageError(cmd, err)
	}
	defer client.CloseIdleConnections()
	target := service.New(client, client.URL, token())
	if err := target.Set(changes...); err != nil {
		return fmt.Errorf("%s: %w", client.Name(), err)
	}
	printSettings(cmd.OutOrStdout(), target.Settings(), changes)
	return nil
}

func setInJVM(cmd *cobra.Command, pid string, changes []watch.Change) error {
	jvm, err := openJVM(cmd.Context(), pid, attach.Options{})
	if err != nil {
		return err
	}
	defer jvm.Close()
	loaded, err := agent.Load(cmd.Context(), jvm)
	if err != nil {
		return fmt.Errorf("cannot load the agent into %s: %w", pid, err)
	}
	defer loaded.Close()
	ledger := playback.NewLedger(loaded)
	if err := ledger.Set(changes...); err != nil {
		return fmt.Errorf("%s: %w", pid, err)
	}
	// The undo has each pool's name as it is listed, whereas a change may name the pool by its identity too.
	_, undo := ledger.Left()
	printSettings(cmd.OutOrStdout(), ledger.Settings(), slices.Concat(changes, undo))
	if len(undo) > 0 {
		printUndo(cmd.ErrOrStderr(), pid, undo)
	}
	return nil
}

// printSettings prints the settings that some changes name.
func printSettings(out io.Writer, settings []watch.Setting, changes []watch.Change) {
	for _, s := range settings {
		if slices.ContainsFunc(changes, func(c watch.Change) bool { return c.Path.EqualFold(s.Path) }) {
			printLines(out, string(s.Path)+"="+s.Value)
		}
	}
}
