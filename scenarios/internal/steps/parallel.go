package steps

import (
	"context"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
)

// A brancher makes a step's call as one branch of a parallel step. If the Join's wait succeeds, result is set. If the
// call is refused, the brancher leaves the Join's other calls.
type brancher = func(ctx context.Context, j *engine.Join, result *Result) error

func (s *step) parallel(ctx context.Context) (total Result, _ error) {
	settings := s.settings.Load()
	j := s.Engine.NewJoin(ctx)
	results := make([]Result, len(s.branches))
	for i, branch := range s.branches {
		if branch.isSkipped() {
			continue
		}
		if err := branch.start(ctx, j, &results[i]); err != nil {
			return Result{}, err
		}
	}
	if err := j.Wait(ctx, settings.Wait, settings.OnTimeout); err != nil {
		return Result{}, err // a task may still be running, and about to write its result
	}
	for _, result := range results {
		total = total.followedBy(result)
	}
	return total, nil
}

func (s *step) submitBranch(ctx context.Context, j *engine.Join, result *Result) error {
	settings := s.settings.Load()
	future, err := s.Engine.Submit(ctx, settings.Target, s.storingIn(result))
	if err != nil {
		j.Leave(ctx, err)
		return err
	}
	wait := clock.Forever
	if settings.HasWait {
		wait = settings.Wait
	}
	return j.Add(ctx, future, wait, settings.OnTimeout)
}
