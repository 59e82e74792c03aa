package cli

import (
	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/provenance"
	"github.com/pooltop/pooltop/internal/javaconf/frameworks"
	"github.com/pooltop/pooltop/internal/printer"
	"github.com/pooltop/pooltop/internal/study"
)

type tuneFlags struct {
	studyFlags
	goals []study.Goal
}

func newTune() *cobra.Command {
	var f tuneFlags
	cmd := &cobra.Command{
		Use:   "tune NAME|FILE --vary PATH=VALUES --goal 'REPORT_PATH<=VALUE'",
		Short: "Find the smallest settings that meet some goals",
		Long: "Try the values in order, the first setting mattering most, until a variant keeps up with\n" +
			"its work and meets every goal, on fresh seeds too. For an imported scenario it also prints\n" +
			"the application's own lines. If no variant does, it shows the nearest miss, and exits 1.",
		Example: "  pooltop tune orphan-pileup --vary pools.queryData.core=1..40 \\\n" +
			"    --goal 'pools.queryData.rejected_share<=0.1%'",
		Args:              scenarioArg,
		ValidArgsFunction: completeScenario,
		RunE:              func(cmd *cobra.Command, args []string) error { return f.tune(cmd, args[0]) },
	}
	f.declareVary(cmd)
	cmd.Flags().Var(repeated[study.Goal]{&f.goals, study.ParseGoal}, "goal",
		"a bound on a figure, as `'REPORT_PATH<=VALUE'`, or with <, >=, > or =; may be repeated")
	f.declare(cmd, 5, "change a setting of every variant, as `PATH=VALUE`; may be repeated")
	return cmd
}

func (f *tuneFlags) tune(cmd *cobra.Command, nameOrPath string) error {
	scenario, err := f.load(cmd, nameOrPath, f.set...)
	if err != nil {
		return err
	}
	origin := frameworks.Origin{
		Source:   func(path watch.Path) string { return provenance.Imported(scenario, path) },
		Settings: scenario.Settings(),
	}
	if err := origin.Allows(f.firstVariant()); err != nil {
		return err
	}
	tuning, err := runStudy(cmd, &f.studyFlags, func(s *study.Study) (*study.Tuning, error) {
		t, err := s.Tune(cmd.Context(), scenario, f.axes, f.goals, origin.Complete)
		if err == nil && t.Best != nil {
			t.Properties = origin.Lines(append(f.set, t.Changes...))
		}
		return t, err
	}, printer.Tuning)
	if err == nil && tuning.Best == nil {
		return errAlreadyReported
	}
	return err
}
