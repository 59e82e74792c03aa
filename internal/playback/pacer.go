package playback

import (
	"context"
	"math"
	"sync"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/scheduler"
	"github.com/pooltop/pooltop/internal/tui"
)

// paceEvery is also the most time spent stepping before looking at the pace again.
const paceEvery = 50 * time.Millisecond

// A pacer moves simulated or recorded time at the user's pace. It is safe for concurrent use.
type pacer struct {
	source Stepper
	// nudged wakes it while it is paused.
	nudged chan struct{}

	mu      sync.Mutex
	pace    tui.Pace
	trouble *watch.Feed // while the pace is UntilTrouble
}

func newPacer(source Stepper) *pacer {
	return &pacer{source: source, nudged: make(chan struct{}, 1), pace: tui.Pace{Speed: 1}}
}

// Pace implements tui.Traveller.
func (p *pacer) Pace() tui.Pace {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.pace
}

// SetPace implements tui.Traveller.
func (p *pacer) SetPace(pace tui.Pace) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.setPace(pace)
}

func (p *pacer) setPace(pace tui.Pace) {
	if p.trouble != nil {
		p.trouble.Close()
	}
	if p.pace, p.trouble = pace, nil; pace.UntilTrouble {
		p.trouble = p.source.Subscribe(1, watch.TimedOut, watch.Refused)
	}
	p.nudge()
}

// nudge is for anything that may have moved the source, or let it move.
func (p *pacer) nudge() {
	select {
	case p.nudged <- struct{}{}:
	default:
	}
}

// hurry goes on to an instant as fast as it can, and then keeps to pace.
func (p *pacer) hurry(goal time.Duration, pace tui.Pace) {
	p.mu.Lock()
	defer p.mu.Unlock()
	pace.Seeking, pace.UntilTrouble, pace.Goal = goal > p.source.Now(), false, goal
	p.setPace(pace)
}

// StepOnce implements tui.Traveller.
func (p *pacer) StepOnce() {
	const mostSilentSteps = 100_000
	p.mu.Lock()
	defer p.mu.Unlock()
	p.setPace(tui.Pace{Speed: p.pace.Speed, Paused: true})
	feed := p.source.Subscribe(math.MaxInt)
	defer feed.Close()
	defer p.nudge()
	for range mostSilentSteps {
		more := p.source.Step(context.Background(), clock.Forever)
		if events, _ := feed.Read(); !more || len(events) > 0 {
			return
		}
	}
}

// play returns when the source has ended or ctx is done. At each tick it calls follow,
// which reports whether it has more to do.
func (p *pacer) play(ctx context.Context, follow func() (behind bool)) {
	ticks := time.NewTicker(paceEvery)
	defer ticks.Stop()
	for last := time.Now(); !p.source.Ended(); {
		if pace := p.Pace(); !follow() && pace.Paused && !pace.Seeking && !pace.UntilTrouble {
			ticks.Stop()
			select {
			case <-ctx.Done():
			case <-p.nudged:
			}
			ticks.Reset(paceEvery)
			last = time.Now()
		}
		select {
		case <-ctx.Done():
			return
		case <-ticks.C:
		}
		began := time.Now()
		// Time that it could not keep up with is not made up for later.
		limit := scheduler.Later(p.source.Now(), time.Duration(float64(min(began.Sub(last), 4*paceEvery))*p.Pace().Speed))
		for more := true; more && time.Since(began) < paceEvery; {
			more = p.step(ctx, limit)
		}
		last = began
	}
	follow()
}

func (p *pacer) step(ctx context.Context, limit time.Duration) (more bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.pace.Seeking:
		p.pace.Seeking = p.source.Step(ctx, p.pace.Goal)
		return p.pace.Seeking
	case p.pace.UntilTrouble:
		more = p.source.Step(ctx, clock.Forever)
		if events, _ := p.trouble.Read(); len(events) > 0 {
			// The rest of that instant is part of the same story.
			p.setPace(tui.Pace{Speed: p.pace.Speed, Paused: true, Seeking: true, Goal: events[0].At})
		}
		return more
	default:
		return !p.pace.Paused && p.source.Step(ctx, limit)
	}
}
