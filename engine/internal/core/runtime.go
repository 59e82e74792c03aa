// Package core is what the engine's packages share and a user does not need: threads and their task contexts, the one
// way to wait, and the record of a call. Its main type is [Runtime]. Packages engine, hystrix, resilience, borrow,
// loader and process call it.
//
// Locks are taken in this order: a future's, a part's, the runtime's, a thread's, and then the scheduler's or the
// event hub's. No thread parks with a lock held.
package core

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/scheduler"
)

// A Runtime holds the threads, the parts and the events of an engine. Its fields stay unexported, because
// engine.Engine is defined as this type.
type Runtime struct {
	clock      scheduler.Scheduler
	modelsJava bool
	events     watch.Hub
	overrun    atomic.Pointer[error]
	closed     atomic.Bool
	// hasDeadlines spares each wait the search of its context, until a deadline has been set.
	hasDeadlines atomic.Bool
	logger       atomic.Pointer[slog.Logger]
	hooks        atomic.Pointer[Hooks] // never nil
	byName       sync.Map              // partKey to *namedPart
	setting      sync.Mutex            // allows one Set at a time; it is taken before every other lock

	_            CacheLine
	calls        atomic.Int64
	threadID     atomic.Int64
	spareWaiters scheduler.Spares[*Waiter]

	mu      scheduler.Mutex
	parts   List[Part] // in the order added
	threads List[*Thread]
	callers List[*Thread] // the threads of no pool
	missing []string
}

// A CacheLine is padding. It keeps the fields that every processor reads apart from the fields that each call writes.
type CacheLine [64]byte

// New returns a runtime on c. engine.NewJavaModel says what modelsJava changes.
func New(c clock.Clock, modelsJava bool) *Runtime {
	rt := &Runtime{
		clock: scheduler.Of(c), modelsJava: modelsJava,
		spareWaiters: scheduler.NewSpares[*Waiter](c), mu: scheduler.NewMutex(c),
	}
	rt.SetHooks(Hooks{})
	return rt
}

// Clock returns the runtime's clock.
func (rt *Runtime) Clock() scheduler.Scheduler { return rt.clock }

// ModelsJava reports whether the runtime loses work where Java's executors do.
func (rt *Runtime) ModelsJava() bool { return rt.modelsJava }

// Events returns the hub to which the runtime publishes.
func (rt *Runtime) Events() *watch.Hub { return &rt.events }

// Hooks is engine.Hooks.
type Hooks struct {
	Started func(pool string, waited time.Duration)
	Dropped func(origin watch.Origin)
}

// SetHooks replaces the runtime's hooks.
func (rt *Runtime) SetHooks(hooks Hooks) { rt.hooks.Store(&hooks) }

// CheckCaller returns the error that refuses a new call because ctx is done or past its deadline, or nil.
// Java takes a call from an interrupted thread, and so does its model.
func (rt *Runtime) CheckCaller(ctx context.Context) error {
	if rt.modelsJava || ctx.Err() == nil {
		return rt.CheckDeadline(ctx)
	}
	return interruption(ctx)
}

// Overrun records that a limit was exceeded, and returns it.
func (rt *Runtime) Overrun(limit error) error {
	rt.overrun.CompareAndSwap(nil, &limit)
	return limit
}

// FirstOverrun returns the first limit that was exceeded, or nil.
func (rt *Runtime) FirstOverrun() error {
	if limit := rt.overrun.Load(); limit != nil {
		return *limit
	}
	return nil
}

// Closed reports whether Close has been called.
func (rt *Runtime) Closed() bool { return rt.closed.Load() }

// Close ends every feed, so that the unwinding is not reported as if it had happened
// in the run. It then drops the queued work, logs what is lost, and ends every thread.
func (rt *Runtime) Close() {
	rt.events.Close()
	if !rt.closed.Swap(true) {
		rt.dropQueuedWork()
	}
	for _, t := range rt.allThreads() {
		t.halt()
	}
	rt.clock.Halt()
}

func (rt *Runtime) dropQueuedWork() {
	for _, part := range rt.allParts() {
		if pool, isExecutor := part.(Executor); isExecutor {
			rt.LogUnfinished("the engine was closed with tasks unfinished", pool.DropQueued())
		}
	}
}

func (rt *Runtime) allThreads() []*Thread {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	return slices.AppendSeq(make([]*Thread, 0, rt.threads.Len()), rt.threads.All())
}
