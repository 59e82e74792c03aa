package core

import (
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
)

// A SnapshotBuilder is a snapshot in the making.
type SnapshotBuilder struct {
	watch.Snapshot
	waits []pendingWait
}

type pendingWait struct {
	thread *watch.Thread
	waiter *Waiter
	on     Resource
}

// Snapshot describes every part and every thread.
func (rt *Runtime) Snapshot() watch.Snapshot {
	var s SnapshotBuilder
	for _, part := range rt.allParts() {
		part.Describe(&s)
	}
	callers := slices.DeleteFunc(rt.allThreads(), func(t *Thread) bool { return t.pool != "" })
	s.Callers = make([]watch.Thread, len(callers))
	for i, t := range callers {
		s.Describe(t, &s.Callers[i])
	}
	s.findHolders()

	rt.mu.Lock()
	defer rt.mu.Unlock()
	s.MissingPools = slices.Clone(rt.missing)
	s.At = rt.clock.Now()
	return s.Snapshot
}

// Describe writes what t is doing to view, which must stay where it is until
// the survey is over.
func (s *SnapshotBuilder) Describe(t *Thread, view *watch.Thread) {
	t.mu.Lock()
	defer t.mu.Unlock()
	*view = watch.Thread{ThreadRef: t.ref, State: watch.Idle, Since: t.since}
	task, w := t.task, t.waiter
	if task == nil {
		return
	}
	view.State, view.Started, view.Tenant = watch.Running, t.started, task.Tenant
	view.Call, view.Origin, view.Interrupted = task.call, task.origin, task.interrupted.Load()
	if w != nil && w.verdict.Load() == undecided {
		view.State, view.Detail = w.how.State, w.how.Detail
		view.Deaf = w.ctx != task && w.ctx.Done() == nil
		if deadline := time.Duration(w.deadline.Load()); deadline != clock.Forever {
			view.Deadline = watch.Known(deadline)
		} else if w.how.On != nil && (view.Deaf || !task.interruptDue.Load()) {
			s.waits = append(s.waits, pendingWait{view, w, w.how.On})
		}
	}
	if t.fallbacks > 0 {
		view.State = watch.InFallback
	}
}

// findHolders comes last because it takes the locks of other parts.
func (s *SnapshotBuilder) findHolders() {
	listed := map[string]bool{"": true}
	for _, wait := range s.waits {
		name, holders := wait.on.Holders()
		wait.thread.WaitsFor = name
		if !listed[name] {
			listed[name] = true
			s.Resources = append(s.Resources, watch.Resource{Name: name, Holders: holders()})
		}
	}
	// On a real clock a waiter may have become a holder meanwhile, and would seem
	// to wait for itself.
	for _, wait := range s.waits {
		if wait.waiter.verdict.Load() != undecided {
			wait.thread.WaitsFor = ""
		}
	}
}
