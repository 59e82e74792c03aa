// Package load makes a scenario's requests arrive, each on a caller thread of its own. Package
// scenarios calls [Start] for each load, and gets a [Load].
package load

import (
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/base/scheduler"
	"github.com/pooltop/pooltop/scenarios/internal/random"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
	"github.com/pooltop/pooltop/scenarios/internal/steps"
)

// Setup is what a load needs from its run.
type Setup struct {
	Env *steps.Env
	Do  steps.Action
	// OnEnd, if not nil, is told of each request that ends.
	OnEnd EndFunc
	// Rank places the load's arrivals among the events of one instant.
	Rank int
	// Duration is when all arrivals stop, or Forever.
	Duration time.Duration
	// Fired is true if a change is going to make extra requests.
	Fired bool
}

// An EndFunc is told how long a request of a load took. ok is false if the request failed or was degraded.
type EndFunc func(load string, took time.Duration, ok bool)

// A Load makes the requests of one of a scenario's loads. It is safe for concurrent use on a real
// clock. Its timers are daemons, so they do not keep a run going: the run asks End how long to last.
type Load struct {
	Setup
	name             string
	clock            scheduler.Scheduler
	gaps, thinkTimes *random.Stream
	burst            limits.Burst

	mu       scheduler.Mutex
	settings *spec.Load
	pacer    pacer
	next     scheduler.Timer // rings for the pacer's next arrival
	extra    scheduler.Timer
	toFire   int
	firedAt  time.Duration
	counts   watch.Load
	recent   recent
	pending  pending
	spares   scheduler.Spares[*request]
}

// A pacer decides when requests arrive. The load's lock guards it.
type pacer interface {
	// reconfigure takes up the load's settings, which may have changed.
	reconfigure(now time.Duration)
	// due returns the instant of the next arrival, or Forever.
	due() time.Duration
	// arrive makes that arrival.
	arrive()
}

// Start returns a load whose first arrival is scheduled.
func Start(settings *spec.Load, setup Setup) *Load {
	env := setup.Env
	name := settings.Name
	l := &Load{
		Setup:      setup,
		name:       name,
		clock:      scheduler.Of(env.Engine.Clock()),
		mu:         scheduler.NewMutex(env.Engine.Clock()),
		spares:     scheduler.NewSpares[*request](env.Engine.Clock()),
		counts:     watch.Load{Name: name},
		gaps:       random.New(env.Seed, "loads."+name+".arrivals"),
		thinkTimes: random.New(env.Seed, "loads."+name+".think"),
	}
	l.next = l.timer(l.arrive)
	l.extra = l.timer(l.fireOne)
	l.configure(settings, 0)
	return l
}

// timer returns a timer that calls ring with the lock held. Each arrival is an event of its own, so a
// request runs until it waits before the next request is made.
func (l *Load) timer(ring func()) scheduler.Timer {
	return scheduler.Timer{Rank: l.Rank, Daemon: true, Alarm: scheduler.AlarmFunc(func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		ring()
	})}
}

// Configure changes the arrivals that are still to come.
func (l *Load) Configure(settings *spec.Load, now time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.configure(settings, now)
}

func (l *Load) configure(settings *spec.Load, now time.Duration) {
	// On a real clock an arrival may be due and not yet made. That arrival must not be lost.
	if l.pacer != nil && l.acceptsArrivalAt(l.pacer.due()) {
		now = min(now, l.pacer.due())
	}
	if l.settings == nil || l.settings.Pace != settings.Pace {
		l.pacer = l.newPacer(settings.Pace)
	}
	l.settings = settings
	l.pacer.reconfigure(now)
	l.schedule()
}

func (l *Load) newPacer(pace spec.Pace) pacer {
	switch pace {
	case spec.Rated:
		return &rated{load: l}
	case spec.ClosedLoop:
		return &closedLoop{load: l}
	default:
		return &listed{load: l}
	}
}

// acceptsArrivalAt reports whether a request may arrive at an instant.
func (l *Load) acceptsArrivalAt(instant time.Duration) bool {
	return instant >= l.settings.From && instant < min(l.settings.Until, l.Duration)
}

func (l *Load) schedule() {
	if due := l.pacer.due(); l.acceptsArrivalAt(due) {
		l.clock.At(&l.next, due)
	} else {
		l.clock.Stop(&l.next)
	}
}

func (l *Load) arrive() {
	// On a real clock a change may have moved the arrival while its alarm was on its way.
	if due := l.pacer.due(); l.acceptsArrivalAt(due) && due <= l.clock.Now() {
		l.pacer.arrive()
	}
	l.schedule()
}

// Fire makes extra requests, as of an instant that is not in the future.
func (l *Load) Fire(count int, now time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if count > 0 {
		l.toFire = max(l.toFire+count, count) // the sum may overflow
		l.firedAt = now
		l.clock.At(&l.extra, now)
	}
}

func (l *Load) fireOne() {
	l.toFire--
	if l.toFire > 0 {
		l.clock.At(&l.extra, l.firedAt)
	}
	l.request(l.firedAt, nil)
}

// End returns the instant at which the load's own arrivals end, or Forever.
func (l *Load) End() time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.settings.Pace != spec.Listed {
		return l.settings.Until
	}
	at := l.settings.At
	beforeUntil, _ := slices.BinarySearch(at, l.settings.Until)
	if beforeUntil > 0 && l.acceptsArrivalAt(at[beforeUntil-1]) {
		return at[beforeUntil-1]
	}
	return 0
}

// CountDropped notes that a task of one of the load's requests was thrown away.
func (l *Load) CountDropped() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.counts.Dropped++
}

// Busy reports whether any request is unfinished.
func (l *Load) Busy() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.pending) > 0
}

// Describe returns the load's counts, and its unfinished requests.
func (l *Load) Describe() watch.Load {
	l.mu.Lock()
	defer l.mu.Unlock()
	described := l.counts
	described.Recent = l.recent.describe()
	described.Pending = l.pending.arrivals()
	return described
}
