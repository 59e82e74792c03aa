package cli

import (
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/internal/javaconf/frameworks"
)

// configArgs is the Args of a command that reads an application's configuration.
func configArgs(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return usageError(cmd, errors.New("name some configuration files, or a project's folder"))
	}
	return nil
}

// declareApplication declares the flags for what an application's files cannot tell.
func declareApplication(cmd *cobra.Command, options *frameworks.Options) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&options.App, "app", "", "take only the application that has this folder or `NAME`")
	flags.StringSliceVar(&options.Profiles, "profile", nil,
		"make the profile `NAME` active, in place of those that the files choose")
	const stackHelp = "`netflix|boot2|boot3|xml`: the frameworks' generation, in place of the build's"
	flags.Func("stack", stackHelp, func(name string) (err error) {
		options.Generation, err = frameworks.ParseGeneration(name)
		return err
	})
	completeWords(cmd, "stack", frameworks.GenerationNames)
	flags.Func("cpus", "the `N` processors of its machine, on which some defaults depend", func(text string) error {
		cpus, err := strconv.Atoi(text)
		if err != nil || cpus < 1 {
			return errors.New("expected a whole number above 0")
		}
		options.CPUs = cpus
		return nil
	})
}
