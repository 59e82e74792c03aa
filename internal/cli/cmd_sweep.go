package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/internal/printer"
	"github.com/pooltop/pooltop/internal/study"
)

type sweepFlags struct {
	studyFlags
	show []string
	csv  bool
}

func newSweep() *cobra.Command {
	var f sweepFlags
	cmd := &cobra.Command{
		Use:   "sweep NAME|FILE --vary PATH=VALUES",
		Short: "Chart a scenario over the values of one setting or two",
		Long: "Run a scenario at each value of one setting, or each pair of values of two, and mark\n" +
			"where it tips over.",
		Example: "  pooltop sweep orphan-pileup --vary pools.queryData.core=1..16\n" +
			"  pooltop sweep orphan-pileup --vary pools.queryData.core=2..12:2 \\\n" +
			"    --vary backends.data.read_timeout=1s,2s,5s --show pools.queryData.rejected_share",
		Args:              scenarioArg,
		ValidArgsFunction: completeScenario,
		RunE:              func(cmd *cobra.Command, args []string) error { return f.sweep(cmd, args[0]) },
	}
	f.declareVary(cmd)
	cmd.Flags().StringArrayVar(&f.show, "show", nil, "show the figure at this `REPORT_PATH`; may be repeated")
	f.declare(cmd, 5, "change a setting of every variant, as `PATH=VALUE`; may be repeated")
	cmd.Flags().BoolVar(&f.csv, "csv", false, "print the result as CSV")
	return cmd
}

func (f *sweepFlags) sweep(cmd *cobra.Command, nameOrPath string) error {
	if f.json && f.csv {
		return usageError(cmd, errors.New("give --json or --csv, not both"))
	}
	scenario, err := f.load(cmd, nameOrPath, f.set...)
	if err != nil {
		return err
	}
	text := printer.Sweep
	if f.csv {
		text = printer.SweepCSV
	}
	run := func(s *study.Study) (*study.Sweep, error) { return s.Sweep(cmd.Context(), scenario, f.axes, f.show) }
	_, err = runStudy(cmd, &f.studyFlags, run, text)
	return err
}
