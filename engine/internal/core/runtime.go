// Package core is what pools, commands and locks share: threads and their task
// contexts, the one way to wait, and the record of a call.
//
// Locks are taken in this order: a future's, a part's, the runtime's, a
// thread's, then the clock's or the event hub's. Nothing parks with one held.
package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
)

// A Runtime is the inside of an engine.Engine. Its fields stay unexported,
// because that type is defined as this one.
type Runtime struct {
	clock   clock.Clock
	events  watch.Hub
	overrun atomic.Pointer[error]
	closed  atomic.Bool
	logger  atomic.Pointer[slog.Logger]
	byName  sync.Map   // partKey to Part
	setting sync.Mutex // one Set at a time; it comes before every other lock

	_        CacheLine
	calls    atomic.Int64
	threadID atomic.Int64

	mu      sync.Mutex
	parts   []Part // in the order added
	threads List[*Thread]
	missing []string
}

// A CacheLine keeps the fields that every core reads apart from those that each call writes.
type CacheLine [64]byte

// A Part is a pool, a command, a loader or the like.
type Part interface {
	// Describe adds the part to a snapshot.
	Describe(*Survey)
	// Cancel cancels a call, if the part has it.
	Cancel(call int64) bool
}

// A Namespace is a set of parts whose names must differ.
type Namespace string

// Pools of every kind share one namespace.
const (
	Pools    Namespace = "pool"
	Commands Namespace = "command"
	Locks    Namespace = "lock"
	Managers Namespace = "manager"
	Loaders  Namespace = "loader"
)

type partKey struct {
	space Namespace
	name  string
}

// errExists is the error for a name that is taken.
var errExists = errors.New("already exists")

// New returns a runtime on c.
func New(c clock.Clock) *Runtime { return &Runtime{clock: c} }

// Clock returns the runtime's clock.
func (rt *Runtime) Clock() clock.Clock { return rt.clock }

// Events returns the hub to which the runtime publishes.
func (rt *Runtime) Events() *watch.Hub { return &rt.events }

// SetLogger replaces the log of errors that no caller will see.
func (rt *Runtime) SetLogger(logger *slog.Logger) { rt.logger.Store(logger) }

// LogError logs such an error, unless it only comes of the runtime being closed.
func (rt *Runtime) LogError(ctx context.Context, message string, args ...any) {
	if !rt.Closed() {
		cmp.Or(rt.logger.Load(), slog.Default()).ErrorContext(ctx, message, args...)
	}
}

// Add registers a part.
func (rt *Runtime) Add(space Namespace, name string, part Part) error {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	if _, taken := rt.byName.LoadOrStore(partKey{space, name}, part); taken {
		return fmt.Errorf("%s %q %w", space, name, errExists)
	}
	rt.parts = append(rt.parts, part)
	return nil
}

// Rename gives a part another name.
func (rt *Runtime) Rename(space Namespace, old, name string) error {
	if _, taken := rt.byName.LoadOrStore(partKey{space, name}, rt.Find(space, old)); taken {
		return fmt.Errorf("%s %q %w", space, name, errExists)
	}
	rt.byName.Delete(partKey{space, old})
	return nil
}

// Find returns the part of that name, or nil.
func (rt *Runtime) Find(space Namespace, name string) Part {
	found, _ := rt.byName.Load(partKey{space, name})
	part, _ := found.(Part)
	return part
}

// NoteMissing remembers that work was sent to a pool that does not exist.
func (rt *Runtime) NoteMissing(pool string) {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	if i, found := slices.BinarySearch(rt.missing, pool); !found {
		rt.missing = slices.Insert(rt.missing, i, pool)
	}
}

// Cancel asks each part in turn to cancel a call. Searching is slower than an
// index of calls would be, but an index would cost every call a shared lock.
func (rt *Runtime) Cancel(call int64) bool {
	return slices.ContainsFunc(rt.allParts(), func(p Part) bool { return p.Cancel(call) })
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

// Close ends every feed, so that the unwinding is not reported as if it had
// happened in the run, and then every thread.
func (rt *Runtime) Close() {
	rt.events.Close()
	rt.closed.Store(true)
	for _, t := range rt.allThreads() {
		t.halt()
	}
	rt.clock.Halt()
}

func (rt *Runtime) allParts() []Part {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	return slices.Clip(rt.parts)
}

func (rt *Runtime) allThreads() []*Thread {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	return slices.AppendSeq(make([]*Thread, 0, rt.threads.Len()), rt.threads.All())
}
