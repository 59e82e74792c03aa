package resilience

import (
	"fmt"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/scheduler"
	"github.com/pooltop/pooltop/internal/base/wording"
)

// A breaker is Resilience4j's circuit breaker. It reads no clock and takes no lock. Its moves are:
//
//	closed    → open       a result brings either share to its threshold
//	open      → half open  Sleep is over, and an attempt comes or AutoHalfOpen is set
//	half open → closed     the trials stay below both thresholds
//	half open → open       the trials reach a threshold, or TrialWait is over
type breaker struct {
	config Breaker
	// state is closed, open or half open, whatever the mode.
	state watch.BreakerState
	since time.Duration
	// window stays as it was at the opening for as long as the breaker is open.
	window     slidingWindow
	trialsLeft int

	opened, openedBySlow int64
	// wasSlow is true if slow calls, and not errors, were what the breaker last judged too many.
	wasSlow bool
	// moved is told of each move, with the reason in words.
	moved func(to watch.BreakerState, news string)
}

// configure replaces the settings. A new mode closes the breaker, and a new window starts empty.
func (b *breaker) configure(config Breaker) {
	switch {
	case config.Mode != b.config.Mode:
		b.state = watch.BreakerClosed
		b.window = slidingWindow{}
	case b.state == watch.BreakerHalfOpen:
		b.trialsLeft += config.Trials - b.config.Trials
	case config.Window != b.config.Window:
		b.window = slidingWindow{}
	}
	b.config = config
}

func (b *breaker) exists() bool { return b.config.Mode != "" }

// admit returns the short circuit of an attempt that may not go ahead, or nil.
func (b *breaker) admit(now time.Duration) error {
	if b.state == watch.BreakerOpen && now-b.since >= b.config.Sleep {
		b.becomeHalfOpen(now)
	}
	switch {
	case b.config.Mode == ForcedOpen, b.state == watch.BreakerOpen:
		return ErrShortCircuited
	case b.state != watch.BreakerHalfOpen:
		return nil
	case b.trialsLeft <= 0:
		return errTrialsTaken
	default:
		b.trialsLeft--
		return nil
	}
}

// ignore takes the place of record for an attempt that says nothing about the dependency.
func (b *breaker) ignore() {
	if b.state == watch.BreakerHalfOpen {
		b.trialsLeft++
	}
}

// record judges by one more result. The result belongs to the state that the breaker is in now, whichever state let
// the attempt in.
func (b *breaker) record(now, took time.Duration, failed bool) {
	c := &b.config
	counts := c.Mode == Auto || c.Mode == ForcedClosed
	if !counts || b.state == watch.BreakerOpen {
		return
	}
	result := tally{calls: 1}
	if failed {
		result.errors = 1
	}
	if took > c.SlowAfter {
		result.slow = 1
	}
	b.window.add(b.windowSize(), now, result)
	if c.Mode == Auto && b.window.total.calls >= b.volume() {
		b.judge(now)
	}
}

func (b *breaker) windowSize() Window {
	if b.state == watch.BreakerHalfOpen {
		return Window{Calls: b.config.Trials}
	}
	return b.config.Window
}

// volume is the fewest results that can be judged.
func (b *breaker) volume() int {
	if calls := b.windowSize().Calls; calls > 0 {
		return min(b.config.Volume, calls)
	}
	return b.config.Volume
}

func (b *breaker) judge(now time.Duration) {
	seen := b.window.total
	switch {
	case seen.errorPercent() >= b.config.ErrorPercent:
		b.wasSlow = false
		b.becomeOpen(now, fmt.Sprintf("%d of %s failed", seen.errors, b.judged()))
	case seen.slowPercent() >= b.config.SlowPercent:
		b.wasSlow = true
		b.becomeOpen(now, fmt.Sprintf("%d of %s took longer than %s",
			seen.slow, b.judged(), watch.Brief(b.config.SlowAfter)))
	case b.state == watch.BreakerHalfOpen:
		b.window = slidingWindow{}
		b.become(watch.BreakerClosed, now, "closed: its trials went well")
	}
}

// judged names the results in the window, to follow "2 of".
func (b *breaker) judged() string {
	if b.state == watch.BreakerHalfOpen {
		return "its " + wording.Counted(b.window.total.calls, "trial", "trials")
	}
	return "the last " + wording.Counted(b.window.total.calls, "call", "calls")
}

// due returns when the breaker will move by itself, or Forever.
func (b *breaker) due() time.Duration {
	switch {
	case b.state == watch.BreakerOpen && b.config.AutoHalfOpen:
		return scheduler.Later(b.since, b.config.Sleep)
	case b.state == watch.BreakerHalfOpen:
		return scheduler.Later(b.since, b.config.TrialWait)
	default:
		return clock.Forever
	}
}

// advance makes the move that is due, if any.
func (b *breaker) advance(now time.Duration) {
	switch {
	case now < b.due():
	case b.state == watch.BreakerOpen:
		b.becomeHalfOpen(now)
	default:
		b.becomeOpen(now, "its trials had not decided within "+watch.Brief(b.config.TrialWait))
	}
}

func (b *breaker) becomeOpen(now time.Duration, why string) {
	b.opened++
	if b.wasSlow {
		b.openedBySlow++
	}
	b.become(watch.BreakerOpen, now, "opened: "+why)
}

func (b *breaker) becomeHalfOpen(now time.Duration) {
	b.window = slidingWindow{}
	b.trialsLeft = b.config.Trials
	trials := wording.Counted(b.trialsLeft, "call in as a trial", "calls in as trials")
	b.become(watch.BreakerHalfOpen, now, "is half open: it lets "+trials)
}

func (b *breaker) become(state watch.BreakerState, now time.Duration, news string) {
	b.state = state
	b.since = now
	b.moved(state, news)
}

// shownState is the state with the mode taken into account.
func (b *breaker) shownState() watch.BreakerState {
	switch b.config.Mode {
	case Auto:
		return b.state
	case ForcedOpen:
		return watch.BreakerForcedOpen
	case ForcedClosed:
		return watch.BreakerForcedClosed
	case Disabled:
		return watch.BreakerDisabled
	default:
		return watch.NoBreaker
	}
}

func (b *breaker) describe(now time.Duration) watch.BreakerHealth {
	if !b.exists() {
		return watch.BreakerHealth{}
	}
	if b.state == watch.BreakerClosed {
		b.window.slide(b.config.Window, now)
	}
	seen := b.window.total
	return watch.BreakerHealth{
		Calls: seen.calls, Errors: seen.errors, Slow: seen.slow,
		SlowAfter: b.config.SlowAfter, OpenedBySlow: b.openedBySlow,
	}
}
