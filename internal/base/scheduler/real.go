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
	r := newRealClock(nil)
	r.threads.Go(func() {
		for {
			alarm, _, progress := r.awaitAlarm(context.Background(), Forever)
			if progress != Rang {
				return
			}
			alarm.Ring()
		}
	})
	return r
}

// realClock is the scheduler of NewReal, and the base of the stepped one.
type realClock struct {
	start        time.Time
	threads      sync.WaitGroup
	parkSlots    sync.Pool
	threadCounts *threadCounts // nil unless the clock is stepped
	halted       chan struct{}
	halt         func()

	mu         sync.Mutex
	timerQueue timerQueue
	changed    chan struct{} // signals a change to the timers or to the thread counts
	sleepTimer *time.Timer
}

// A parkSlot is where a parked goroutine waits to be woken.
type parkSlot struct {
	parkedThread
	woken chan struct{}
}

func newRealClock(c *threadCounts) *realClock {
	r := &realClock{
		start:        time.Now(),
		threadCounts: c,
		halted:       make(chan struct{}),
		changed:      make(chan struct{}, 1),
		sleepTimer:   time.NewTimer(Forever),
	}
	r.halt = sync.OnceFunc(func() { close(r.halted) })
	r.parkSlots.New = func() any {
		b := &parkSlot{woken: make(chan struct{}, 1)}
		b.wake = func() {
			r.count(+1)
			b.woken <- struct{}{}
		}
		return b
	}
	return r
}

func (r *realClock) sealed() {}

func (r *realClock) Now() time.Duration { return time.Since(r.start) }

func (r *realClock) Instant() time.Duration { return r.Now() }

func (r *realClock) Go(pool, name string, body func()) {
	r.count(+1)
	r.threads.Go(func() {
		defer r.count(-1)
		pprof.Do(context.Background(), pprof.Labels("pool", pool, "worker", name), func(context.Context) { body() })
	})
}

func (r *realClock) After(t *Timer, d time.Duration) time.Duration {
	due := Later(r.Now(), d)
	r.At(t, due)
	return due
}

func (r *realClock) At(t *Timer, instant time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if instant < r.timerQueue.nextDue() {
		r.notify()
	}
	r.timerQueue.set(t, instant)
}

func (r *realClock) Stop(t *Timer) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.timerQueue.remove(t)
}

func (r *realClock) AfterDone(ctx context.Context, alarm Alarm) (stop func()) {
	disarm := context.AfterFunc(ctx, alarm.Ring)
	return func() { disarm() }
}

func (r *realClock) Park(ctx context.Context, p *Parker) error {
	var err error
	r.parkWhile(p, func(woken <-chan struct{}) bool {
		select {
		case <-woken:
			return true
		case <-ctx.Done():
		case <-r.halted:
			err = ErrHalted
		}
		return false
	})
	return err
}

func (r *realClock) ParkIn(ctx context.Context, p *Parker, block, abort func()) {
	defer context.AfterFunc(ctx, abort)()
	blocked := false
	r.parkWhile(p, func(<-chan struct{}) bool {
		blocked = true
		block()
		return false
	})
	if !blocked {
		block()
	}
}

// parkWhile counts the calling thread as parked on p while wait runs, unless p has been unparked already. wait reports
// whether it received the wake-up.
func (r *realClock) parkWhile(p *Parker, wait func(woken <-chan struct{}) bool) {
	b := r.parkSlots.Get().(*parkSlot)
	defer r.parkSlots.Put(b)
	if !p.enter(&b.parkedThread) {
		p.leave(&b.parkedThread)
		return
	}
	r.count(-1)
	taken := wait(b.woken)
	if p.leave(&b.parkedThread) {
		r.count(+1)
	} else if !taken {
		<-b.woken // a wake-up is on its way, and must not reach the slot's next user
	}
}

func (r *realClock) Halt() {
	r.halt()
	r.threads.Wait()
}

// awaitAlarm waits for the next timer to be due, and takes that timer off the queue.
func (r *realClock) awaitAlarm(ctx context.Context, limit time.Duration) (Alarm, time.Duration, Progress) {
	for {
		now := r.Now()
		alarm, due, idle := r.poll(min(now, limit))
		switch {
		case alarm != nil:
			return alarm, due, Rang
		case idle:
			return nil, 0, Idle
		case r.threadCounts != nil && r.threadCounts.allParked.Swap(false):
			return AlarmFunc(func() {}), now, Rang
		case now >= limit:
			return nil, 0, Paused
		}
		r.sleepTimer.Reset(min(due, limit) - now)
		select {
		case <-r.sleepTimer.C:
		case <-r.changed:
		case <-ctx.Done():
			return nil, 0, Paused
		case <-r.halted:
			return nil, 0, Idle
		}
	}
}

func (r *realClock) poll(now time.Duration) (alarm Alarm, due time.Duration, idle bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	due = r.timerQueue.nextDue()
	if due <= now {
		return r.timerQueue.pop(), due, false
	}
	return nil, due, r.threadCounts != nil && r.timerQueue.nonDaemons == 0 && r.threadCounts.running.Load() == 0
}

// threadCounts tells a stepped clock whether its threads have all parked.
type threadCounts struct {
	// running counts the threads that are not parked.
	running atomic.Int64
	// overdue is how many running threads have outlasted settleTimeout, and are not waited for.
	overdue atomic.Int64
	// allParked is set whenever the last running thread parks.
	allParked atomic.Bool
}

func (r *realClock) count(delta int64) {
	c := r.threadCounts
	if c == nil {
		return
	}
	running := c.running.Add(delta)
	if running == 0 {
		c.allParked.Store(true)
	}
	if running <= c.overdue.Load() {
		r.notify()
	}
}

func (r *realClock) notify() {
	select {
	case r.changed <- struct{}{}:
	default:
	}
}
