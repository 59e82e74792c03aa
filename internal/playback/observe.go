// Package playback moves a run or a recording on: as fast as it goes for a printer,
// or at the user's pace for the interface.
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

// An Observer must lose nothing of a source.
type Observer interface {
	// Catch reads the source's events. settled is true between instants, when a
	// snapshot would be whole. An error ends the observing, and with it the run.
	Catch(now time.Duration, settled bool) error
}

const (
	// A simulated run settles at each tick, until it has been quiet for a while.
	tick  = 100 * time.Millisecond
	quiet = time.Second
	// catchEvery is for a run in real time.
	catchEvery = 20 * time.Millisecond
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

func (o *Observed) catch(settled bool) {
	for _, each := range o.observers {
		if o.err == nil {
			o.err = each.Catch(o.Now(), settled)
		}
	}
}

// Step is for simulated time, which waits for the observers.
func (o *Observed) Step(ctx context.Context, limit time.Duration) (more bool) {
	if len(o.observers) == 0 {
		return o.Stepper.Step(ctx, limit)
	}
	until := limit
	if o.nextTick-o.lastEvent <= quiet+tick {
		until = min(limit, o.nextTick)
	}
	if more = o.Stepper.Step(ctx, until); more {
		o.lastEvent = o.Now()
	}
	atTick := !more && o.Now() == o.nextTick
	if o.catch(atTick); atTick || o.Now() > o.nextTick {
		o.nextTick = scheduler.Later(o.Now().Truncate(tick), tick)
	}
	return o.err == nil && !o.Ended() && (more || until < limit)
}

// Finish steps simulated time to its end, or until ctx is done or an observer fails.
func (o *Observed) Finish(ctx context.Context) error {
	for more := true; more && ctx.Err() == nil; {
		more = o.Step(ctx, clock.Forever)
	}
	o.catch(true)
	return o.err
}

// FinishInRealTime is Finish for a clock that must not wait for a slow observer.
func (o *Observed) FinishInRealTime(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	var observing sync.WaitGroup
	if len(o.observers) > 0 {
		observing.Go(func() {
			defer stop()
			for ticks := time.Tick(catchEvery); o.err == nil && ctx.Err() == nil; o.catch(true) {
				select {
				case <-ticks:
				case <-ctx.Done():
				}
			}
		})
	}
	for more := true; more && ctx.Err() == nil; {
		more = o.Stepper.Step(ctx, clock.Forever)
	}
	stop()
	observing.Wait()
	o.catch(true)
	return o.err
}
