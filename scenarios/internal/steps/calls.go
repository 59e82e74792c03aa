package steps

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/borrow"
)

func (s *step) submit(ctx context.Context) (Result, error) {
	settings := s.settings.Load()
	task, result := s.asTask()
	if !settings.HasWait {
		return Result{}, s.Engine.Execute(ctx, settings.Target, task)
	}
	future, err := s.Engine.Submit(ctx, settings.Target, task)
	if err == nil {
		err = future.Wait(ctx, settings.Wait, settings.OnTimeout)
	}
	if err != nil {
		return Result{}, err // the task may still be running, and about to write its result
	}
	return *result, nil
}

// deadline fails if do ends late, even if do's last step was deaf and has succeeded.
func (s *step) deadline(ctx context.Context) (Result, error) {
	ctx = s.Engine.WithDeadline(ctx, s.settings.Load().Deadline)
	result, err := s.do(ctx)
	return result, cmp.Or(err, s.Engine.CheckDeadline(ctx))
}

// A borrower is a borrow step. It keeps its pool once the run has that pool.
type borrower struct {
	*step
	pool atomic.Pointer[borrow.Pool]
}

func (s *borrower) borrow(ctx context.Context) (Result, error) {
	settings := s.settings.Load()
	if s.pool.Load() == nil {
		s.pool.CompareAndSwap(nil, s.BorrowPool(settings.Target))
	}
	pool := s.pool.Load()
	if pool == nil {
		return Result{}, fmt.Errorf("the pool %s has not been added yet", settings.Target)
	}
	if settings.Leak {
		return s.holding(ctx, pool.Leak)
	}
	return s.holding(ctx, pool.Do)
}

func compileLock(s *step) Action {
	lock := s.lockNamed(s.settings.Load().Target)
	return func(ctx context.Context) (Result, error) { return s.holding(ctx, lock.Do) }
}

// holding runs the step's do inside hold, which holds a slot or a lock meanwhile.
func (s *step) holding(ctx context.Context, hold func(context.Context, engine.Task) error) (Result, error) {
	task, result := s.asTask()
	err := hold(ctx, task)
	return *result, err
}

// asTask returns the step's do as a task, and the variable in which the task stores its result.
func (s *step) asTask() (engine.Task, *Result) {
	result := new(Result)
	return s.storingIn(result), result
}

// storingIn returns the step's do as a task that stores its result.
func (s *step) storingIn(result *Result) engine.Task {
	return func(ctx context.Context) (err error) {
		*result, err = s.do(ctx)
		return err
	}
}
