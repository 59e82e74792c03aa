package resilience_test

// These tests are of a Go service's commands. Package scenarios holds the model of Java to the library's rules.

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/resilience"
	"github.com/pooltop/pooltop/engine/watch"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var errDown = errors.New("down")

// A service has the command c, and the pool p of one worker and two places in its queue.
type service struct {
	*engine.Engine
	t       *testing.T
	command *resilience.Command
}

func newService(t *testing.T, e *engine.Engine, config resilience.Config) service {
	t.Helper()
	t.Cleanup(e.Close)
	e.SetLogger(slog.New(slog.DiscardHandler))
	_, poolErr := e.NewPool("p", engine.Config{Core: 1, Max: 1, Queue: 2})
	command, err := resilience.New(e, "c", config)
	if err := errors.Join(poolErr, err); err != nil {
		t.Fatal(err)
	}
	return service{e, t, command}
}

func virtualService(t *testing.T, config resilience.Config) service {
	t.Helper()
	return newService(t, engine.New(clock.NewVirtual()), config)
}

func (s service) run(ctx context.Context, work engine.Task) error {
	_, err := resilience.Run(ctx, s.command, func(ctx context.Context) (any, error) { return nil, work(ctx) }, nil)
	return err
}

// start makes a call on a new thread. The error is set once the call has returned.
func (s service) start(thread string, work engine.Task) *error {
	result := new(errors.New("unfinished"))
	call := func(ctx context.Context) error { return s.run(ctx, work) }
	done := func(_ context.Context, err error) { *result = err }
	if err := s.Go(s.t.Context(), thread, watch.Origin{}, call, done); err != nil {
		s.t.Fatal(err)
	}
	return result
}

func (s service) pass(d time.Duration) {
	if err := s.Sleep(s.t.Context(), d); err != nil {
		s.t.Fatal(err)
	}
}

func (s service) sleeping(d time.Duration) engine.Task {
	return func(ctx context.Context) error { return s.Sleep(ctx, d) }
}

func (s service) view() watch.Command { return s.Snapshot().Commands[0] }

func failing(context.Context) error { return errDown }

func breakerOf(calls int) resilience.Breaker {
	b := resilience.DefaultBreaker()
	b.Window = resilience.Window{Calls: calls}
	b.Trials = 1
	return b
}

func TestATimeoutStopsRunningWorkAndWithdrawsQueuedWork(t *testing.T) {
	s := virtualService(t, resilience.Config{Pool: "p", Timeout: time.Second})
	running := s.start("a", func(ctx context.Context) error {
		return errors.Join(s.Sleep(context.WithoutCancel(ctx), 2*time.Second), s.Sleep(ctx, time.Hour))
	})
	queued := s.start("b", func(context.Context) error { panic("withdrawn work ran") })
	s.pass(3 * time.Second)
	if !errors.Is(*running, engine.ErrTimeout) || !errors.Is(*queued, engine.ErrTimeout) {
		t.Errorf("the callers got %v and %v", *running, *queued)
	}
	if p := s.Pool("p").Stats(); p.Active.Value != 0 || p.Cancelled.Value != 1 || p.Completed.Value != 1 {
		t.Errorf("%v active, %v cancelled and %v completed", p.Active, p.Cancelled, p.Completed)
	}
}

func TestATimeoutThatCouldNeverFireIsRefused(t *testing.T) {
	e := engine.New(clock.NewVirtual())
	defer e.Close()
	_, err := resilience.New(e, "c", resilience.Config{Timeout: time.Second})
	if rule, ok := errors.AsType[*engine.ConfigError](err); !ok || rule.Key != "timeout" {
		t.Errorf("got %v", err)
	}
}

func TestTheCallerRetriesAndFallsBackWithNoSharedThreads(t *testing.T) {
	s := virtualService(t, resilience.Config{Pool: "p", Timeout: time.Second, Retry: resilience.DefaultRetry()})
	feed := s.Subscribe(10, watch.Retried, watch.FallbackStarted)
	var got string
	call := func(ctx context.Context) (err error) {
		got, err = resilience.Run(ctx, s.command,
			func(context.Context) (string, error) { return "partial", errDown },
			func(_ context.Context, problem error) (string, error) { return problem.Error(), nil })
		return err
	}
	if err := s.Go(t.Context(), "main", watch.Origin{}, call, nil); err != nil {
		t.Fatal(err)
	}
	s.pass(time.Minute)
	events, _ := feed.Read()
	if got != "down" || len(events) != 3 || len(s.Snapshot().Pools) != 1 {
		t.Fatalf("got %q, the events %+v, and %d pools", got, events, len(s.Snapshot().Pools))
	}
	for _, e := range events {
		if e.Thread.Name != "main" {
			t.Errorf("not on the caller: %+v", e)
		}
	}
}

func TestACallerThatLeavesEndsTheCallWhereverItIs(t *testing.T) {
	for name, config := range map[string]resilience.Config{
		"in the work":            {},
		"waiting for the worker": {Pool: "p"},
		"waiting for a permit":   {Permits: 1, MaxWait: clock.Forever},
		"waiting for the rate":   {RateLimit: resilience.RateLimit{Limit: 1, Period: time.Hour, Timeout: time.Hour}},
	} {
		t.Run(name, func(t *testing.T) {
			config.Retry = resilience.DefaultRetry()
			config.Breaker = breakerOf(1)
			s := virtualService(t, config)
			s.start("first", s.sleeping(time.Hour))
			result := s.start("leaver", s.sleeping(time.Hour))
			s.pass(time.Second)
			if err := s.Interrupt("leaver"); err != nil {
				t.Fatal(err)
			}
			s.pass(time.Minute)
			c := s.view()
			if !errors.Is(*result, context.Canceled) || c.Retries.Value != 0 || c.Health.Calls != 0 {
				t.Errorf("got %v, after %v retries, with %d results in the breaker", *result, c.Retries, c.Health.Calls)
			}
			if held := c.Waiting + c.RateLimit.Waiting + s.Pool("p").Stats().Queued.Value; held != 0 {
				t.Errorf("%d places are still held", held)
			}
		})
	}
}

func TestACallerThatLeavesGivesItsTrialBack(t *testing.T) {
	s := virtualService(t, resilience.Config{Breaker: breakerOf(1)})
	_ = s.run(t.Context(), failing)
	s.pass(time.Hour)
	ctx, cancel := context.WithCancel(t.Context())
	_ = s.run(ctx, func(ctx context.Context) error { cancel(); return ctx.Err() })
	if err := s.run(t.Context(), s.sleeping(0)); err != nil || s.view().Breaker != watch.BreakerClosed {
		t.Errorf("the next trial got %v, and left the breaker %s", err, s.view().Breaker)
	}
	if err := s.run(ctx, failing); !errors.Is(err, context.Canceled) || s.view().Calls.Value != 3 {
		t.Errorf("a caller that had left got %v, and there were %v calls", err, s.view().Calls)
	}
}

func TestCancelEndsACallWhereverItIs(t *testing.T) {
	patient := resilience.Retry{Attempts: 2, Backoff: time.Hour}
	for _, newEngine := range []func(clock.Clock) *engine.Engine{engine.New, engine.NewJavaModel} {
		for _, pool := range []string{"", "p"} {
			for _, takes := range []time.Duration{0, time.Hour} {
				s := newService(t, newEngine(clock.NewVirtual()), resilience.Config{Pool: pool, Retry: patient})
				result := s.start("main", func(ctx context.Context) error {
					return errors.Join(s.Sleep(ctx, takes), errDown)
				})
				s.pass(time.Second)
				err := s.Cancel(1)
				s.pass(time.Second)
				if err != nil || !errors.Is(*result, engine.ErrCancelled) || s.Pool("p").Stats().Active.Value != 0 {
					t.Errorf("pool %q, work of %v: Cancel gave %v, and the caller got %v", pool, takes, err, *result)
				}
			}
		}
	}
}

func TestAPanicIsAFailureThatFreesItsPermit(t *testing.T) {
	s := virtualService(t, resilience.Config{Permits: 1})
	err := s.run(t.Context(), func(context.Context) error { panic("boom") })
	if _, panicked := errors.AsType[*engine.PanicError](err); !panicked || s.view().Running.Value != 0 {
		t.Errorf("got %v, with %v running", err, s.view().Running)
	}
}

func TestDroppedWorkAnswersItsCaller(t *testing.T) {
	s := virtualService(t, resilience.Config{Pool: "p"})
	s.start("running", s.sleeping(time.Hour))
	queued := s.start("queued", failing)
	s.pass(time.Second)
	_ = s.Pool("p").ShutdownNow(t.Context())
	s.pass(time.Second)
	if !errors.Is(*queued, engine.ErrDropped) || !errors.Is(*queued, engine.ErrRejected) {
		t.Errorf("got %v", *queued)
	}
}

func TestTheRateLimitsRefusalIsARejection(t *testing.T) {
	s := virtualService(t, resilience.Config{RateLimit: resilience.RateLimit{Limit: 1, Period: time.Second}})
	_ = s.run(t.Context(), failing)
	err := s.run(t.Context(), failing)
	if !errors.Is(err, resilience.ErrRateLimited) || !errors.Is(err, engine.ErrRejected) {
		t.Errorf("got %v", err)
	}
	if limiter := s.view().RateLimit; limiter.Refused.Count != 1 || limiter.Available != watch.Known(0) {
		t.Errorf("the snapshot has %+v", limiter)
	}
}

func TestALiveServiceOffersOnlyTheLayersThatItHas(t *testing.T) {
	s := virtualService(t, resilience.Config{Breaker: breakerOf(5)})
	for _, setting := range s.Settings() {
		if path := string(setting.Path); strings.HasPrefix(path, "commands.") && !strings.Contains(path, ".breaker.") {
			t.Errorf("it offers %s", path)
		}
	}
	if err := s.Set(watch.Change{Path: "commands.c.breaker.window", Value: "1500ms"}); err == nil {
		t.Error("it took a window of 1.5 s")
	}
	if err := s.Set(watch.Change{Path: "commands.c.breaker.mode", Value: "open"}); err != nil {
		t.Fatal(err)
	}
	if err := s.run(t.Context(), failing); !errors.Is(err, resilience.ErrShortCircuited) {
		t.Errorf("got %v", err)
	}
}

func TestWaitersForAPermitThatOnlyTheyHoldAreADeadlock(t *testing.T) {
	s := virtualService(t, resilience.Config{Permits: 1, MaxWait: clock.Forever})
	s.start("main", func(ctx context.Context) error { return s.run(ctx, failing) })
	s.pass(time.Second)
	now := s.Snapshot()
	if main := now.Callers[0]; main.WaitsFor != "a permit of c" || now.Resources[0].Holders[0] != main.ID {
		t.Errorf("got %+v and %+v", main, now.Resources)
	}
}

// On the real clock, timeouts, cancellations, changes and snapshots race with the work.
func TestEveryCallGetsOneAnswerUnderConcurrentUse(t *testing.T) {
	breaker := breakerOf(20)
	breaker.Sleep = time.Millisecond
	breaker.AutoHalfOpen = true
	shared := resilience.Config{
		Retry: resilience.Retry{Attempts: 3}, Breaker: breaker,
		RateLimit: resilience.RateLimit{Limit: 20, Period: time.Millisecond, Timeout: time.Millisecond},
	}
	onPool, onCaller := shared, shared
	onPool.Pool, onPool.Timeout = "p", 100*time.Microsecond
	onCaller.Permits, onCaller.MaxWait = 2, 100*time.Microsecond
	for _, newEngine := range []func(clock.Clock) *engine.Engine{engine.New, engine.NewJavaModel} {
		s := newService(t, newEngine(clock.NewReal()), onPool)
		const callers, each = 8, 100
		var made atomic.Int64
		var running sync.WaitGroup
		for range callers {
			running.Go(func() {
				for range each {
					n := made.Add(1)
					got, err := resilience.Run(t.Context(), s.command, func(ctx context.Context) (int64, error) {
						return n, s.Sleep(ctx, time.Duration(n%3)*80*time.Microsecond)
					}, func(context.Context, error) (int64, error) { return -n, nil })
					if err == nil && got != n && got != -n {
						t.Errorf("call %d got %d", n, got)
					}
					switch n % 20 {
					case 0:
						_ = s.command.Configure(onCaller)
					case 8:
						_ = s.command.Configure(onPool)
					default:
						_ = s.Cancel(n + 3)
						s.Snapshot()
					}
				}
			})
		}
		running.Wait()
		if c := s.view(); c.Calls.Value != callers*each || c.Outcomes.Value.Unfinished != 0 || c.Waiting != 0 {
			t.Errorf("the command ended as %+v", c)
		}
	}
}

func TestACallersDeadlineCountsAgainstTheDependency(t *testing.T) {
	for _, pool := range []string{"", "p"} {
		config := resilience.Config{Pool: pool, Breaker: breakerOf(1), Retry: resilience.DefaultRetry()}
		s := newService(t, engine.New(clock.NewReal()), config)
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		err := s.run(ctx, s.sleeping(time.Hour))
		cancel()
		c := s.view()
		if c.Calls.Value == 0 { // a busy machine let the deadline pass before the call
			continue
		}
		if !errors.Is(err, context.DeadlineExceeded) || c.Breaker != watch.BreakerOpen || c.Retries.Value != 0 {
			t.Errorf("pool %q: got %v, a breaker that is %s, and %v retries", pool, err, c.Breaker, c.Retries)
		}
	}
}

func TestTheCallsOfAJoinRunSideBySide(t *testing.T) {
	for _, test := range []struct {
		wait, took time.Duration
		want       error
	}{
		{clock.Forever, 2500 * time.Millisecond, nil},
		{700 * time.Millisecond, 700 * time.Millisecond, engine.ErrTimeout},   // in the work
		{1200 * time.Millisecond, 1200 * time.Millisecond, engine.ErrTimeout}, // in a backoff
	} {
		s := virtualService(t, resilience.Config{Pool: "p", Retry: resilience.DefaultRetry()})
		if err := s.Pool("p").Configure(engine.Config{Core: 2, Max: 2}); err != nil {
			t.Fatal(err)
		}
		ctx := t.Context()
		join := s.NewJoin(ctx)
		var results [2]int
		for i := range results {
			tries := 0
			failOnce := func(ctx context.Context) (int, error) {
				tries++
				if err := s.Sleep(ctx, time.Second); err != nil || tries == 1 {
					return 0, errDown
				}
				return i + 1, nil
			}
			if err := resilience.Start(ctx, join, s.command, &results[i], failOnce, nil); err != nil {
				t.Fatal(err)
			}
		}
		err := join.Wait(ctx, test.wait, engine.ThenInterrupt)
		if !errors.Is(err, test.want) || s.Clock().Now() != test.took || err == nil && results != [2]int{1, 2} {
			t.Errorf("a wait of %v gave %v and %v after %v", test.wait, results, err, s.Clock().Now())
		}
		s.pass(time.Millisecond)
		if now := s.Snapshot(); len(now.Callers)+now.Pools[0].Active.Value > 0 {
			t.Errorf("a wait of %v left %+v", test.wait, now.Callers)
		}
	}
}
