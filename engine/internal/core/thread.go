package core

import (
	"strconv"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/base/scheduler"
)

// A Thread is a worker or a caller, and what it is doing.
type Thread struct {
	ref watch.ThreadRef
	// namedAfter is the request whose thread this is, if the name is left until somebody asks for it.
	namedAfter       *watch.Origin
	pool             string // empty for a caller
	rt               *Runtime
	link, callerLink Link[*Thread]

	mu        scheduler.Mutex
	task      *TaskContext // nil when idle
	started   time.Duration
	since     time.Duration
	waiter    *Waiter
	fallbacks int // how many nested fallbacks the thread is running
	// orphaned is true if nobody waits for the task. holdings are what the thread's tasks have borrowed.
	orphaned bool
	holdings []heldByTask
}

// NewRef returns a reference with this name and a new ID, for a thread or a slot.
func (rt *Runtime) NewRef(name string) watch.ThreadRef {
	return watch.ThreadRef{ID: rt.threadID.Add(1), Name: name}
}

// Start runs body as the new thread t, which body must end by calling Exit.
func (rt *Runtime) Start(t *Thread, pool, name string, body func()) error {
	t.ref = rt.NewRef(name)
	if scheduler.IsReal(rt.clock) {
		name = t.Ref().Name // before another goroutine can ask
	}
	t.pool = pool
	t.rt = rt
	t.mu = scheduler.NewMutex(rt.clock)
	t.since = rt.clock.Now()
	rt.mu.Lock()
	defer rt.mu.Unlock()
	switch {
	case rt.Closed():
		return clock.ErrHalted
	case rt.threads.Len() >= limits.Threads.Max:
		return rt.Overrun(limits.Threads)
	}
	rt.threads.Push(&t.link, t)
	if pool == "" {
		rt.callers.Push(&t.callerLink, t)
	}
	rt.clock.Go(pool, name, body)
	return nil
}

// Exit removes t from the runtime.
func (t *Thread) Exit() {
	t.rt.mu.Lock()
	defer t.rt.mu.Unlock()
	t.rt.threads.Remove(&t.link)
	t.rt.callers.Remove(&t.callerLink)
}

// Ref identifies t. A nil thread, which stands for a goroutine that the engine
// did not start, has the zero reference.
func (t *Thread) Ref() watch.ThreadRef {
	if t == nil {
		return watch.ThreadRef{}
	}
	if t.ref.Name == "" && t.namedAfter != nil {
		t.ref.Name = t.namedAfter.Load + "-" + strconv.FormatInt(t.namedAfter.Request, 10)
	}
	return t.ref
}

// Owner returns the name of the thread's pool or loader. It is empty for a caller, and for a nil thread.
func (t *Thread) Owner() string {
	if t == nil {
		return ""
	}
	return t.pool
}

// CurrentWait returns what t is doing.
func (t *Thread) CurrentWait() watch.Wait {
	t.mu.Lock()
	defer t.mu.Unlock()
	wait, _ := t.currentWait()
	return wait
}

// currentWait also returns the waiter, if t is in a wait that has yet to be decided. The lock must be held.
func (t *Thread) currentWait() (wait watch.Wait, undecidedWaiter *Waiter) {
	if t.task == nil {
		return watch.Wait{State: watch.Idle}, nil
	}
	wait.State = watch.Running
	if w := t.waiter; w != nil && w.verdict.Load() == undecided {
		wait = watch.Wait{State: w.how.State, Detail: w.how.Detail, Deaf: w.ctx != t.task && w.ctx.Done() == nil}
		undecidedWaiter = w
	}
	if t.fallbacks > 0 {
		wait.State = watch.InFallback
	}
	return wait, undecidedWaiter
}

// Take makes task the thread's task from now on. With nil the thread is idle.
func (t *Thread) Take(task *TaskContext, now time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.take(task, now)
}

func (t *Thread) take(task *TaskContext, now time.Duration) {
	t.task = task
	t.orphaned = false
	t.started = now
	t.since = now
	if task != nil {
		task.thread.Store(t)
	}
}

// Interrupt interrupts the task of every thread of that name, and reports
// whether there was one.
func (rt *Runtime) Interrupt(name string) (found bool) {
	for _, t := range rt.allThreads() {
		if t.Ref().Name != name {
			continue
		}
		if task, _ := t.current(); task != nil {
			task.Interrupt()
			found = true
		}
	}
	return found
}

func (t *Thread) current() (*TaskContext, *Waiter) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.task, t.waiter
}

// halt ends the waits that the scheduler's Halt would not reach: a read from a socket, or the task's own wait for its
// context.
func (t *Thread) halt() {
	task, waiter := t.current()
	if waiter != nil {
		waiter.end(halted)
	}
	if task != nil {
		task.Interrupt()
	}
}

// beginWait shows w as the thread's wait. It reports false if the calling goroutine cannot be this thread, because the
// task has ended or is waiting already.
func (t *Thread) beginWait(task *TaskContext, w *Waiter) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.task != task || t.waiter != nil {
		return false
	}
	t.waiter = w
	t.stateChanged()
	return true
}

func (t *Thread) endWait() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.waiter = nil
	t.stateChanged()
}

// stateChanged restarts the time in the current state. A fallback counts as one state, whatever it waits for.
func (t *Thread) stateChanged() {
	if t.fallbacks == 0 {
		t.since = t.rt.clock.Now()
	}
}

func (t *Thread) countFallback(delta int) {
	if t == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.fallbacks += delta
	t.since = t.rt.clock.Now()
}
