package scenarios

import (
	"sync"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/loader"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/scheduler"
	"github.com/pooltop/pooltop/scenarios/internal/load"
)

// endReasons are the values that a report's ended_by can have.
var endReasons = []string{
	string(watch.EndedDone), string(watch.EndedByDrain), string(watch.EndedStuck),
	string(watch.EndedByLimit), string(watch.EndedBySignal),
}

// An ending decides when a run is over. A run lasts until its arrivals end. After
// that it ends when no work is left, when nothing can move any more, or when the
// time to drain is up.
type ending struct {
	world           *world
	duration, drain time.Duration

	mu                             sync.Mutex // a change from outside can move the end of the arrivals
	arrivalsEnd, lastFire          time.Duration
	phase                          phase
	busyLoad, busyPool, busyLoader int
	// arrivals keeps the clock going while they last, and hold until a change is due.
	arrivals, deadline, hold scheduler.Timer
}

type phase uint8

const (
	arriving phase = iota
	draining
	// closing lets the rest of the last instant's events, such as samples, happen.
	closing
	over
)

func newEnding(w *world, duration, drain time.Duration) *ending {
	e := &ending{world: w, duration: duration, drain: drain, arrivalsEnd: -1}
	e.arrivals = scheduler.Timer{Rank: endRank, Alarm: scheduler.AlarmFunc(e.beginDraining)}
	e.deadline = scheduler.Timer{Rank: endRank, Daemon: true, Alarm: scheduler.AlarmFunc(e.timeIsUp)}
	e.hold = scheduler.Timer{Alarm: scheduler.AlarmFunc(func() {})}
	return e
}

// reconsider works out when the arrivals end, which a change to a load can move.
func (e *ending) reconsider() {
	end := e.duration
	if end == clock.Forever {
		end = 0
		for _, l := range e.world.loads {
			end = max(end, l.End())
		}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.duration == clock.Forever {
		end = max(end, e.lastFire)
	}
	if c := scheduler.Of(e.world.Engine.Clock()); end != e.arrivalsEnd {
		e.arrivalsEnd, e.phase = end, arriving
		c.Stop(&e.deadline)
		c.At(&e.arrivals, min(end, clock.Forever-1))
	}
}

func (e *ending) noteFire(at time.Duration) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.lastFire = max(e.lastFire, at)
}

// arrivalsLast reports whether arrivals go on at an instant. Listed ones include
// their last.
func (e *ending) arrivalsLast(instant time.Duration) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return instant <= e.arrivalsEnd && instant < e.duration
}

func (e *ending) beginDraining() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.phase = draining
	scheduler.Of(e.world.Engine.Clock()).After(&e.deadline, e.drain)
}

func (e *ending) timeIsUp() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.phase = over
}

// after returns how the run has ended after a step of its clock, or "".
func (e *ending) after(progress scheduler.Progress, changes *script) watch.EndReason {
	e.mu.Lock()
	defer e.mu.Unlock()
	c := scheduler.Of(e.world.Engine.Clock())
	switch {
	case e.phase == arriving || e.phase == closing:
	case !e.workIsLeft():
		if e.phase == over {
			return watch.EndedDone
		}
		e.phase = closing
		c.After(&e.deadline, 0)
	case e.phase == over:
		return watch.EndedByDrain
	case progress != scheduler.Idle:
	case changes.next() == clock.Forever || changes.next() > scheduler.Later(e.arrivalsEnd, e.drain):
		return watch.EndedStuck
	default:
		c.At(&e.hold, changes.next()) // it may set things moving again
	}
	return ""
}

// workIsLeft does not count a leaked slot, or a server's work for a client that has left.
func (e *ending) workIsLeft() bool {
	return anyFrom(e.world.loads, &e.busyLoad, (*load.Load).Busy) ||
		anyFrom(e.world.allPools(), &e.busyPool, func(p anyPool) bool { return isBusy(p.Stats()) }) ||
		anyFrom(e.world.loaders, &e.busyLoader, func(l *loader.Loader) bool { return l.Stats().Live > 0 }) ||
		e.timersAreBusy()
}

// anyFrom goes round from where it last found one, since it is asked after every event.
func anyFrom[T any](all []T, last *int, busy func(T) bool) bool {
	for range all {
		if busy(all[*last]) {
			return true
		}
		*last = (*last + 1) % len(all)
	}
	return false
}

func (e *ending) timersAreBusy() bool {
	timers := e.world.Engine.Pool(watch.TimerPool)
	return timers != nil && isBusy(timers.Stats())
}

func isBusy(p watch.Pool) bool { return p.Kind != watch.BorrowKind && p.Active.Value > 0 }
