package steps

import (
	"context"
	"errors"
	"fmt"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/hystrix"
	"github.com/pooltop/pooltop/engine/watch"
)

func (s *step) sleep(ctx context.Context) (Result, error) {
	return Result{}, s.Engine.Sleep(ctx, s.random.Time(s.settings.Load().Time))
}

func (s *step) block(ctx context.Context) (Result, error) {
	return Result{}, s.blockUninterruptibly(ctx, engine.Activity{State: watch.Running, Detail: "a blocking call"})
}

func (s *step) cpu(ctx context.Context) (Result, error) {
	return Result{}, s.Cores.Use(ctx, s.random.Time(s.settings.Load().Time))
}

// blockUninterruptibly shows the thread in an activity for the step's time, which nothing cuts short.
func (s *step) blockUninterruptibly(ctx context.Context, activity engine.Activity) error {
	d := s.random.Time(s.settings.Load().Time)
	if d == 0 {
		return nil
	}
	err := s.Engine.Await(s.Engine.Deaf(ctx), nil, d, activity)
	if errors.Is(err, engine.ErrTimeout) {
		return nil
	}
	return err
}

func (s *step) fail(context.Context) (Result, error) {
	settings := s.settings.Load()
	if settings.BadRequest {
		return Result{}, fmt.Errorf("%w: %s", hystrix.ErrBadRequest, settings.Target)
	}
	return Result{}, errors.New(settings.Target)
}

func (s *step) panic(context.Context) (Result, error) { panic(s.settings.Load().Target) }

func compileHTTP(s *step) Action {
	backend := s.Backends[s.settings.Load().Target]
	return func(ctx context.Context) (Result, error) {
		body, err := backend.Get(ctx)
		return Result{Value: body}, err
	}
}
