// Package study answers questions about a scenario by running variants of it many times on the virtual
// clock. Every variant gets the same seeds, and so the same arrivals, and no result depends on the
// number of cores.
//
// The compare, sweep and tune commands each call a method of [Study], and package printer prints the
// result.
package study

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios"
)

// A Study says how to run variants. When the context of one of its methods is done, the method returns
// the results so far.
type Study struct {
	// Seeds is how many seeds each variant gets, counting from its scenario's own seed.
	Seeds int
	// Sized, if not nil, is told the size before the runs begin.
	Sized func(Size)
	// Ran, if not nil, is called after each run, from any goroutine.
	Ran func()
}

// A measurement says what to keep of each run.
type measurement struct {
	// paths are those of the figures to keep.
	paths []string
	// sampleEvery is the interval at which to look for growing queues, or 0 for not at all.
	sampleEvery time.Duration
	// giveUpOn has the goals for which a run is given up, once it is sure to miss any of them.
	giveUpOn []Goal
}

// A trial is one run to make.
type trial struct {
	scenario *scenarios.Scenario
	set      []watch.Change
	seed     int64
}

// An outcome is the result of a trial. It has no figures if the run was not made, or did not reach its
// end.
type outcome struct {
	figures  figures
	findings []watch.Finding
	backlog  backlog
	// losses and strains are by the path of a load or a pool.
	losses  map[string]loss
	strains map[string]strain
	// events is about how many the run had.
	events int64
	// givenUp is true if the run was stopped because it was sure to miss a goal.
	givenUp bool
	// err is the limit that stopped the run.
	err error
}

// check refuses too few seeds, and a seed among the paths that the study changes.
func (s *Study) check(changed ...watch.Path) error {
	if s.Seeds < 2 {
		return errors.New("an interval takes at least 2 seeds")
	}
	if slices.ContainsFunc(changed, watch.Path("seed").EqualFold) {
		return errors.New("every variant has the same seeds; --seed sets the first")
	}
	return nil
}

// trialsOf returns a trial for each of count seeds, counting from first.
func trialsOf(scenario *scenarios.Scenario, set []watch.Change, first int64, count int) []trial {
	all := make([]trial, count)
	for i := range all {
		all[i] = trial{scenario, set, first + int64(i)}
	}
	return all
}

// run makes the trials on every core, and returns their outcomes in order.
func (s *Study) run(ctx context.Context, trials []trial, p measurement) []outcome {
	outcomes := make([]outcome, len(trials))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for ctx.Err() == nil {
				i := int(next.Add(1) - 1)
				if i >= len(trials) {
					return
				}
				outcomes[i] = trials[i].run(ctx, p)
				if s.Ran != nil && ctx.Err() == nil {
					s.Ran()
				}
			}
		})
	}
	workers.Wait()
	return outcomes
}

// start returns the trial's run, and the scenario of that run.
func (t trial) start(sampleEvery time.Duration) (*scenarios.Run, *scenarios.Scenario, error) {
	seed := watch.Change{Path: "seed", Value: strconv.FormatInt(t.seed, 10)}
	seeded, err := t.scenario.With(append(slices.Clip(t.set), seed)...)
	if err != nil {
		return nil, nil, err
	}
	run, err := seeded.Start(scenarios.Options{Virtual: true, Headless: true, Sample: sampleEvery})
	return run, seeded, err
}

func (t trial) run(ctx context.Context, p measurement) outcome {
	run, scenario, err := t.start(p.sampleEvery)
	if err != nil {
		return outcome{err: err}
	}
	var waiters waiterSamples
	isLost := sureToMiss(p.giveUpOn, scenario)
	for snapshot := range snapshotsOf(ctx, run, p.sampleEvery) {
		if isLost(snapshot) {
			run.Stop()
			return outcome{givenUp: true}
		}
		waiters.add(snapshot)
	}
	run.Finish(ctx)
	switch {
	case run.Err() != nil:
		return outcome{err: fmt.Errorf("the run was stopped: %w", run.Err())}
	case ctx.Err() != nil:
		return outcome{}
	}
	report, last := run.Report(), run.Snapshot()
	return outcome{
		figures:  figuresOf(report).only(p.paths),
		findings: report.Findings,
		backlog:  backlogOf(report, &last, waiters.whileArriving()),
		losses:   lossesOf(report),
		strains:  strainsOf(report),
		events:   run.Revision(),
	}
}

// allFinished reports whether every run reached its end. If the first run that did not was stopped by a
// limit, it returns that error.
func allFinished(outcomes []outcome) (bool, error) {
	for _, o := range outcomes {
		if o.figures == nil {
			return false, o.err
		}
	}
	return true, nil
}
