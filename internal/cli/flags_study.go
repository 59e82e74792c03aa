package cli

import (
	"fmt"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/study"
	"github.com/pooltop/pooltop/scenarios"
)

// studyFlags are those that compare, sweep and tune share.
type studyFlags struct {
	seeds int
	json  bool
	// common is from --seed and --duration, and applies to every scenario of the study.
	common []watch.Change
	// set is from --set. Each command says which scenario it applies to.
	set  []watch.Change
	axes []study.Axis
}

func (f *studyFlags) declare(cmd *cobra.Command, seeds int, setHelp string) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Var(assignments(&f.set), "set", setHelp)
	completeFlag(cmd, "set", completePath)
	flags.IntVar(&f.seeds, "seeds", seeds, "run each variant with `N` seeds")
	flags.Func("seed", "count the seeds from `N`", shorthandFor("seed", &f.common))
	flags.Func("duration", "stop each run's arrivals after `TIME`", shorthandFor("duration", &f.common))
	flags.BoolVar(&f.json, "json", false, "print the result as JSON")
}

func (f *studyFlags) declareVary(cmd *cobra.Command) {
	const help = "the values of a setting, as `PATH=1..40`, PATH=1s..5s:500ms or PATH=1s,2s,5s"
	cmd.Flags().Var(repeated[study.Axis]{&f.axes, study.ParseAxis}, "vary", help)
	completeFlag(cmd, "vary", completePath)
}

// load reads a scenario, and prints the warnings of its first variant.
func (f *studyFlags) load(cmd *cobra.Command, nameOrPath string, set ...watch.Change) (*scenarios.Scenario, error) {
	scenario, err := scenarios.Load(nameOrPath, append(set, f.common...)...)
	if err != nil && strings.HasPrefix(filepath.Base(nameOrPath), "application") {
		const hint = "If this is an application's configuration, pooltop import makes a scenario of it"
		return nil, fmt.Errorf("%w\n%s", err, hint)
	}
	if err != nil {
		return nil, err
	}
	if variant, err := scenario.With(f.firstVariant()...); err == nil {
		printLines(cmd.ErrOrStderr(), strings.Join(variant.Warnings().Lines(), "\n"))
	}
	return scenario, nil
}

func (f *studyFlags) firstVariant() (first []watch.Change) {
	for _, axis := range f.axes {
		first = append(first, watch.Change{Path: axis.Path, Value: axis.Values[0]})
	}
	return first
}

// runStudy runs a study with its progress on stderr, and prints its result.
func runStudy[R any](
	cmd *cobra.Command, f *studyFlags, run func(*study.Study) (R, error), text func(R) string,
) (R, error) {
	// Runs keep little and make much garbage, and every collection holds up all the cores.
	previous := debug.SetGCPercent(400)
	defer debug.SetGCPercent(previous)
	bar := &progress{out: cmd.ErrOrStderr(), live: canDrawOn(cmd.ErrOrStderr())}
	result, err := run(&study.Study{Seeds: f.seeds, Sized: bar.begin, Ran: bar.advance})
	bar.end()
	if err != nil {
		return result, err
	}
	return result, printResult(cmd.OutOrStdout(), result, f.json, text)
}
