package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/limits"
	"github.com/pooltop/pooltop/internal/printer"
	"github.com/pooltop/pooltop/scenarios"
)

const printEvery = 20 * time.Millisecond

// print runs a scenario without the interface.
func (f *runFlags) print(ctx context.Context, file *saves, out, errOut io.Writer) error {
	scenario, options := file.latest.Load(), f.options
	options.Headless = true
	run, err := scenario.Start(options)
	if err != nil {
		return err
	}
	stopFollowing := file.follow(func() { printLines(errOut, file.apply(run)) })
	switch {
	case f.json:
		run.Finish(ctx)
	case options.Virtual:
		err = logInTurn(ctx, run, out)
	default:
		err = logAlongside(ctx, run, out)
	}
	stopFollowing()
	report := conclude(scenario, run)
	if !options.Calls {
		report.Calls = nil // an expectation may have needed them
	}
	if f.json {
		return cmp.Or(printJSON(out, report), judge(run, report))
	}
	return cmp.Or(err, printer.Summary(out, report), judge(run, report))
}

// logInTurn makes the virtual clock wait for the log.
func logInTurn(ctx context.Context, run *scenarios.Run, out io.Writer) (err error) {
	log := printer.NewLog(out, run, math.MaxInt)
	for more := true; more && err == nil && ctx.Err() == nil; {
		more = run.Step(ctx, clock.Forever)
		err = log.Print()
	}
	return cmp.Or(err, log.Flush())
}

// logAlongside keeps a slow reader of the log from holding up the real clock.
func logAlongside(ctx context.Context, run *scenarios.Run, out io.Writer) error {
	log := printer.NewLog(out, run, limits.UnreadEvents.Max)
	ctx, stop := context.WithCancel(ctx)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		run.Finish(ctx)
	}()
	defer func() {
		stop()
		<-ended
	}()
	for tick := time.Tick(printEvery); ; {
		select {
		case <-ended:
			return cmp.Or(log.Print(), log.Flush())
		case <-tick:
			if err := cmp.Or(log.Print(), log.Flush()); err != nil {
				return err
			}
		}
	}
}

// conclude returns a run's whole report, with its findings and verdicts.
func conclude(scenario *scenarios.Scenario, run *scenarios.Run) *scenarios.Report {
	report := run.Report()
	last := run.Snapshot()
	report.Findings = findings.Of(&last)
	report.Expectations = scenario.Check(report)
	return report
}

// judge returns the error that decides a finished run's exit code.
func judge(run *scenarios.Run, report *scenarios.Report) error {
	if err := run.Err(); err != nil {
		return fmt.Errorf("the run was stopped: %w", err)
	}
	for _, v := range report.Expectations {
		if !v.Held {
			return fmt.Errorf("%w: %s", errUnmet, printer.Comparison(v))
		}
	}
	return nil
}
