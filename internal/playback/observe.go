// Package playback drives a source: a scenario's run, a recording, a series of dumps or another process.
//
// For printed output, [Observed] steps a source as fast as its observers can follow. For the interface,
// [Launcher.Open], [Replay], [Dumps] and [Watch] each give a tui.Playback, which moves at the user's pace and adds
// findings to its snapshots. The caller is internal/cli.
package playback

import (
	"context"
	"sync"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/scheduler"
)

// A Stepper is a source that moves only when it is stepped, as a scenarios.Run does.
type Stepper interface {
	watch.Source
	Step(ctx context.Context, limit time.Duration) (more bool)
	Now() time.Duration
	Ended() bool
}

// An Observer reads every event of a source, as a log or a recorder does.
type Observer interface {
	// Poll reads the events since the last call. settled is true between two instants, when a
	// snapshot would be consistent. An error ends the run.
	Poll(now time.Duration, settled bool) error
}

const (
	// A simulated run settles at each multiple of tick, until it has had no event for quietPeriod.
	tick        = 100 * time.Millisecond
	quietPeriod = time.Second
	// pollInterval is how often the observers of a run in real time are polled.
	pollInterval = 20 * time.Millisecond
)

// Observed is a source with its observers.
type Observed struct {
	Stepper
	observers []Observer
	err       error

	nextTick, lastEvent time.Duration
}

// Observe adds observers to a source.
func Observe(source Stepper, observers ...Observer) *Observed {
	return &Observed{Stepper: source, observers: observers, nextTick: tick}
}

func (o *Observed) poll(settled bool) {
	for _, each := range o.observers {
		if o.err == nil {
			o.err = each.Poll(o.Now(), settled)
		}
	}
}

// Step implements Stepper for simulated time, which waits while the observers are polled after each step.
func (o *Observed) Step(ctx context.Context, limit time.Duration) (more bool) {
	if len(o.observers) == 0 {
		return o.Stepper.Step(ctx, limit)
	}
	until := limit
	if o.nextTick-o.lastEvent <= quietPeriod+tick {
		until = min(limit, o.nextTick)
	}
	more = o.Stepper.Step(ctx, until)
	if more {
		o.lastEvent = o.Now()
	}
	atTick := !more && o.Now() == o.nextTick
	o.poll(atTick)
	if atTick || o.Now() > o.nextTick {
		o.nextTick = scheduler.Later(o.Now().Truncate(tick), tick)
	}
	if o.err != nil || o.Ended() {
		return false
	}
	return more || until < limit
}

// pollUntilDone polls the observers at intervals, until ctx is done or an observer fails.
func (o *Observed) pollUntilDone(ctx context.Context) {
	ticks := time.Tick(pollInterval)
	for o.err == nil && ctx.Err() == nil {
		select {
		case <-ticks:
		case <-ctx.Done():
		}
		o.poll(true)
	}
}

// Finish steps simulated time to its end, or until ctx is done or an observer fails.
func (o *Observed) Finish(ctx context.Context) error {
	for more := true; more && ctx.Err() == nil; {
		more = o.Step(ctx, clock.Forever)
	}
	o.poll(true)
	return o.err
}

// FinishInRealTime is like Finish, but polls the observers on another goroutine, so that they never delay the run.
func (o *Observed) FinishInRealTime(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	var observing sync.WaitGroup
	if len(o.observers) > 0 {
		observing.Go(func() {
			defer stop()
			o.pollUntilDone(ctx)
		})
	}
	for more := true; more && ctx.Err() == nil; {
		more = o.Stepper.Step(ctx, clock.Forever)
	}
	stop()
	observing.Wait()
	o.poll(true)
	return o.err
}
