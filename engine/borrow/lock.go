package borrow

import (
	"context"
	"sync"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// A Lock is held by one thread at a time, first come, first served. The engine's
// threads may take it again while they hold it; other goroutines may not, because
// nothing tells them apart.
type Lock struct {
	rt   *core.Runtime
	name string

	mu sync.Mutex
	// line has the holder at its front.
	line core.List[*claim]
}

type claim struct {
	thread *core.Thread
	link   core.Link[*claim]
	turn   core.Waiter
}

// NewLock returns a lock that a watcher sees under name.
func NewLock(e *engine.Engine, name string) *Lock {
	l := &Lock{rt: (*core.Runtime)(e), name: "lock " + name}
	_ = l.rt.Add(core.Locks, name, (*lockResource)(l)) // a second of that name works too, but its holder is not shown
	return l
}

// Do holds the lock while task runs. As with Java's synchronized, nothing but
// the engine's Close ends the wait for it.
func (l *Lock) Do(ctx context.Context, task engine.Task) error {
	c := &claim{thread: core.ScopeOf(ctx).Thread()}
	holds := l.join(c)
	defer l.leave(c)
	if !holds {
		if l.rt.Events().Wants(watch.Noted) {
			l.rt.Publish(&watch.Event{Kind: watch.Noted, Thread: c.thread.Ref(), Text: "blocked on " + l.name})
		}
		wait := core.Wait{State: watch.Blocked, Detail: l.name, Timeout: clock.Forever, On: (*lockResource)(l)}
		if err := l.rt.Wait(context.WithoutCancel(ctx), &c.turn, wait); err != nil {
			return err
		}
	}
	return task(ctx)
}

// join reports whether the claim's thread holds the lock without waiting.
func (l *Lock) join(c *claim) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.line.Len() > 0 && c.thread != nil && l.line.Front().thread == c.thread {
		return true
	}
	l.line.Push(&c.link, c)
	return l.line.Len() == 1
}

func (l *Lock) leave(c *claim) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.line.Remove(&c.link) && l.line.Len() > 0 {
		l.line.Front().turn.Grant()
	}
}

type lockResource Lock

func (l *lockResource) Holders() (string, func() []int64) {
	return l.name, func() []int64 {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.line.Len() == 0 {
			return nil
		}
		return []int64{l.line.Front().thread.Ref().ID}
	}
}

func (l *lockResource) Cancel(int64) bool { return false }

func (l *lockResource) Describe(s *core.Survey) {
	name, list := l.Holders()
	if holders := list(); len(holders) > 0 {
		s.Locks = append(s.Locks, watch.Resource{Name: name, Holders: holders})
	}
}
