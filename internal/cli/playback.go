package cli

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/printer"
	"github.com/pooltop/pooltop/internal/procstat"
	"github.com/pooltop/pooltop/scenarios"
)

const paceEvery = 50 * time.Millisecond

// A playback is a run as the interface sees it: at the pace of the wall clock, with
// findings, this process's figures, and in the end a verdict.
type playback struct {
	*scenarios.Run
	scenario *scenarios.Scenario
	virtual  bool
	meter    *procstat.Meter

	driving sync.Mutex
	closed  context.Context
	close   context.CancelFunc
	// report is set if the run has ended by itself.
	report atomic.Pointer[scenarios.Report]
	// notice is about the last save of the scenario's file.
	notice atomic.Pointer[string]
}

func newPlayback(s *scenarios.Scenario, options scenarios.Options, meter *procstat.Meter) (*playback, error) {
	run, err := s.Start(options)
	if err != nil {
		return nil, err
	}
	p := &playback{Run: run, scenario: s, virtual: options.Virtual, meter: meter}
	p.closed, p.close = context.WithCancel(context.Background())
	return p, nil
}

func (p *playback) Play() {
	p.driving.Lock()
	defer p.driving.Unlock()
	if p.virtual {
		p.pace()
	} else {
		p.stepUntil(clock.Forever)
	}
	if p.closed.Err() == nil {
		p.report.Store(conclude(p.scenario, p.Run))
	}
}

func (p *playback) stepUntil(limit time.Duration) {
	for more := true; more && p.closed.Err() == nil; {
		more = p.Step(p.closed, limit)
	}
}

func (p *playback) pace() {
	for began, tick := time.Now(), time.Tick(paceEvery); !p.Ended(); {
		p.stepUntil(time.Since(began))
		select {
		case <-tick:
		case <-p.closed.Done():
			return
		}
	}
}

func (p *playback) Close() {
	p.close()
	p.driving.Lock()
	defer p.driving.Unlock()
	p.Stop()
}

func (p *playback) Snapshot() watch.Snapshot {
	s := p.Run.Snapshot()
	s.Footprint, s.Findings = p.meter.Read(), findings.Of(&s)
	if notice := p.notice.Load(); notice != nil {
		s.Notice = *notice
	}
	if report := p.report.Load(); report != nil {
		s.Ending = &watch.Ending{By: report.EndedBy, Verdict: printer.Ending(report) + p.verdict(report)}
	}
	return s
}

func (p *playback) verdict(report *scenarios.Report) string {
	all := report.Expectations
	switch failed := slices.IndexFunc(all, func(v scenarios.Verdict) bool { return !v.Held }); {
	case p.Err() != nil:
		return fmt.Sprintf(" The %v.", p.Err())
	case failed >= 0:
		return " Not as expected: " + printer.Comparison(all[failed]) + "."
	case len(all) > 0:
		return " Every expectation held."
	default:
		return ""
	}
}
