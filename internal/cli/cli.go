// Package cli is pooltop's command line. [Main] runs a command, which connects a source to the interface or to a
// printer. Package main calls it, and internal/dev/manual makes man pages from [NewRoot].
//
// Each command is in cmd_NAME.go, with any larger parts in cmd_NAME_PART.go, and is listed in NewRoot.
// The files flags_*.go have the flags that commands share, and print.go has their output. commandline.go writes the
// commands that pooltop prints for a user to copy.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/internal/base/spelling"
)

// Scripts rely on these exit codes.
const (
	exitOK       = 0
	exitFailed   = 1
	exitBadInput = 2
)

const defaultScenario = "orphan-pileup"

var (
	errExpectation = errors.New("an expectation failed")
	// errAlreadyReported gives exitFailed with no message, for a missed goal or a warning that is in the output.
	errAlreadyReported = errors.New("see the output")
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
		return exitOK
	case errors.Is(err, errAlreadyReported):
		return exitFailed
	}
	printLines(stderr, withoutPasswords(err.Error()))
	if errors.Is(err, errExpectation) {
		return exitFailed
	}
	return exitBadInput
}

// NewRoot returns the tree of commands.
func NewRoot() *cobra.Command {
	var f runFlags
	root := &cobra.Command{
		Use:   "pooltop",
		Short: "top for thread pools",
		Long: "pooltop runs outage scenarios on a real pool engine, and shows the workers that are\n" +
			"still busy for callers who have left. With no command it runs " + defaultScenario + ".",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		Args:          unknownCommand,
		RunE:          func(cmd *cobra.Command, _ []string) error { return f.run(cmd, []string{defaultScenario}) },
	}
	f.declare(root)
	root.SetVersionTemplate("pooltop {{.Version}}\n")
	root.SetFlagErrorFunc(usageError)
	root.AddCommand(
		newRun(), newReplay(), newExport(),
		newDoctor(), newImport(),
		newCompare(), newSweep(), newTune(),
		newAttach(), newDump(), newSet(), newAgentJar(),
		newList(), newShow(), newSchema(), newHost(), newVersion(),
	)
	return root
}

// unknownCommand is the root's Args. It refuses any argument, and suggests what the user may have meant.
func unknownCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	word := args[0]
	if _, err := os.Stat(word); err == nil || slices.Contains(builtInNames(), word) {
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

// scenarioArg is the Args of a command that takes a scenario.
func scenarioArg(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return usageError(cmd, errors.New("name one scenario; pooltop list shows those built in"))
	}
	return nil
}

// scenarioArgs is the Args of a command that takes one scenario or more.
func scenarioArgs(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return scenarioArg(cmd, args)
	}
	return nil
}
