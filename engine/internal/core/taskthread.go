package core

import (
	"context"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/tasklog"
)

// A TaskThread is a thread that runs one task, outside any pool.
type TaskThread struct {
	Thread  Thread
	Context TaskContext
	Task    func(context.Context) error
	// Done, if not nil, runs last on the same thread, with the task's error or panic.
	// Without Done, that error is logged.
	Done func(context.Context, error)
}

// Go starts a TaskThread with the values of ctx. A snapshot lists the thread among the callers, unless it has an
// owner, which must then describe the thread.
func (rt *Runtime) Go(ctx context.Context, r *TaskThread, owner, name string, origin watch.Origin) error {
	r.Context.Inherit(ctx, origin)
	if name == "" && origin.Load != "" {
		r.Thread.namedAfter = &r.Context.origin
	}
	r.Thread.take(&r.Context, rt.clock.Now()) // no other goroutine knows the thread yet
	return rt.Start(&r.Thread, owner, name, r.run)
}

func (r *TaskThread) run() {
	defer r.Thread.Exit()
	err := Protect(&r.Context, r.Task)
	if r.Done != nil {
		r.Done(&r.Context, err)
	} else if err != nil {
		r.Thread.rt.LogFailure(&r.Context, tasklog.Failed, err)
	}
}
