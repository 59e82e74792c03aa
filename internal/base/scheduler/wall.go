package scheduler

import (
	"context"
	"runtime/pprof"
	"sync"
	"sync/atomic"
	"time"
)

// NewReal returns the clock for a service: threads are goroutines, and timers
// ring by themselves on a goroutine that Halt ends. Any goroutine may use it.
func NewReal() Scheduler {
	w := newWall(nil)
	w.threads.Go(func() {
		for {
			alarm, _, progress := w.awaitAlarm(context.Background(), Forever)
			if progress != Rang {
				return
			}
			alarm.Ring()
		}
	})
	return w
}

// wall is what both real clocks share.
type wall struct {
	start   time.Time
	threads sync.WaitGroup
	benches sync.Pool
	census  *census // nil unless the clock is stepped
	halted  chan struct{}
	halt    func()

	mu     sync.Mutex
	agenda agenda
	nudge  chan struct{} // the agenda or the census has changed
	nap    *time.Timer
}

// A bench is where a parked goroutine waits to be woken.
type bench struct {
	sleeper
	woken chan struct{}
}

func newWall(c *census) *wall {
	w := &wall{
		start:  time.Now(),
		census: c,
		halted: make(chan struct{}),
		nudge:  make(chan struct{}, 1),
		nap:    time.NewTimer(Forever),
	}
	w.halt = sync.OnceFunc(func() { close(w.halted) })
	w.benches.New = func() any {
		b := &bench{woken: make(chan struct{}, 1)}
		b.wake = func() {
			w.count(+1)
			b.woken <- struct{}{}
		}
		return b
	}
	return w
}

func (w *wall) sealed() {}

func (w *wall) Now() time.Duration { return time.Since(w.start) }

func (w *wall) Go(pool, name string, body func()) {
	w.count(+1)
	w.threads.Go(func() {
		defer w.count(-1)
		pprof.Do(context.Background(), pprof.Labels("pool", pool, "worker", name), func(context.Context) { body() })
	})
}

func (w *wall) After(t *Timer, d time.Duration) time.Duration {
	due := Later(w.Now(), d)
	w.At(t, due)
	return due
}

func (w *wall) At(t *Timer, instant time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if instant < w.agenda.nextDue() {
		w.notify()
	}
	w.agenda.set(t, instant)
}

func (w *wall) Stop(t *Timer) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.agenda.remove(t)
}

func (w *wall) AfterDone(ctx context.Context, alarm Alarm) (stop func()) {
	disarm := context.AfterFunc(ctx, alarm.Ring)
	return func() { disarm() }
}

func (w *wall) Park(ctx context.Context, p *Parker) error {
	var err error
	w.sit(p, func(woken <-chan struct{}) bool {
		select {
		case <-woken:
			return true
		case <-ctx.Done():
		case <-w.halted:
			err = ErrHalted
		}
		return false
	})
	return err
}

func (w *wall) ParkIn(ctx context.Context, p *Parker, block, abort func()) {
	defer context.AfterFunc(ctx, abort)()
	blocked := false
	w.sit(p, func(<-chan struct{}) bool {
		blocked = true
		block()
		return false
	})
	if !blocked {
		block()
	}
}

// sit counts the calling thread as parked on p while wait runs, unless p has
// been unparked already. wait reports whether it took the wake-up.
func (w *wall) sit(p *Parker, wait func(woken <-chan struct{}) bool) {
	b := w.benches.Get().(*bench)
	defer w.benches.Put(b)
	if !p.enter(&b.sleeper) {
		p.leave(&b.sleeper)
		return
	}
	w.count(-1)
	taken := wait(b.woken)
	if p.leave(&b.sleeper) {
		w.count(+1)
	} else if !taken {
		<-b.woken // a wake-up is on its way, and must not reach the bench's next user
	}
}

func (w *wall) Halt() {
	w.halt()
	w.threads.Wait()
}

// awaitAlarm waits for the next timer to be due, and takes it off the agenda.
func (w *wall) awaitAlarm(ctx context.Context, limit time.Duration) (Alarm, time.Duration, Progress) {
	for {
		now := w.Now()
		alarm, due, idle := w.poll(min(now, limit))
		switch {
		case alarm != nil:
			return alarm, due, Rang
		case idle:
			return nil, 0, Idle
		case w.census != nil && w.census.cameToRest.Swap(false):
			return AlarmFunc(func() {}), now, Rang
		case now >= limit:
			return nil, 0, Paused
		}
		w.nap.Reset(min(due, limit) - now)
		select {
		case <-w.nap.C:
		case <-w.nudge:
		case <-ctx.Done():
			return nil, 0, Paused
		case <-w.halted:
			return nil, 0, Idle
		}
	}
}

func (w *wall) poll(now time.Duration) (alarm Alarm, due time.Duration, idle bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if due = w.agenda.nextDue(); due <= now {
		return w.agenda.pop(), due, false
	}
	return nil, due, w.census != nil && w.agenda.awaited == 0 && w.census.running.Load() == 0
}

// census counts the threads that are not parked.
type census struct {
	running atomic.Int64
	// excused is how many of them have outstayed an event and are not waited for.
	excused atomic.Int64
	// cameToRest is set whenever the last of them parks.
	cameToRest atomic.Bool
}

func (w *wall) count(delta int64) {
	c := w.census
	if c == nil {
		return
	}
	running := c.running.Add(delta)
	if running == 0 {
		c.cameToRest.Store(true)
	}
	if running <= c.excused.Load() {
		w.notify()
	}
}

func (w *wall) notify() {
	select {
	case w.nudge <- struct{}{}:
	default:
	}
}
