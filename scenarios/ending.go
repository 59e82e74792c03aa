package scenarios

import (
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine"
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

// An endDetector decides when a run is over. A run lasts until its arrivals end. After that the run ends
// when no work is left, when nothing can move any more, or when the time to drain is up.
type endDetector struct {
	system          *system
	duration, drain time.Duration

	mu                    scheduler.Mutex // a change from outside can move the end of the arrivals
	arrivalsEnd, lastFire time.Duration
	phase                 phase
	// These are the indexes at which workIsLeft last found work.
	busyLoad, busyPool, busyLoader int
	// arrivals rings when the arrivals end, and deadline when the time to drain is up. hold keeps an
	// idle clock going until the next change is due.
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

func newEndDetector(sys *system, duration, drain time.Duration) *endDetector {
	e := &endDetector{system: sys, duration: duration, drain: drain, arrivalsEnd: -1}
	e.mu = scheduler.NewMutex(sys.Engine.Clock())
	e.arrivals = scheduler.Timer{Rank: endRank, Alarm: scheduler.AlarmFunc(e.beginDraining)}
	e.deadline = scheduler.Timer{Rank: endRank, Daemon: true, Alarm: scheduler.AlarmFunc(e.timeIsUp)}
	e.hold = scheduler.Timer{Alarm: scheduler.AlarmFunc(func() {})}
	return e
}

// updateArrivalsEnd works out when the arrivals end, which a change to a load can move.
func (e *endDetector) updateArrivalsEnd() {
	end := e.duration
	if end == clock.Forever {
		end = 0
		for _, l := range e.system.loads {
			end = max(end, l.End())
		}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.duration == clock.Forever {
		end = max(end, e.lastFire)
	}
	if end != e.arrivalsEnd {
		e.arrivalsEnd = end
		e.phase = arriving
		c := scheduler.Of(e.system.Engine.Clock())
		c.Stop(&e.deadline)
		c.At(&e.arrivals, min(end, clock.Forever-1))
	}
}

// noteFire makes the arrivals last until a fire change, if the run has no duration.
func (e *endDetector) noteFire(at time.Duration) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.lastFire = max(e.lastFire, at)
}

// arrivalsContinueAt reports whether arrivals go on at an instant. The instant of the last listed arrival
// counts, and that of the duration does not.
func (e *endDetector) arrivalsContinueAt(instant time.Duration) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return instant <= e.arrivalsEnd && instant < e.duration
}

func (e *endDetector) beginDraining() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.phase = draining
	scheduler.Of(e.system.Engine.Clock()).After(&e.deadline, e.drain)
}

func (e *endDetector) timeIsUp() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.phase = over
}

// reasonToEnd is called after each step of the clock. It returns why the run has ended, or "" if the run
// goes on.
func (e *endDetector) reasonToEnd(progress scheduler.Progress, changes *changeScheduler) watch.EndReason {
	e.mu.Lock()
	defer e.mu.Unlock()
	c := scheduler.Of(e.system.Engine.Clock())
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
		c.At(&e.hold, changes.next()) // the change may set things moving again
	}
	return ""
}

// workIsLeft reports whether any request, task or loader is unfinished. It does not count a leaked
// slot, or a server's work for a client that has left.
func (e *endDetector) workIsLeft() bool {
	return anyFrom(e.system.loads, &e.busyLoad, (*load.Load).Busy) ||
		anyFrom(e.system.allPools(), &e.busyPool, func(p anyPool) bool { return isBusy(p.Stats()) }) ||
		anyFrom(e.system.loaders, &e.busyLoader, func(l *loader.Loader) bool { return l.Stats().Live > 0 }) ||
		e.timersAreBusy()
}

// anyFrom reports whether any item is busy. It is called after every event, so it starts at the index
// last, where it last found a busy item, and updates that index.
func anyFrom[T any](all []T, last *int, busy func(T) bool) bool {
	for range all {
		if busy(all[*last]) {
			return true
		}
		*last = (*last + 1) % len(all)
	}
	return false
}

func (e *endDetector) timersAreBusy() bool {
	return slices.ContainsFunc(e.system.timerPools, func(p *engine.Pool) bool { return isBusy(p.Stats()) })
}

func isBusy(p watch.Pool) bool { return p.Kind != watch.BorrowKind && p.Active.Value > 0 }
