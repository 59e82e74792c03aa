package core

import (
	"context"

	"github.com/pooltop/pooltop/engine/watch"
)

// A Routine is a thread that runs one task, outside any pool.
type Routine struct {
	Thread Thread
	Scope  Scope
	Task   func(context.Context) error
	// Done, if not nil, runs last on the same thread, with the task's error or panic.
	// Without Done, that error is logged.
	Done func(context.Context, error)
}

// Go starts r with the values of ctx. A snapshot lists it among the callers, unless
// it has an owner, which must then describe it.
func (rt *Runtime) Go(ctx context.Context, r *Routine, owner, name string, origin watch.Origin) error {
	r.Scope.Inherit(ctx, origin)
	r.Thread.Take(&r.Scope, rt.clock.Now())
	return rt.Start(&r.Thread, owner, name, r.run)
}

func (r *Routine) run() {
	defer r.Thread.Exit()
	err := Protect(&r.Scope, r.Task)
	if r.Done != nil {
		r.Done(&r.Scope, err)
	} else if err != nil {
		r.Thread.rt.LogFailure(&r.Scope, "task failed", err)
	}
}
