package core

import (
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
)

// A SnapshotBuilder collects a snapshot from the parts of an engine.
type SnapshotBuilder struct {
	watch.Snapshot
	waits []pendingWait
}

// A pendingWait is a wait whose holders have yet to be looked up.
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

// Describe writes what t is doing to view, which must be zero. The builder keeps that pointer, so view must not move
// until the snapshot is complete.
func (s *SnapshotBuilder) Describe(t *Thread, view *watch.Thread) {
	t.mu.Lock()
	defer t.mu.Unlock()
	wait, w := t.currentWait()
	view.ThreadRef = t.ref
	view.State = wait.State
	view.Since = t.since
	task := t.task
	if task == nil {
		return
	}
	view.Detail = wait.Detail
	view.Deaf = wait.Deaf
	view.Started = t.started
	view.Tenant = task.Tenant
	view.Call = task.call
	view.Origin = task.origin
	view.Interrupted = task.interrupted.Load()
	if w == nil {
		return
	}
	if deadline := time.Duration(w.deadline.Load()); deadline != clock.Forever {
		view.Deadline = watch.Known(deadline)
	} else if w.how.On != nil && (view.Deaf || !task.interruptDue.Load()) {
		s.waits = append(s.waits, pendingWait{view, w, w.how.On})
	}
}

// findHolders lists who holds each thing that a thread waits for. It comes last, because it takes the locks of other
// parts.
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
