package steps

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/hystrix"
	"github.com/pooltop/pooltop/engine/resilience"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios/internal/backend"
)

func compileCommand(s *step) Action {
	var fallback func(context.Context, error) (Result, error)
	if s.fallback != nil {
		fallback = func(ctx context.Context, _ error) (Result, error) {
			result, err := s.fallback(ctx)
			result.Degraded = true
			return result, err
		}
	}
	name := s.settings.Load().Target
	command, guarded := s.Commands[name], s.Guarded[name]
	attempts := watch.CommandSection.Entry(name).Key("retry.attempts")
	return func(ctx context.Context) (result Result, err error) {
		if guarded != nil {
			result, err = resilience.Run(ctx, guarded, s.markingRetries(attempts), fallback)
		} else {
			result, err = hystrix.Run(ctx, command, s.do, fallback)
		}
		if err == nil && s.Engine.Watched(watch.Noted) {
			s.Engine.Publish(ctx, &watch.Event{Kind: watch.Noted, Text: "get result=" + result.String()})
		}
		return result, err
	}
}

// markingRetries returns the step's do for one call. From its second run on, backends count its requests as retries,
// which the setting at that path allows.
func (s *step) markingRetries(attempts watch.Path) Action {
	var hasRun atomic.Bool
	return func(ctx context.Context) (Result, error) {
		if hasRun.Swap(true) {
			ctx = backend.Retrying(ctx, attempts)
		}
		return s.do(ctx)
	}
}

func (s *step) submit(ctx context.Context) (Result, error) {
	settings := s.settings.Load()
	task, result := s.asTask()
	if !settings.Given("wait") {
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

func (s *step) borrow(ctx context.Context) (Result, error) {
	settings := s.settings.Load()
	pool := s.BorrowPool(settings.Target)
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
	return func(ctx context.Context) (err error) {
		*result, err = s.do(ctx)
		return err
	}, result
}
