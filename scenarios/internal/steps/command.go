package steps

import (
	"context"
	"sync/atomic"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/hystrix"
	"github.com/pooltop/pooltop/engine/resilience"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios/internal/backend"
)

// A commandStep is a command step. Either hystrix or guarded is set, by the command's kind.
type commandStep struct {
	*step
	hystrix *hystrix.Command
	guarded *resilience.Command
	// attempts is the path of the setting that allows a guarded command's retries.
	attempts watch.Path
	// work is runOnce, bound once so that a call allocates nothing for it.
	work    Action
	degrade func(context.Context, error) (Result, error)
}

func newCommandStep(s *step) *commandStep {
	name := s.settings.Load().Target
	command := &commandStep{
		step: s, hystrix: s.Commands[name], guarded: s.Guarded[name],
		attempts: watch.CommandSection.Entry(name).Key("retry.attempts"),
		degrade:  s.degradingFallback(),
	}
	command.work = command.runOnce
	return command
}

// runOnce is the work of one attempt. A backend that fails the attempt is told whose attempt it was.
func (s *commandStep) runOnce(ctx context.Context) (Result, error) {
	result, err := s.do(ctx)
	if err != nil {
		backend.NoteCommandError(s.settings.Load().Target, err)
	}
	return result, err
}

func (s *commandStep) call(ctx context.Context) (result Result, err error) {
	if s.guarded != nil {
		result, err = resilience.Run(ctx, s.guarded, s.markingRetries(), s.degrade)
	} else {
		result, err = hystrix.Run(ctx, s.hystrix, s.work, s.degrade)
	}
	if err == nil && s.Engine.Watched(watch.Noted) {
		s.Engine.Publish(ctx, &watch.Event{Kind: watch.Noted, Text: "get result=" + result.String()})
	}
	return result, err
}

func (s *commandStep) branch(ctx context.Context, j *engine.Join, result *Result) error {
	if s.guarded != nil {
		return resilience.Start(ctx, j, s.guarded, result, s.markingRetries(), s.degrade)
	}
	return hystrix.Start(ctx, j, s.hystrix, result, s.work, s.degrade)
}

// markingRetries returns the work for one call. From its second run on, backends count its requests as retries.
func (s *commandStep) markingRetries() Action {
	var hasRun atomic.Bool
	return func(ctx context.Context) (Result, error) {
		if hasRun.Swap(true) {
			ctx = backend.Retrying(ctx, s.attempts)
		}
		return s.runOnce(ctx)
	}
}

// degradingFallback returns the step's fallback as a command takes it, or nil if the step has none.
func (s *step) degradingFallback() func(context.Context, error) (Result, error) {
	if s.fallback == nil {
		return nil
	}
	return func(ctx context.Context, _ error) (Result, error) {
		result, err := s.fallback(ctx)
		result.Degraded = true
		return result, err
	}
}
