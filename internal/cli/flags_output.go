package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/internal/base/spelling"
	"github.com/pooltop/pooltop/internal/tui"
)

// outputFlags are those of every command that shows a source.
type outputFlags struct {
	headless, json, timeline bool
	screen                   tui.Options
}

// declare declares the flags for showing a run or a recording.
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
	f.declareScreen(cmd)
}

// declareForView declares the flags for showing another process.
func (f *outputFlags) declareForView(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.headless, "headless", false, "print text, even on a terminal")
	cmd.Flags().BoolVar(&f.json, "json", false, "print one snapshot as JSON, and exit")
	f.declareScreen(cmd)
}

func (f *outputFlags) declareScreen(cmd *cobra.Command) {
	flags := cmd.Flags()
	declareChoice(cmd, "theme", "dark", "light", &f.screen.Light, "the terminal's background")
	flags.BoolVar(&f.screen.ASCII, "ascii", false, "draw with ASCII characters only")
	flags.BoolVar(&f.screen.NoMouse, "no-mouse", false, "leave the mouse to the terminal")
}

// declareChoice declares a flag that takes one of two words, the first by default.
func declareChoice(cmd *cobra.Command, name, first, second string, isSecond *bool, help string) {
	words := []string{first, second}
	cmd.Flags().Func(name, fmt.Sprintf("`%s|%s`: %s", first, second, help), func(word string) error {
		if !slices.Contains(words, strings.ToLower(word)) {
			return fmt.Errorf("there is no such %s; %s", name, spelling.Hint(word, words))
		}
		*isSecond = strings.EqualFold(word, second)
		return nil
	})
	completeWords(cmd, name, words)
}

// interactive reports whether to show the interface, rather than print.
func (f *outputFlags) interactive(cmd *cobra.Command) bool {
	return canDrawOn(cmd.OutOrStdout()) && !f.headless && !f.json && !f.timeline
}
