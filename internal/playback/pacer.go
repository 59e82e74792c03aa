package playback

import (
	"context"
	"math"
	"sync"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/scheduler"
	"github.com/pooltop/pooltop/internal/record"
	"github.com/pooltop/pooltop/internal/tui"
)

const (
	// paceInterval is the time between two bursts of steps, and the longest that a burst may take.
	paceInterval = 50 * time.Millisecond

	// A seek outruns the screen, which then skips events. The lanes show the events of the last stretch, so there the
	// seek rests for a frame whenever it has taken as many steps as a frame can read the events of.
	lastStretch   = 30 * time.Second
	stepsPerFrame = 8000
	restForFrame  = 100 * time.Millisecond

	// roomForStep is the room that the screen's feed must have for the events of one more step.
	roomForStep = 5000
)

// A pacer moves simulated or recorded time at the user's pace. It is safe for concurrent use.
type pacer struct {
	source Stepper
	// woken ends play's sleep while the pace is paused.
	woken chan struct{}
	// afterStep is called after each step that play takes. It must not use the pacer.
	afterStep func(tui.Pace)
	// restsInSeeks is true for a source that has several events to a step.
	restsInSeeks bool

	mu       sync.Mutex
	pace     tui.Pace
	troubles troubles
	// screenFeed is nil until the screen has named its feed.
	screenFeed *watch.Feed
	// foundTrouble is true from the new trouble that UntilTrouble looks for, until the source's state shows it.
	foundTrouble bool
	// stepsSinceRest and restsUntil belong to the seek under way.
	stepsSinceRest int
	restsUntil     time.Time
}

func newPacer(source Stepper) *pacer {
	return &pacer{
		source:    source,
		afterStep: func(tui.Pace) {},
		woken:     make(chan struct{}, 1),
		pace:      tui.Pace{Speed: 1},
		troubles:  followTroubles(source),
	}
}

// Pace implements tui.TimeController.
func (p *pacer) Pace() tui.Pace {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.pace
}

// SetPace implements tui.TimeController.
func (p *pacer) SetPace(pace tui.Pace) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.setPace(pace)
}

// WaitFor implements tui.TimeController.
func (p *pacer) WaitFor(feed *watch.Feed) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.screenFeed = feed
}

func (p *pacer) setPace(pace tui.Pace) {
	p.troubles.anyNew() // what has happened so far is not for UntilTrouble to find
	p.pace = pace
	p.foundTrouble = false
	p.wake()
}

// wake must follow anything that may have moved the source, or that lets the source move.
func (p *pacer) wake() {
	select {
	case p.woken <- struct{}{}:
	default:
	}
}

// fastForward steps to goal as fast as possible, and then goes on at pace.
func (p *pacer) fastForward(goal time.Duration, pace tui.Pace) {
	p.mu.Lock()
	defer p.mu.Unlock()
	pace.Seeking = goal > p.source.Now()
	pace.Goal = goal
	pace.UntilTrouble = false
	p.stepsSinceRest = 0
	p.setPace(pace)
}

// StepOnce implements tui.TimeController.
func (p *pacer) StepOnce() {
	const maxStepsWithoutEvent = 100_000
	p.mu.Lock()
	defer p.mu.Unlock()
	p.setPace(tui.Pace{Speed: p.pace.Speed, Paused: true})
	feed := p.source.Subscribe(math.MaxInt)
	defer feed.Close()
	defer p.wake()
	for range maxStepsWithoutEvent {
		more := p.source.Step(context.Background(), clock.Forever)
		if events, _ := feed.Read(); !more || len(events) > 0 {
			return
		}
	}
}

// play steps the source until it has ended or ctx is done. Between two bursts of steps it calls catchUp,
// which reports whether it needs to be called again even if the source is paused.
func (p *pacer) play(ctx context.Context, catchUp func() (behind bool)) {
	ticks := time.NewTicker(paceInterval)
	defer ticks.Stop()
	lastBurst := time.Now()
	for !p.source.Ended() {
		stopped := p.Pace().Stopped()
		behind := catchUp()
		if stopped && !behind {
			ticks.Stop()
			select {
			case <-ctx.Done():
			case <-p.woken:
			}
			ticks.Reset(paceInterval)
			lastBurst = time.Now()
		}
		select {
		case <-ctx.Done():
			return
		case <-ticks.C:
		}
		now := time.Now()
		p.burst(ctx, now.Sub(lastBurst))
		lastBurst = now
	}
	catchUp()
}

// burst moves the source on by as much as elapsed is worth at the present speed.
// A source that is too slow for the speed falls behind, and does not make the time up later.
func (p *pacer) burst(ctx context.Context, elapsed time.Duration) {
	began := time.Now()
	elapsed = min(elapsed, 4*paceInterval)
	limit := scheduler.Later(p.source.Now(), time.Duration(float64(elapsed)*p.Pace().Speed))
	for more := true; more && ctx.Err() == nil && time.Since(began) < paceInterval; {
		more = p.step(ctx, limit)
	}
}

func (p *pacer) step(ctx context.Context, limit time.Duration) (more bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	defer p.troubles.anyNew()
	defer p.afterStep(p.pace)
	switch {
	case p.pace.Seeking:
		return p.seekStep(ctx)
	case p.screenFeed != nil && p.screenFeed.Room() < roomForStep:
		return false
	case p.pace.UntilTrouble:
		more = p.source.Step(ctx, clock.Forever)
		p.foundTrouble = p.troubles.anyNew() || p.foundTrouble
		if p.foundTrouble && !stateLags(p.source) {
			// Pause only after the other events of the same instant.
			p.setPace(tui.Pace{Speed: p.pace.Speed, Paused: true, Seeking: true, Goal: p.source.Now()})
		}
		return more
	default:
		return !p.pace.Paused && p.source.Step(ctx, limit)
	}
}

// seekStep takes one step towards the goal, unless the seek has to rest. The lock must be held.
func (p *pacer) seekStep(ctx context.Context) (more bool) {
	if p.restsInSeeks && p.stepsSinceRest >= stepsPerFrame && p.source.Now() >= p.pace.Goal-lastStretch {
		p.stepsSinceRest = 0
		p.restsUntil = time.Now().Add(restForFrame)
	}
	if p.stepsSinceRest == 0 && time.Now().Before(p.restsUntil) {
		return false
	}
	p.stepsSinceRest++
	p.pace.Seeking = p.source.Step(ctx, p.pace.Goal)
	return p.pace.Seeking
}

// stateLags reports whether a source's snapshot is older than its events, as a recording's is between two snapshots.
func stateLags(source Stepper) bool {
	recorded, ok := source.(*record.Replay)
	return ok && recorded.StateLags()
}
