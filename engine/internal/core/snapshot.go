package core

import (
	"runtime"
	"slices"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/scheduler"
)

// A SnapshotBuilder collects a snapshot from the parts of an engine.
type SnapshotBuilder struct {
	watch.Snapshot
	waits []pendingWait
	// earlier, if not nil, has the lists of threads that a crowd keeps.
	earlier *watch.Snapshot
}

// EarlierWorkers returns the list that a pool of that many workers is to keep, or nil if it must describe them anew.
func (s *SnapshotBuilder) EarlierWorkers(pool string, workers int) []watch.Thread {
	if s.earlier == nil || workers <= watch.Crowd {
		return nil
	}
	if p := s.earlier.Pool(pool); p != nil && len(p.Workers) > watch.Crowd {
		return p.Workers
	}
	return nil
}

// A pendingWait is a wait whose holders have yet to be looked up.
type pendingWait struct {
	thread *watch.Thread
	waiter *Waiter
	on     Resource
}

// Snapshot describes every part and every thread. If earlier is not nil, each crowd of threads keeps the list that it
// has there.
func (rt *Runtime) Snapshot(earlier *watch.Snapshot) watch.Snapshot {
	s := SnapshotBuilder{earlier: earlier}
	for _, part := range rt.allParts() {
		part.Describe(&s)
	}
	s.describeCallers(rt)
	s.findHolders()
	if !rt.modelsJava && scheduler.IsReal(rt.clock) {
		s.Footprint.Cores = watch.Known(float64(runtime.GOMAXPROCS(0)))
	}

	rt.mu.Lock()
	defer rt.mu.Unlock()
	s.MissingPools = slices.Clone(rt.missing)
	s.At = rt.clock.Now()
	return s.Snapshot
}

func (s *SnapshotBuilder) describeCallers(rt *Runtime) {
	rt.mu.Lock()
	if s.earlier != nil && min(len(s.earlier.Callers), rt.callers.Len()) > watch.Crowd {
		rt.mu.Unlock()
		s.Callers = s.earlier.Callers
		return
	}
	callers := slices.AppendSeq(make([]*Thread, 0, rt.callers.Len()), rt.callers.All())
	rt.mu.Unlock() // before any thread's lock is taken
	s.Callers = make([]watch.Thread, len(callers))
	for i, t := range callers {
		s.Describe(t, &s.Callers[i])
	}
}

// Describe writes what t is doing to view, which must be zero. The builder keeps that pointer, so view must not move
// until the snapshot is complete.
func (s *SnapshotBuilder) Describe(t *Thread, view *watch.Thread) {
	t.mu.Lock()
	defer t.mu.Unlock()
	wait, w := t.currentWait()
	view.ThreadRef = t.Ref()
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
	if w.deadline != clock.Forever {
		view.Deadline = watch.Known(w.deadline)
		view.Inherited = w.inherited
	} else if w.how.On != nil && (view.Deaf || !task.interruptDue.Load()) {
		s.waits = append(s.waits, pendingWait{view, w, w.how.On})
	}
}

// findHolders lists who holds each thing that a thread waits for. It comes last, because it takes the locks of other
// parts.
func (s *SnapshotBuilder) findHolders() {
	listed := map[string]bool{"": true}
	for _, wait := range s.waits {
		if join, isJoin := wait.on.(*Join); isJoin {
			wait.thread.WaitsFor = s.listJoin(join, listed)
		} else {
			wait.thread.WaitsFor = s.listResource(wait.on, listed)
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

// listResource adds a resource that is not yet listed, and returns its name.
func (s *SnapshotBuilder) listResource(r Resource, listed map[string]bool) string {
	name, holders := r.Holders()
	if !listed[name] {
		listed[name] = true
		s.Resources = append(s.Resources, watch.Resource{Name: name, Holders: holders()})
	}
	return name
}

// listJoin adds a Join and its parts, and returns its name. The name is empty if every part will end by itself.
func (s *SnapshotBuilder) listJoin(j *Join, listed map[string]bool) string {
	var needed []string
	for _, part := range j.parts() {
		if name := s.listResource(part, listed); name != "" {
			needed = append(needed, name)
		}
	}
	if len(needed) == 0 {
		return ""
	}
	slices.Sort(needed)
	name, _ := j.Holders()
	s.Resources = append(s.Resources, watch.Resource{Name: name, AllOf: slices.Compact(needed)})
	return name
}
