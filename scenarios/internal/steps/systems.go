package steps

import (
	"cmp"
	"context"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
)

// anonymous is the user of a load that names none.
const anonymous = "anonymous"

type userKey struct{}

// WithUser returns a context whose start and leave steps act for that user.
func WithUser(ctx context.Context, user string) context.Context {
	return context.WithValue(ctx, userKey{}, user)
}

func userOf(ctx context.Context) string {
	user, _ := ctx.Value(userKey{}).(string)
	return cmp.Or(user, anonymous)
}

func (s *step) db(ctx context.Context) (Result, error) {
	tenant, err := engine.Tenant(ctx)
	if err != nil {
		return Result{}, err
	}
	return Result{}, s.blockUninterruptibly(ctx, engine.Activity{State: watch.Reading, Detail: tenant + "'s database"})
}

func (s *step) populate(ctx context.Context) (Result, error) {
	_, err := s.Loaders[s.settings.Load().Target].Run(ctx)
	return Result{}, err
}

// A starter is a start step.
type starter struct {
	*step
	// burst keeps processes that start one another in no time from holding the virtual clock still.
	burst limits.Burst
}

func (s *starter) start(ctx context.Context) (Result, error) {
	if err := s.burst.Count(limits.StartsAtOnce, s.Engine.Clock().Now()); err != nil {
		return Result{}, err
	}
	settings := s.settings.Load()
	user := userOf(ctx)
	// A process ends with its user's scope, which a leave step ends, and not with the request that starts it.
	detached := WithUser(context.WithoutCancel(ctx), user)
	_, err := s.Processes.Start(detached, s.Definition(settings.Target), user, settings.Pools...)
	return Result{}, err
}

func (s *step) leave(ctx context.Context) (Result, error) {
	user := cmp.Or(s.settings.Load().Target, userOf(ctx))
	s.Engine.Publish(ctx, &watch.Event{Kind: watch.Changed, Text: user + " leaves"})
	s.Processes.Leave(user)
	return Result{}, nil
}

// Task makes an engine's task of an action whose result nobody needs.
func Task(action Action) engine.Task {
	return func(ctx context.Context) error {
		_, err := action(ctx)
		return err
	}
}
