package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/playback"
	"github.com/pooltop/pooltop/internal/record"
)

// print runs a scenario without the interface. newOutput is given the run, and the backlog for its observers.
func (f *runFlags) print(
	cmd *cobra.Command, file *scenarioFile, recorder *record.Recorder, newOutput func(watch.Source, int) runOutput,
) (playback.Outcome, error) {
	ctx := cmd.Context()
	scenario := file.latest.Load()
	options := f.options
	options.Headless = true
	run, err := scenario.Start(options)
	if err != nil {
		return playback.Outcome{}, err
	}
	f.runServer.serve(run)
	output := newOutput(run, playback.Backlog(options))
	observers := output.observers
	if recorder != nil {
		playback.Record(recorder, scenario, run, options)
		observers = append(observers, recorder)
	}
	stopFollowing := file.follow(func() { printLines(cmd.ErrOrStderr(), file.apply(run)) })
	observed := playback.Observe(run, observers...)
	if options.Virtual {
		err = observed.Finish(ctx)
	} else {
		err = observed.FinishInRealTime(ctx)
	}
	stopFollowing()
	report := playback.FinalReport(ctx, run, options.Calls)
	if recorder != nil {
		err = cmp.Or(err, recorder.End(report, run.Err()))
	}
	return playback.Outcome{Report: report, Limit: run.Err()}, cmp.Or(output.finish(report), err)
}
