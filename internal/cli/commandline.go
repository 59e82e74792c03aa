package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/escape"
	"github.com/pooltop/pooltop/internal/base/setting"
	"github.com/pooltop/pooltop/internal/export/film"
)

// shellCommand returns a command of pooltop's as a shell takes it.
func shellCommand(name string, args ...string) string {
	command := "pooltop " + name
	for _, arg := range args {
		command += " " + escape.ShellWord(arg)
	}
	return command
}

// runCommand returns the command that runs scenarios in the same way again, without the secrets of any URL.
func runCommand(namesOrPaths []string, overrides []watch.Change, virtual bool) string {
	command := shellCommand("run", namesOrPaths...)
	if virtual {
		command += " --clock virtual"
	}
	if len(overrides) > 0 {
		command += " " + film.SetFlags(overrides)
	}
	return command
}

// dumpCommand returns the command that opens dumps in the same way again.
func dumpCommand(cmd *cobra.Command, paths []string) string {
	command := shellCommand("dump", paths...)
	if timeout := cmd.Flag("timeout"); timeout.Changed {
		command += " --timeout " + timeout.Value.String()
	}
	return command
}

// attachCommand returns the command that watches a process again, without the secrets of its URL.
func attachCommand(address string) string { return shellCommand("attach", setting.Redact(address)) }

// printUndo prints the command that makes some changes. A pool's name comes from another process, and is quoted.
func printUndo(out io.Writer, address string, undo []watch.Change) {
	command := "pooltop set " + escape.ShellWord(address)
	for _, change := range undo {
		command += " " + escape.ShellWord(string(change.Path)) + "=" + escape.ShellWord(change.Value)
	}
	fmt.Fprintln(out, watch.Printable("To undo: "+command))
}
