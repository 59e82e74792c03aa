// Package cli is pooltop's commands. Each wires a source to a view or a printer.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/escape"
	"github.com/pooltop/pooltop/internal/base/spelling"
	"github.com/pooltop/pooltop/scenarios"
)

// The exit codes are a promise to scripts.
const (
	exitWell     = 0
	exitUnmet    = 1
	exitBadInput = 2
)

const firstScenario = "orphan-pileup"

var (
	errUnmet = errors.New("an expectation failed")
	// errToldUnmet is a missed goal or a doctor's warning, of which the output has told.
	errToldUnmet = errors.New("see the output")
)

// Main runs the command that args name, and returns its exit code.
func Main(args []string, stdout, stderr io.Writer) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	root := NewRoot()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	switch {
	case err == nil:
		return exitWell
	case errors.Is(err, errToldUnmet):
		return exitUnmet
	}
	printLines(stderr, withoutPasswords(err.Error()))
	if errors.Is(err, errUnmet) {
		return exitUnmet
	}
	return exitBadInput
}

// printLines lets nothing in a message but its line breaks steer the terminal.
func printLines(out io.Writer, message string) {
	for line := range strings.Lines(strings.TrimSpace(message)) {
		fmt.Fprintln(out, watch.Printable(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "  ")))
	}
}

// NewRoot returns the tree of commands.
func NewRoot() *cobra.Command {
	var f runFlags
	root := &cobra.Command{
		Use:   "pooltop",
		Short: "top for thread pools",
		Long: "pooltop runs outage scenarios on a real pool engine, and shows the workers that are\n" +
			"still busy for callers who have left. With no command it runs " + firstScenario + ".",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		Args:          unknownCommand,
		RunE:          func(cmd *cobra.Command, _ []string) error { return f.run(cmd, firstScenario) },
	}
	f.declare(root)
	root.SetVersionTemplate("pooltop {{.Version}}\n")
	root.SetFlagErrorFunc(usageError)
	root.AddCommand(newRun(), newReplay(), newDoctor(), newImport(), newCompare(), newSweep(), newTune(), newAttach(), newDump(), newSet(),
		newList(), newShow(), newSchema(), newHost(), newVersion())
	return root
}

func unknownCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	word := args[0]
	if _, err := os.Stat(word); err == nil || slices.Contains(scenarios.Names(), word) {
		return fmt.Errorf("unknown command %q; did you mean pooltop run %s?", word, word)
	}
	var names []string
	for _, cmd := range root.Commands() {
		names = append(names, cmd.Name())
	}
	return fmt.Errorf("unknown command %q; %s", word, spelling.Hint(word, names))
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nusage: %s", err, cmd.UseLine())
}

// oneScenario is the Args of a command that takes a scenario.
func oneScenario(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return usageError(cmd, errors.New("name one scenario; pooltop list shows those built in"))
	}
	return nil
}

func printJSON(out io.Writer, value any) error {
	encoder := escape.NewJSONEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
