package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios"
)

// completeScenario offers the built-in scenarios for the first argument, and lets the shell offer files if none fits.
func completeScenario(_ *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return completeBuiltIns(typed, func(l *scenarios.Lineup) bool { return len(args) == 0 && len(l.Scenarios) == 1 })
}

// completeScenarios is like completeScenario for any number of arguments, and also offers the built-in lineup.
func completeScenarios(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return completeBuiltIns(typed, func(*scenarios.Lineup) bool { return true })
}

func completeBuiltIns(typed string, suits func(*scenarios.Lineup) bool) ([]cobra.Completion, cobra.ShellCompDirective) {
	var found []cobra.Completion
	all, _ := builtIns() // with an error, there are none to offer
	for _, builtIn := range all {
		if suits(builtIn) && strings.HasPrefix(builtIn.Name, typed) {
			found = append(found, cobra.CompletionWithDesc(builtIn.Name, builtIn.About))
		}
	}
	return found, cobra.ShellCompDirectiveDefault
}

// completePath offers the paths of the scenario that is named so far, and then a setting's choices.
func completePath(_ *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var found []cobra.Completion
	nameOrPath := defaultScenario
	if len(args) > 0 {
		nameOrPath = args[0]
	}
	lineup, err := scenarios.LoadLineup([]string{nameOrPath})
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	for _, s := range lineup.Scenarios[0].Settings() {
		assignment := watch.Printable(string(s.Path)) + "="
		offers := []string{assignment}
		if choices := strings.Split(s.Type, "|"); len(choices) > 1 && strings.HasPrefix(typed, assignment) {
			offers = offers[:0]
			for _, choice := range choices {
				offers = append(offers, assignment+choice)
			}
		}
		for _, offer := range offers {
			if strings.HasPrefix(offer, typed) {
				found = append(found, cobra.CompletionWithDesc(offer, s.Help))
			}
		}
	}
	return found, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}

// completeFlag gives the shell a flag's completions. The flag must have been declared.
func completeFlag(cmd *cobra.Command, flag string, complete cobra.CompletionFunc) {
	_ = cmd.RegisterFlagCompletionFunc(flag, complete) // it fails only for an unknown flag, or a second call
}

// completeWords completes a flag that takes one of a fixed list of words.
func completeWords(cmd *cobra.Command, flag string, words []cobra.Completion) {
	completeFlag(cmd, flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}
