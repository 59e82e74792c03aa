package hystrix_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/hystrix"
	"github.com/pooltop/pooltop/engine/watch"
)

func fails(context.Context) (error, error) { return nil, errDown }

func TestWhatOpensTheBreaker(t *testing.T) {
	// A spell is some calls, and the pause that follows them.
	type spell struct {
		good, bad int
		pause     time.Duration
	}
	for name, test := range map[string]struct {
		spells []spell
		opens  bool
	}{
		"the volume, half of it failing":     {[]spell{{10, 10, time.Second}}, true},
		"one call short of the volume":       {[]spell{{0, 19, time.Second}}, false},
		"just under half failing":            {[]spell{{11, 10, time.Second}}, false},
		"not before the next snapshot":       {[]spell{{0, 20, 0}}, false},
		"spells that share a window":         {[]spell{{0, 10, 5 * time.Second}, {0, 10, time.Second}}, true},
		"failures that have left the window": {[]spell{{0, 19, 11 * time.Second}, {11, 10, time.Second}}, false},
	} {
		t.Run(name, func(t *testing.T) {
			e, command := newCommand(t, clock.NewVirtual(), func(*hystrix.Config) {})
			for _, s := range test.spells {
				for range s.good {
					_, _ = hystrix.Run(t.Context(), command, succeeds, nil)
				}
				for range s.bad {
					_, _ = hystrix.Run(t.Context(), command, fails, nil)
				}
				_ = e.Sleep(t.Context(), s.pause)
			}

			_, err := hystrix.Run(t.Context(), command, succeeds, nil)

			if errors.Is(err, hystrix.ErrShortCircuited) != test.opens {
				t.Errorf("the next call gave %v", err)
			}
		})
	}
}

func TestNoMoreFallbacksRunThanThereArePermits(t *testing.T) {
	e, command := newCommand(t, clock.NewVirtual(), func(c *hystrix.Config) { c.FallbackPermits = 2 })
	slowFallback := func(ctx context.Context, problem error) (error, error) {
		return problem, e.Sleep(ctx, time.Second)
	}
	call := func(ctx context.Context) error {
		_, err := hystrix.Run(ctx, command, fails, slowFallback)
		return err
	}
	rejected := 0
	for range 3 {
		_ = e.Go(t.Context(), "caller", watch.Origin{}, call, func(_ context.Context, err error) {
			if errors.Is(err, engine.ErrRejected) {
				rejected++
			}
		})
	}

	_ = e.Sleep(t.Context(), time.Minute)

	if rejected != 1 {
		t.Errorf("%d of 3 fallbacks were rejected", rejected)
	}
}
