package steps

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/scenarios/internal/backend"
	"github.com/pooltop/pooltop/scenarios/internal/random"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
)

// A retrier is a retry step.
type retrier struct {
	*step
	// burst keeps retries that take no time from holding the virtual clock still for ever.
	burst limits.Burst
}

func (r *retrier) retry(ctx context.Context) (Result, error) {
	settings := r.settings.Load()
	for attempt := 1; ; attempt++ {
		result, err := r.do(ctx)
		if err == nil || attempt >= settings.Attempts || isFinal(ctx, err) || r.Engine.CheckDeadline(ctx) != nil {
			return result, err
		}
		if err := r.burst.Count(limits.RetriesAtOnce, r.Engine.Clock().Now()); err != nil {
			return Result{}, err
		}
		if err := r.backOff(ctx, r.pauseAfter(attempt, settings)); err != nil {
			return Result{}, err
		}
		if attempt == 1 {
			ctx = backend.Retrying(ctx, settings.Path())
		}
		if r.Engine.Watched(watch.Noted) {
			text := fmt.Sprintf("retry: attempt %d of %d", attempt+1, settings.Attempts)
			r.Engine.Publish(ctx, &watch.Event{Kind: watch.Noted, Text: text, Attempt: attempt + 1})
		}
	}
}

// pauseAfter draws the backoff that follows an attempt.
func (r *retrier) pauseAfter(attempt int, settings *spec.Step) time.Duration {
	pause := r.random.Time(settings.Time)
	if pause > 0 && settings.Multiplier > 1 {
		pause = random.Duration(float64(pause) * math.Pow(settings.Multiplier, float64(attempt-1)))
	}
	return min(pause, settings.MaxBackoff)
}

// backOff sleeps between attempts. With no pause it does not notice an interrupt, so an orphan goes on
// retrying.
func (r *retrier) backOff(ctx context.Context, pause time.Duration) error {
	if pause == 0 {
		return nil
	}
	return r.Engine.Sleep(ctx, pause)
}

// isFinal reports whether an attempt's error rules out another attempt.
func isFinal(ctx context.Context, err error) bool {
	_, overLimit := errors.AsType[limits.Limit](err)
	interrupted := ctx.Err() != nil && errors.Is(err, ctx.Err())
	return overLimit || interrupted || errors.Is(err, clock.ErrHalted)
}
