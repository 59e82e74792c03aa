package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/playback"
	"github.com/pooltop/pooltop/internal/printer"
	"github.com/pooltop/pooltop/internal/record"
	"github.com/pooltop/pooltop/internal/tui"
	"github.com/pooltop/pooltop/scenarios"
)

// print runs a scenario without the interface.
func (f *runFlags) print(ctx context.Context, file *saves, recorder *record.Recorder, out, errOut io.Writer) error {
	scenario, options := file.latest.Load(), f.options
	options.Headless = true
	run, err := scenario.Start(options)
	if err != nil {
		return err
	}
	f.showcase.show(run)
	observers, conclude := f.printing(out, run, playback.Backlog(options))
	if recorder != nil {
		playback.Record(recorder, scenario, run, options)
		observers = append(observers, recorder)
	}
	stopFollowing := file.follow(func() { printLines(errOut, file.apply(run)) })
	if observed := playback.Observe(run, observers...); options.Virtual {
		err = observed.Finish(ctx)
	} else {
		err = observed.FinishInRealTime(ctx)
	}
	stopFollowing()
	report := playback.Conclude(run, options.Calls)
	if recorder != nil {
		err = cmp.Or(err, recorder.End(report, run.Err()))
	}
	return cmp.Or(conclude(report), err, judge(report, run.Err()))
}

// printing returns what must follow a source for the output that was asked for, and
// how to end that output.
func (f *outputFlags) printing(out io.Writer, source watch.Source, backlog int) ([]playback.Observer, func(*scenarios.Report) error) {
	switch {
	case f.json:
		return nil, func(report *scenarios.Report) error { return printJSON(out, report) }
	case f.timeline:
		transcript := tui.NewTranscript(source)
		return []playback.Observer{transcriber{transcript}}, func(report *scenarios.Report) error {
			_, err := fmt.Fprintf(out, "%s\n\n%s", printer.Title(report), transcript.Text(f.look.ASCII))
			return err
		}
	default:
		log := printer.NewLog(out, source, backlog)
		return []playback.Observer{log}, func(report *scenarios.Report) error { return cmp.Or(log.Flush(), printer.Summary(out, report)) }
	}
}

type transcriber struct{ *tui.Transcript }

func (t transcriber) Catch(_ time.Duration, settled bool) error {
	if settled {
		t.Transcript.Catch()
	}
	return nil
}

// judge returns the error that decides the exit code of a run that limit stopped, if
// it is not nil.
func judge(report *scenarios.Report, limit error) error {
	if limit != nil {
		return fmt.Errorf("the run was stopped: %w", limit)
	}
	for _, v := range report.Expectations {
		if !v.Held {
			return fmt.Errorf("%w: %s", errUnmet, printer.Comparison(v))
		}
	}
	return nil
}
