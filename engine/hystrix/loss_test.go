package hystrix_test

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/hystrix"
)

func succeeds(context.Context) (error, error) { return nil, nil }

func returnsProblem(_ context.Context, problem error) (error, error) { return problem, nil }

func TestWorkThatThePoolDropsGetsItsFallbackAtOnce(t *testing.T) {
	e, command := newCommand(t, clock.NewVirtual(), func(c *hystrix.Config) { c.Timeout = clock.Forever })
	pool := e.Pool("p")
	_ = pool.Configure(engine.Config{Kind: engine.Hystrix, Max: 1, WhenFull: engine.Discard})
	_ = pool.Execute(t.Context(), func(ctx context.Context) error { return e.Sleep(ctx, time.Hour) })

	problem, err := hystrix.Run(t.Context(), command, succeeds, returnsProblem)

	if err != nil || !errors.Is(problem, engine.ErrRejected) || !errors.Is(problem, engine.ErrDropped) {
		t.Errorf("the fallback got %v, and the caller %v", problem, err)
	}
	if now := e.Clock().Now(); now != 0 {
		t.Errorf("the caller waited for %v", now)
	}
}

func TestACallWithADoneContextIsNotMade(t *testing.T) {
	e, command := newCommand(t, clock.NewVirtual(), func(*hystrix.Config) {})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()

	_, err := hystrix.Run(ctx, command, succeeds, returnsProblem)

	if submitted := e.Pool("p").Stats().Submitted.Value; !errors.Is(err, context.Canceled) || submitted != 0 {
		t.Errorf("got %v, with %d submitted", err, submitted)
	}
}

func TestACommandUsesThePoolThatHasTakenItsPoolsName(t *testing.T) {
	e, command := newCommand(t, clock.NewVirtual(), func(*hystrix.Config) {})
	_ = e.Pool("p").Shutdown(t.Context())
	_, _ = e.NewPool("p", engine.Defaults(engine.Hystrix))

	if problem, err := hystrix.Run(t.Context(), command, succeeds, returnsProblem); problem != nil || err != nil {
		t.Errorf("the fallback got %v, and the caller %v", problem, err)
	}
}

func buggyWork(context.Context) (error, error) { panic("boom") }

func buggyFallback(context.Context, error) (error, error) { panic("boom") }

func TestPanicsAreLoggedWithTheirStacks(t *testing.T) {
	for _, pool := range []string{"p", ""} {
		e, command := newCommand(t, clock.NewVirtual(), func(c *hystrix.Config) { c.Pool = pool })
		var log strings.Builder
		e.SetLogger(slog.New(slog.NewTextHandler(&log, nil)))

		_, _ = hystrix.Run(t.Context(), command, buggyWork, buggyFallback)

		for _, want := range []string{"command=c", "buggyWork(", "buggyFallback("} {
			if !strings.Contains(log.String(), want) {
				t.Errorf("with the pool %q, the log lacks %s:\n%s", pool, want, &log)
			}
		}
	}
}
