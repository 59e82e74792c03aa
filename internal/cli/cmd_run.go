package cli

import (
	"errors"
	"fmt"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios"
)

type runFlags struct {
	outputFlags
	// named are the scenarios as the user named them.
	named     []string
	options   scenarios.Options
	overrides []watch.Change
	watch     bool
	record    recordFlags
	listen    string
	runServer *runServer
}

func newRun() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run NAME|FILE...",
		Short: "Run a scenario, or several on one time axis",
		Long: "Run a built-in scenario or a scenario file. On a terminal it shows the interface.\n" +
			"Piped, it prints each event, a summary and each expectation's verdict.\n\n" +
			"Several scenarios are stacked on one time axis, on screen and with --timeline. The log\n" +
			"has one run after another, and --json prints an array of their reports.\n\n" +
			"It exits 0 when all is well, 1 when an expectation fails, and 2 on bad input.",
		Example: "  pooltop run three-timeouts\n" +
			"  pooltop run before.yaml after.yaml\n" +
			"  pooltop run orphan-pileup --set backends.data.read_timeout=900ms\n" +
			"  pooltop run mine.yaml --clock virtual --duration 1h --json",
		Args:              scenarioArgs,
		ValidArgsFunction: completeScenarios,
		RunE:              f.run,
	}
	f.declare(cmd)
	return cmd
}

func (f *runFlags) declare(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	declareChoice(cmd, "clock", "real", "virtual", &f.options.Virtual,
		"in real time (the default), or simulated and repeatable")
	flags.Var(assignments(&f.overrides), "set", "change a setting, as `PATH=VALUE`; may be repeated")
	completeFlag(cmd, "set", completePath)
	flags.Func("seed", "seed the randomness with `N`", shorthandFor("seed", &f.overrides))
	flags.Func("duration", "stop the arrivals after `TIME`", shorthandFor("duration", &f.overrides))
	flags.BoolVar(&f.watch, "watch", false, "apply the file's settings each time it is saved")
	f.record.declare(cmd)
	flags.StringVar(&f.listen, "listen", "", "serve the run at `ADDR`, for pooltop attach and Prometheus")
	f.outputFlags.declare(cmd)
	flags.BoolVar(&f.options.Calls, "calls", false, "add every call to the JSON report")
	flags.DurationVar(&f.options.Sample, "sample", 0, "add each pool's state, every `TIME`, to the JSON report")
	flags.BoolVar(&f.options.AllowRemote, "allow-remote", false,
		"let a backend's url, or a pool's host, lead off this machine")
}

func (f *runFlags) run(cmd *cobra.Command, namesOrPaths []string) error {
	err := f.loadAndRun(cmd, namesOrPaths)
	if errors.Is(err, errExpectation) && len(f.overrides) > 0 {
		return fmt.Errorf("%w\nThe expectations describe the scenario as written. "+
			"If it shows an outage, your change may have cured it", err)
	}
	return err
}

func (f *runFlags) loadAndRun(cmd *cobra.Command, namesOrPaths []string) error {
	f.named = namesOrPaths
	version, _ := os.Stat(namesOrPaths[0]) // first, so that --watch misses no save
	lineup, err := scenarios.LoadLineup(namesOrPaths, f.overrides...)
	if err != nil {
		return err
	}
	f.options = withHostAccess(f.options)
	if err := checkRunnable(cmd, lineup, f.options); err != nil {
		return err
	}
	if (f.options.Calls || f.options.Sample != 0) && !f.json && f.record.path == "" {
		cmd.PrintErrln("warning: calls and samples are printed only with --json")
	}
	if len(lineup.Scenarios) > 1 {
		return f.runLineup(cmd, lineup)
	}
	file := newScenarioFile(lineup.Scenarios[0])
	if f.watch {
		if err := file.watch(namesOrPaths[0], version, f.overrides); err != nil {
			return err
		}
	}
	return f.runOne(cmd, file)
}

// withHostAccess returns options with what a run needs to reach a host of processes, or to start a local host.
func withHostAccess(options scenarios.Options) scenarios.Options {
	options.Token = token()
	options.Program, _ = os.Executable() // if the path is unknown, starting a local host reports that
	return options
}

// checkRunnable returns why a scenario could not be started, or nil. It prints the scenarios' warnings.
func checkRunnable(cmd *cobra.Command, lineup *scenarios.Lineup, options scenarios.Options) error {
	for _, scenario := range lineup.Scenarios {
		if err := scenario.Allows(options); err != nil {
			return err
		}
		for _, warning := range scenario.Warnings().Lines() {
			cmd.PrintErrln(warning)
		}
	}
	return nil
}

func (f *runFlags) runOne(cmd *cobra.Command, file *scenarioFile) (err error) {
	if f.listen != "" {
		f.runServer, err = newRunServer(cmd.Context(), f.listen, f.logger(cmd))
		if err != nil {
			return err
		}
		defer f.runServer.close()
		cmd.PrintErrf("listening on http://%s\n", f.runServer.listener.Addr())
	}
	recordings, err := f.record.open()
	if err != nil {
		return err
	}
	if f.interactive(cmd) {
		defer nameRecordings(cmd, recordings)
		return f.show(cmd.Context(), file, recordings)
	}
	newOutput := func(source watch.Source, backlog int) runOutput {
		return f.newRunOutput(cmd.OutOrStdout(), source, backlog)
	}
	outcome, err := f.print(cmd, file, recordings.Next(), newOutput)
	if err != nil {
		return err
	}
	return runError(outcome.Report, outcome.Limit)
}

// logger is silent under the interface, whose own log shows each change.
func (f *runFlags) logger(cmd *cobra.Command) *slog.Logger {
	if f.interactive(cmd) && canDrawOn(cmd.ErrOrStderr()) {
		return slog.New(slog.DiscardHandler)
	}
	return slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
}
