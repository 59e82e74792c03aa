// Package study answers questions about a scenario by running variants of it many
// times on the virtual clock. Every variant gets the same seeds, and so the same
// arrivals, and no result depends on the number of cores.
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

// A Study is how to run variants. When its context is done, it returns what it has.
type Study struct {
	// Seeds is how many each variant gets, counting from its scenario's own.
	Seeds int
	// Sized, if not nil, is told the size before the runs begin.
	Sized func(Size)
	// Ran, if not nil, is called after each run, from any goroutine.
	Ran func()
}

// A probe is what to take from each run.
type probe struct {
	// paths are those of the figures to keep.
	paths []string
	// sampleEvery is the interval at which to look for growing queues, or 0 for not at all.
	sampleEvery time.Duration
}

// A trial is one run to make.
type trial struct {
	scenario *scenarios.Scenario
	set      []watch.Change
	seed     int64
}

// An outcome has no figures if its run was not made, or not to its end.
type outcome struct {
	figures  figures
	findings []watch.Finding
	backlog  backlog
	losses   map[string]loss // by the path of a load or a pool
	// err is the limit that stopped the run.
	err error
}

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

// run makes the trials on every core.
func (s *Study) run(ctx context.Context, trials []trial, p probe) []outcome {
	outcomes := make([]outcome, len(trials))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(trials)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				if outcomes[i] = trials[i].run(ctx, p); s.Ran != nil && ctx.Err() == nil {
					s.Ran()
				}
			}
		})
	}
	workers.Wait()
	return outcomes
}

func (t trial) start(sampleEvery time.Duration) (*scenarios.Run, error) {
	seeded, err := t.scenario.With(append(slices.Clip(t.set), watch.Change{Path: "seed", Value: strconv.FormatInt(t.seed, 10)})...)
	if err != nil {
		return nil, err
	}
	return seeded.Start(scenarios.Options{Virtual: true, Headless: true, Sample: sampleEvery})
}

func (t trial) run(ctx context.Context, p probe) outcome {
	run, err := t.start(p.sampleEvery)
	if err != nil {
		return outcome{err: err}
	}
	lines := finishWatchingLines(ctx, run, p.sampleEvery)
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
		backlog:  backlogOf(report, &last, lines),
		losses:   lossesOf(report),
	}
}

// whole reports whether every run was made to its end, and the first limit that one hit.
func whole(outcomes []outcome) (bool, error) {
	for _, o := range outcomes {
		if o.figures == nil {
			return false, o.err
		}
	}
	return true, nil
}
