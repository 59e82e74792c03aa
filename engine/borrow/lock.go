package borrow

import (
	"context"
	"sync"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// A Lock is held by one goroutine at a time, first come, first served. That goroutine
// may take it again while it holds it. On a real clock it is safe for concurrent use.
type Lock struct {
	rt   *core.Runtime
	name string

	mu sync.Mutex
	// queue has the holder's request at its front.
	queue core.List[*lockRequest]
	// shown lists the lock in the engine only while it is held, so that a lock which the
	// program has let go of can be collected.
	shown core.Link[core.Part]
}

// A lockRequest is one call of Do.
type lockRequest struct {
	// goroutine tells apart the goroutines that share a task's context, and so its thread.
	// It is 0 in a model of Java, where the thread alone is the owner.
	goroutine uint64
	thread    *core.Thread // nil outside the engine's threads
	link      core.Link[*lockRequest]
	granted   core.Waiter
}

func (r *lockRequest) sameOwner(other *lockRequest) bool {
	if r.goroutine != 0 {
		return r.goroutine == other.goroutine
	}
	return r.thread != nil && r.thread == other.thread
}

// NewLock returns a lock that a watcher sees under name.
func NewLock(e *engine.Engine, name string) *Lock {
	return &Lock{rt: (*core.Runtime)(e), name: "lock " + name}
}

// Do holds the lock while task runs. As with sync.Mutex and Java's synchronized, ctx does
// not end the wait for the lock. Only the engine's Close does.
func (l *Lock) Do(ctx context.Context, task engine.Task) error {
	request := &lockRequest{thread: core.TaskOf(ctx).Thread()}
	if !l.rt.ModelsJava() {
		request.goroutine = goroutineID()
	}
	holds := l.join(request)
	defer l.leave(request)
	if !holds {
		if err := l.awaitTurn(ctx, request); err != nil {
			return err
		}
	}
	return task(ctx)
}

// join queues a request, and reports whether its owner holds the lock without waiting.
func (l *Lock) join(request *lockRequest) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.queue.Len() == 0:
		l.rt.Show(&l.shown, (*lockResource)(l))
	case request.sameOwner(l.queue.Front()):
		return true
	}
	l.queue.Push(&request.link, request)
	return l.queue.Len() == 1
}

func (l *Lock) awaitTurn(ctx context.Context, request *lockRequest) error {
	if l.rt.Events().Wants(watch.Noted) {
		l.rt.Publish(&watch.Event{Kind: watch.Noted, Thread: request.thread.Ref(), Text: "blocked on " + l.name})
	}
	wait := core.WaitSpec{State: watch.Blocked, Detail: l.name, Timeout: clock.Forever, On: lockWait{l, request}}
	return l.rt.Wait(l.rt.Deaf(ctx), &request.granted, wait)
}

func (l *Lock) leave(request *lockRequest) {
	l.mu.Lock()
	defer l.mu.Unlock()
	wasQueued := l.queue.Remove(&request.link)
	switch {
	case !wasQueued: // the owner still holds the lock, from an outer call
	case l.queue.Len() == 0:
		l.rt.Hide(&l.shown)
	default:
		l.queue.Front().granted.Grant()
	}
}

// holder returns the thread of the goroutine that holds the lock, if the lock is held.
func (l *Lock) holder() (thread *core.Thread, held bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.queue.Len() == 0 {
		return nil, false
	}
	return l.queue.Front().thread, true
}

// A lockWait is a lock as the resource that one request waits for.
type lockWait struct {
	lock    *Lock
	request *lockRequest
}

// Holders names nothing if another goroutine of the waiter's own task has the lock. That
// goroutine is running, so the thread does not wait for itself.
func (w lockWait) Holders() (string, func() []int64) {
	holder, held := w.lock.holder()
	if !held || holder == w.request.thread {
		return "", nil
	}
	return w.lock.name, func() []int64 { return []int64{holder.Ref().ID} }
}

// lockResource is a Lock as a core.Part.
type lockResource Lock

func (l *lockResource) Cancel(int64) bool { return false }

func (l *lockResource) Describe(s *core.SnapshotBuilder) {
	if holder, held := (*Lock)(l).holder(); held {
		s.Locks = append(s.Locks, watch.Resource{Name: l.name, Holders: []int64{holder.Ref().ID}})
	}
}
