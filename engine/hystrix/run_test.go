package hystrix_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/hystrix"
	"github.com/pooltop/pooltop/engine/watch"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var errDown = errors.New("down")

func newCommand(t *testing.T, c clock.Clock, adjust func(*hystrix.Config)) (*engine.Engine, *hystrix.Command) {
	t.Helper()
	e := engine.New(c)
	t.Cleanup(e.Close)
	config := hystrix.Defaults()
	config.Pool = "p"
	adjust(&config)
	_, poolErr := e.NewPool("p", engine.Defaults(engine.Hystrix))
	command, err := hystrix.New(e, "c", config)
	if err := errors.Join(poolErr, err); err != nil {
		t.Fatal(err)
	}
	return e, command
}

func TestTheFallbackRunsOnTheThreadThatSawTheProblem(t *testing.T) {
	for name, test := range map[string]struct {
		adjust  func(*hystrix.Config)
		takes   time.Duration
		problem error
		thread  string
	}{
		"a failure":   {func(*hystrix.Config) {}, 0, errDown, "hystrix-p-1"},
		"a timeout":   {func(*hystrix.Config) {}, time.Hour, engine.ErrTimeout, "HystrixTimer-1"},
		"a rejection": {func(c *hystrix.Config) { c.Pool, c.Permits = "", 0 }, 0, engine.ErrRejected, "main"},
		"a short circuit": {
			func(c *hystrix.Config) { c.Breaker.Mode = hystrix.ForcedOpen }, 0, hystrix.ErrShortCircuited, "main",
		},
	} {
		t.Run(name, func(t *testing.T) {
			e, command := newCommand(t, clock.NewVirtual(), test.adjust)
			feed := e.Subscribe(10, watch.FallbackStarted)
			var problem error
			call := func(ctx context.Context) (err error) {
				problem, err = hystrix.Run(ctx, command,
					func(ctx context.Context) (error, error) {
						return nil, errors.Join(e.Sleep(ctx, test.takes), errDown)
					},
					func(_ context.Context, problem error) (error, error) { return problem, nil })
				return err
			}
			err := errors.Join(e.Go(t.Context(), "main", watch.Origin{}, call, nil), e.Sleep(t.Context(), time.Minute))
			if err != nil {
				t.Fatal(err)
			}
			if !errors.Is(problem, test.problem) {
				t.Errorf("the fallback was given %v, want %v", problem, test.problem)
			}
			if events, _ := feed.Read(); len(events) != 1 || events[0].Thread.Name != test.thread {
				t.Errorf("the fallbacks are %+v, want one on %s", events, test.thread)
			}
		})
	}
}

func TestTheCallerGetsTheOriginalProblemIfTheFallbackFails(t *testing.T) {
	_, command := newCommand(t, clock.NewVirtual(), func(*hystrix.Config) {})
	_, err := hystrix.Run(t.Context(), command,
		func(context.Context) (int, error) { return 0, errDown },
		func(context.Context, error) (int, error) { panic("no cache") })
	if !errors.Is(err, errDown) || err.Error() != "down; fallback failed: panic: no cache" {
		t.Errorf("the error is %v", err)
	}
}

func TestABadRequestSkipsTheFallback(t *testing.T) {
	_, command := newCommand(t, clock.NewVirtual(), func(*hystrix.Config) {})
	_, err := hystrix.Run(t.Context(), command,
		func(context.Context) (int, error) { return 0, fmt.Errorf("%w: no id", hystrix.ErrBadRequest) },
		func(context.Context, error) (int, error) { return 1, nil })
	if !errors.Is(err, hystrix.ErrBadRequest) {
		t.Errorf("the error is %v", err)
	}
}

func TestTheBreakerOpensOnErrorsAndClosesOnATrial(t *testing.T) {
	e, command := newCommand(t, clock.NewVirtual(), func(c *hystrix.Config) { c.Breaker.Volume = 2 })
	for i, step := range []struct {
		after      time.Duration
		work, want error
	}{
		{0, errDown, errDown},
		{0, errDown, errDown},
		{0, errDown, errDown}, // the next health snapshot has yet to come
		{time.Second, nil, hystrix.ErrShortCircuited},
		{6 * time.Second, errDown, errDown}, // a trial
		{0, nil, hystrix.ErrShortCircuited},
		{6 * time.Second, nil, nil},
		{0, nil, nil},
	} {
		_ = e.Sleep(t.Context(), step.after)
		_, err := hystrix.Run(t.Context(), command, func(context.Context) (int, error) { return 0, step.work }, nil)
		if !errors.Is(err, step.want) {
			t.Fatalf("call %d gave %v, want %v", i, err, step.want)
		}
	}
}

func TestExactlyOneOfTheWorkAndTheTimerWins(t *testing.T) {
	const callers, each, timeout = 8, 100, 300 * time.Microsecond
	for _, pool := range []string{"p", ""} {
		e, command := newCommand(t, clock.NewReal(), func(c *hystrix.Config) {
			c.Pool, c.Timeout, c.Breaker.Mode = pool, timeout, hystrix.Disabled
		})
		var worked, fellBack, fallbacksRun atomic.Int64
		var running sync.WaitGroup
		for range callers {
			running.Go(func() {
				for i := range time.Duration(each) {
					counter, err := hystrix.Run(t.Context(), command,
						func(ctx context.Context) (*atomic.Int64, error) {
							return &worked, e.Sleep(ctx, 2*timeout*i/each)
						},
						func(context.Context, error) (*atomic.Int64, error) {
							fallbacksRun.Add(1)
							return &fellBack, nil
						})
					if err != nil {
						t.Error(err)
						return
					}
					counter.Add(1)
				}
			})
		}
		running.Wait()

		o := e.Snapshot().Commands[0].Outcomes.Value
		if o.Success != worked.Load() || o.Timeout+o.Rejected != fellBack.Load() ||
			fallbacksRun.Load() != fellBack.Load() {
			t.Errorf("pool %q: %d results and %d of %d fallbacks reached callers, but the outcomes are %+v",
				pool, worked.Load(), fellBack.Load(), fallbacksRun.Load(), o)
		}
	}
}
