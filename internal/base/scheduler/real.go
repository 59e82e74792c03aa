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
	w := newRealClock(nil)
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

// realClock is what both real clocks share.
type realClock struct {
	start        time.Time
	threads      sync.WaitGroup
	parkSlots    sync.Pool
	threadCounts *threadCounts // nil unless the clock is stepped
	halted       chan struct{}
	halt         func()

	mu         sync.Mutex
	timerQueue timerQueue
	changed    chan struct{} // the agenda or the census has changed
	sleepTimer *time.Timer
}

// A parkSlot is where a parked goroutine waits to be woken.
type parkSlot struct {
	parkedThread
	woken chan struct{}
}

func newRealClock(c *threadCounts) *realClock {
	w := &realClock{
		start:        time.Now(),
		threadCounts: c,
		halted:       make(chan struct{}),
		changed:      make(chan struct{}, 1),
		sleepTimer:   time.NewTimer(Forever),
	}
	w.halt = sync.OnceFunc(func() { close(w.halted) })
	w.parkSlots.New = func() any {
		b := &parkSlot{woken: make(chan struct{}, 1)}
		b.wake = func() {
			w.count(+1)
			b.woken <- struct{}{}
		}
		return b
	}
	return w
}

func (w *realClock) sealed() {}

func (w *realClock) Now() time.Duration { return time.Since(w.start) }

func (w *realClock) Go(pool, name string, body func()) {
	w.count(+1)
	w.threads.Go(func() {
		defer w.count(-1)
		pprof.Do(context.Background(), pprof.Labels("pool", pool, "worker", name), func(context.Context) { body() })
	})
}

func (w *realClock) After(t *Timer, d time.Duration) time.Duration {
	due := Later(w.Now(), d)
	w.At(t, due)
	return due
}

func (w *realClock) At(t *Timer, instant time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if instant < w.timerQueue.nextDue() {
		w.notify()
	}
	w.timerQueue.set(t, instant)
}

func (w *realClock) Stop(t *Timer) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timerQueue.remove(t)
}

func (w *realClock) AfterDone(ctx context.Context, alarm Alarm) (stop func()) {
	disarm := context.AfterFunc(ctx, alarm.Ring)
	return func() { disarm() }
}

func (w *realClock) Park(ctx context.Context, p *Parker) error {
	var err error
	w.parkWhile(p, func(woken <-chan struct{}) bool {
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

func (w *realClock) ParkIn(ctx context.Context, p *Parker, block, abort func()) {
	defer context.AfterFunc(ctx, abort)()
	blocked := false
	w.parkWhile(p, func(<-chan struct{}) bool {
		blocked = true
		block()
		return false
	})
	if !blocked {
		block()
	}
}

// parkWhile counts the calling thread as parked on p while wait runs, unless p has
// been unparked already. wait reports whether it took the wake-up.
func (w *realClock) parkWhile(p *Parker, wait func(woken <-chan struct{}) bool) {
	b := w.parkSlots.Get().(*parkSlot)
	defer w.parkSlots.Put(b)
	if !p.enter(&b.parkedThread) {
		p.leave(&b.parkedThread)
		return
	}
	w.count(-1)
	taken := wait(b.woken)
	if p.leave(&b.parkedThread) {
		w.count(+1)
	} else if !taken {
		<-b.woken // a wake-up is on its way, and must not reach the bench's next user
	}
}

func (w *realClock) Halt() {
	w.halt()
	w.threads.Wait()
}

// awaitAlarm waits for the next timer to be due, and takes it off the agenda.
func (w *realClock) awaitAlarm(ctx context.Context, limit time.Duration) (Alarm, time.Duration, Progress) {
	for {
		now := w.Now()
		alarm, due, idle := w.poll(min(now, limit))
		switch {
		case alarm != nil:
			return alarm, due, Rang
		case idle:
			return nil, 0, Idle
		case w.threadCounts != nil && w.threadCounts.allParked.Swap(false):
			return AlarmFunc(func() {}), now, Rang
		case now >= limit:
			return nil, 0, Paused
		}
		w.sleepTimer.Reset(min(due, limit) - now)
		select {
		case <-w.sleepTimer.C:
		case <-w.changed:
		case <-ctx.Done():
			return nil, 0, Paused
		case <-w.halted:
			return nil, 0, Idle
		}
	}
}

func (w *realClock) poll(now time.Duration) (alarm Alarm, due time.Duration, idle bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if due = w.timerQueue.nextDue(); due <= now {
		return w.timerQueue.pop(), due, false
	}
	return nil, due, w.threadCounts != nil && w.timerQueue.nonDaemons == 0 && w.threadCounts.running.Load() == 0
}

// threadCounts counts the threads that are not parked.
type threadCounts struct {
	running atomic.Int64
	// overdue is how many of them have outstayed an event and are not waited for.
	overdue atomic.Int64
	// allParked is set whenever the last of them parks.
	allParked atomic.Bool
}

func (w *realClock) count(delta int64) {
	c := w.threadCounts
	if c == nil {
		return
	}
	running := c.running.Add(delta)
	if running == 0 {
		c.allParked.Store(true)
	}
	if running <= c.overdue.Load() {
		w.notify()
	}
}

func (w *realClock) notify() {
	select {
	case w.changed <- struct{}{}:
	default:
	}
}
