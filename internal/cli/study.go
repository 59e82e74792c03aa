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
	// common applies to every scenario of the study, and set as the command says.
	common, set []watch.Change
	axes        []study.Axis
}

func (f *studyFlags) declare(cmd *cobra.Command, seeds int, setHelp string) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Var(assignments(&f.set), "set", setHelp)
	_ = cmd.RegisterFlagCompletionFunc("set", completePath) // the flag exists
	flags.IntVar(&f.seeds, "seeds", seeds, "run each variant with `N` seeds")
	flags.Func("seed", "count the seeds from `N`", func(n string) error { return assignments(&f.common).Set("seed=" + n) })
	flags.Func("duration", "stop each run's arrivals after `TIME`", func(d string) error { return assignments(&f.common).Set("duration=" + d) })
	flags.BoolVar(&f.json, "json", false, "print the result as JSON")
}

func (f *studyFlags) declareVary(cmd *cobra.Command) {
	cmd.Flags().Var(repeated[study.Axis]{&f.axes, study.ParseAxis}, "vary", "the values of a setting, as `PATH=1..40`, PATH=1s..5s:500ms or PATH=1s,2s,5s")
	_ = cmd.RegisterFlagCompletionFunc("vary", completePath) // the flag exists
}

// repeated is the value of a flag that may be given many times. Its type's name tells completion so.
type repeated[T any] struct {
	all   *[]T
	parse func(string) (T, error)
}

func (repeated[T]) String() string { return "" }
func (repeated[T]) Type() string   { return "stringArray" }

func (r repeated[T]) Set(text string) error {
	value, err := r.parse(text)
	*r.all = append(*r.all, value)
	return err
}

// load reads a scenario, and warns of what has no effect in it once the study's own changes are made.
func (f *studyFlags) load(cmd *cobra.Command, nameOrPath string, set ...watch.Change) (*scenarios.Scenario, error) {
	scenario, err := scenarios.Load(nameOrPath, append(set, f.common...)...)
	if err != nil && strings.HasPrefix(filepath.Base(nameOrPath), "application") {
		return nil, fmt.Errorf("%w\nIf this is an application's configuration, pooltop import makes a scenario of it", err)
	} else if err != nil {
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

// conduct runs a study with its progress on stderr, and prints its result.
func conduct[R any](cmd *cobra.Command, f *studyFlags, run func(*study.Study) (R, error), text func(R) string) (R, error) {
	// Runs keep little and make much garbage, and every collection holds up all the cores.
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	bar := &progress{out: cmd.ErrOrStderr(), live: canDrawOn(cmd.ErrOrStderr())}
	result, err := run(&study.Study{Seeds: f.seeds, Sized: bar.begin, Ran: bar.advance})
	if bar.end(); err == nil {
		err = printResult(cmd.OutOrStdout(), result, f.json, text)
	}
	return result, err
}
