package cli

import (
	"cmp"
	"context"
	"io"

	"github.com/pooltop/pooltop/internal/playback"
	"github.com/pooltop/pooltop/internal/record"
)

// print runs a scenario without the interface.
func (f *runFlags) print(
	ctx context.Context, file *scenarioFile, recorder *record.Recorder, out, errOut io.Writer,
) error {
	scenario := file.latest.Load()
	options := f.options
	options.Headless = true
	run, err := scenario.Start(options)
	if err != nil {
		return err
	}
	f.runServer.serve(run)
	output := f.newRunOutput(out, run, playback.Backlog(options))
	observers := output.observers
	if recorder != nil {
		playback.Record(recorder, scenario, run, options)
		observers = append(observers, recorder)
	}
	stopFollowing := file.follow(func() { printLines(errOut, file.apply(run)) })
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
	return cmp.Or(output.finish(report), err, runError(report, run.Err()))
}
