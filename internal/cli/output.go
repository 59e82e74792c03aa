package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/internal/base/spelling"
	"github.com/pooltop/pooltop/internal/tui"
)

// outputFlags are those of every command that shows a source.
type outputFlags struct {
	headless, json, timeline bool
	look                     tui.Options
}

// declare is for a run, or the recording of one.
func (f *outputFlags) declare(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.headless, "headless", false, "print the log and the summary, even on a terminal")
	flags.BoolVar(&f.json, "json", false, "print only the report, as JSON")
	flags.BoolVar(&f.timeline, "timeline", false, "print only the finished timeline, as plain text")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if f.json && f.timeline {
			return usageError(cmd, errors.New("give --json or --timeline, not both"))
		}
		return nil
	}
	f.declareLook(cmd)
}

// declareForView is for another process.
func (f *outputFlags) declareForView(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.headless, "headless", false, "print text, even on a terminal")
	cmd.Flags().BoolVar(&f.json, "json", false, "print one snapshot as JSON, and exit")
	f.declareLook(cmd)
}

func (f *outputFlags) declareLook(cmd *cobra.Command) {
	flags := cmd.Flags()
	either(cmd, "theme", "dark", "light", &f.look.Light, "the terminal's background")
	flags.BoolVar(&f.look.ASCII, "ascii", false, "draw with ASCII characters only")
	flags.BoolVar(&f.look.NoMouse, "no-mouse", false, "leave the mouse to the terminal")
}

// either declares a flag that takes one of two words, the first by default.
func either(cmd *cobra.Command, name, first, second string, isSecond *bool, help string) {
	words := []string{first, second}
	cmd.Flags().Func(name, fmt.Sprintf("`%s|%s`: %s", first, second, help), func(word string) error {
		if !slices.Contains(words, strings.ToLower(word)) {
			return fmt.Errorf("there is no such %s; %s", name, spelling.Hint(word, words))
		}
		*isSecond = strings.EqualFold(word, second)
		return nil
	})
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

// interactive reports whether to show the interface, rather than print.
func (f *outputFlags) interactive(cmd *cobra.Command) bool {
	return canDrawOn(cmd.OutOrStdout()) && !f.headless && !f.json && !f.timeline
}

// canDrawOn reports whether w is a terminal that can move its cursor.
func canDrawOn(w io.Writer) bool {
	file, isFile := w.(*os.File)
	return isFile && term.IsTerminal(file.Fd()) && os.Getenv("TERM") != "dumb"
}

func printResult[R any](out io.Writer, result R, asJSON bool, text func(R) string) error {
	if asJSON {
		return printJSON(out, result)
	}
	_, err := fmt.Fprintln(out, strings.TrimSuffix(text(result), "\n"))
	return err
}
