package engine_test

import (
	"context"
	"fmt"
	"log/slog"
	"runtime"
	"strings"
	"testing"
	"time"
	"weak"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
)

var threadKinds = []engine.Kind{engine.JDK, engine.Spring, engine.Tomcat, engine.Hystrix, engine.PerTask}

var fullPolicies = []engine.FullPolicy{
	engine.Abort, engine.CallerRuns, engine.Discard, engine.DiscardOldest, engine.Block,
}

func (r *rig) mustNotRun(context.Context) error {
	r.Error("the task ran")
	return nil
}

func (r *rig) captureLog() *strings.Builder {
	var log strings.Builder
	r.engine.SetLogger(slog.New(slog.NewTextHandler(&log, nil)))
	return &log
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("%q lacks %q", got, want)
	}
}

func TestShutdownFinishesTheQueueOfEveryKind(t *testing.T) {
	for _, kind := range threadKinds {
		t.Run(string(kind), func(t *testing.T) {
			r := newRig(t, kind, func(c *engine.Config) { c.Queue, c.Threshold = 100, 100 })
			for range 100 {
				wantErr(t, r.pool.Execute(t.Context(), r.sleeps(time.Second)), nil)
			}

			wantErr(t, r.pool.Shutdown(t.Context()), nil)

			equal(t, "completed", r.pool.Stats().Completed.Value, 100)
			equal(t, "failed", r.pool.Stats().Failed.Value, 0)
		})
	}
}

func TestShutdownReturnsWhenItsContextEndsAndTheQueueGoesOn(t *testing.T) {
	r := newRig(t, engine.JDK, asIs)
	ctx, cancel := context.WithCancel(t.Context())
	r.submit(func(taskCtx context.Context) error {
		cancel()
		return r.engine.Sleep(taskCtx, time.Second)
	})
	queued := r.submit(r.sleeps(time.Second))

	wantErr(t, r.pool.Shutdown(ctx), context.Canceled)

	wantErr(t, r.await(queued), nil)
}

func TestATaskThatShutsItsOwnPoolDownDoesNotWaitForItself(t *testing.T) {
	r := newRig(t, engine.JDK, asIs)
	own := r.submit(r.pool.Shutdown)
	queued := r.submit(r.sleeps(time.Second))

	wantText(t, fmt.Sprint(r.await(own)), "one of its own tasks")
	wantErr(t, r.await(queued), nil)
}

func TestShutdownFailsIfItsQueueIsDroppedMeanwhile(t *testing.T) {
	r := newRig(t, engine.JDK, asIs)
	log := r.captureLog()
	r.submit(r.sleeps(time.Hour))
	r.submit(r.mustNotRun)
	_ = r.engine.Go(t.Context(), "impatient", watch.Origin{}, func(ctx context.Context) error {
		_ = r.engine.Sleep(ctx, time.Second)
		return r.pool.ShutdownNow(ctx)
	}, nil)

	wantErr(t, r.pool.Shutdown(t.Context()), engine.ErrDropped)
	wantText(t, log.String(), "pool=p dropped=1 interrupted=1")
}

func TestShutdownWaitsForATaskThatRunsOnItsCaller(t *testing.T) {
	r := newRig(t, engine.JDK, func(c *engine.Config) { c.Queue, c.WhenFull = 0, engine.CallerRuns })
	r.submit(r.sleeps(time.Second))
	var fromInside error
	_ = r.engine.Go(t.Context(), "caller", watch.Origin{}, func(ctx context.Context) error {
		return r.pool.Execute(ctx, func(ctx context.Context) error {
			_ = r.engine.Sleep(ctx, time.Minute)
			fromInside = r.pool.Shutdown(ctx)
			return nil
		})
	}, nil)
	r.pass(time.Millisecond)

	wantErr(t, r.pool.Shutdown(t.Context()), nil)

	equal(t, "completed", r.pool.Stats().Completed.Value, 2)
	wantText(t, fmt.Sprint(fromInside), "one of its own tasks")
}

func TestAHystrixConfigNeedsNoThreshold(t *testing.T) {
	r := newRig(t, engine.Hystrix, func(c *engine.Config) { *c = engine.Config{Kind: c.Kind, Max: 1, Queue: 10} })
	for range 10 {
		wantErr(t, r.pool.Execute(t.Context(), r.sleeps(time.Second)), nil)
	}
}

func TestCloseReportsWhatItDrops(t *testing.T) {
	r := newRig(t, engine.JDK, asIs)
	log := r.captureLog()
	r.submit(r.sleeps(time.Hour))
	queued := r.submit(r.mustNotRun)
	r.submit(r.mustNotRun)
	r.submit(r.mustNotRun).Cancel(false)
	r.pass(time.Second)

	r.engine.Close()
	r.engine.Close()

	wantText(t, log.String(), "pool=p dropped=2 interrupted=1\n")
	equal(t, "the lines of the log", strings.Count(log.String(), "\n"), 1)
	equal(t, "dropped", r.pool.Stats().Dropped.Value, 2)
	wantErr(t, r.await(queued), engine.ErrDropped)
}

func TestCloseIsSilentIfNothingIsLost(t *testing.T) {
	r := newRig(t, engine.JDK, asIs)
	log := r.captureLog()
	wantErr(t, r.await(r.submit(r.sleeps(time.Second))), nil)
	r.engine.Close()
	equal(t, "the log", log.String(), "")
}

func TestAShutDownPoolRejectsUnderEveryPolicy(t *testing.T) {
	for _, policy := range fullPolicies {
		t.Run(string(policy), func(t *testing.T) {
			r := newRig(t, engine.JDK, func(c *engine.Config) { c.WhenFull = policy })
			wantErr(t, r.pool.Shutdown(t.Context()), nil)
			wantErr(t, r.pool.Execute(t.Context(), r.mustNotRun), engine.ErrRejected)
		})
	}
}

func TestWorkForAMissingPoolIsRefused(t *testing.T) {
	r := newRig(t, engine.JDK, asIs)
	ctx := t.Context()
	for _, name := range []string{"typo", ""} {
		_, err := r.engine.Submit(ctx, name, r.mustNotRun)
		wantErr(t, err, engine.ErrNoPool)
		wantErr(t, r.engine.Execute(ctx, name, r.mustNotRun), engine.ErrNoPool)
	}
	equal(t, "the missing pools", strings.Join(r.engine.Snapshot().MissingPools, " "), "default typo")

	missing := r.engine.Pool("typo")
	_, err := missing.Submit(ctx, r.mustNotRun)
	wantErr(t, err, engine.ErrNoPool)
	wantErr(t, missing.Execute(ctx, r.mustNotRun), engine.ErrNoPool)
	wantErr(t, missing.Configure(r.config), engine.ErrNoPool)
	wantErr(t, missing.Shutdown(ctx), engine.ErrNoPool)
	wantErr(t, missing.ShutdownNow(ctx), engine.ErrNoPool)
	missing.Purge()
	equal(t, "knowing its size", missing.Stats().Size.Known, false)
}

func TestTheListOfMissingPoolsIsBounded(t *testing.T) {
	r := newRig(t, engine.JDK, asIs)
	for i := range 1000 {
		_ = r.engine.Execute(t.Context(), fmt.Sprint(i, strings.Repeat("x", 2000)), r.mustNotRun)
	}
	missing := r.engine.Snapshot().MissingPools
	equal(t, "the number of names", len(missing), 100)
	equal(t, "the length of a name", len(missing[0]), 1000)
}

func TestTheFutureOfADroppedTaskEnds(t *testing.T) {
	for name, test := range map[string]struct {
		policy engine.FullPolicy
		drop   func(r *rig, queued *engine.Future) (dropped *engine.Future)
	}{
		"discard": {engine.Discard, func(r *rig, _ *engine.Future) *engine.Future {
			return r.submit(r.mustNotRun)
		}},
		"discard-oldest": {engine.DiscardOldest, func(r *rig, queued *engine.Future) *engine.Future {
			r.submit(r.sleeps(0))
			return queued
		}},
		"ShutdownNow": {engine.Abort, func(r *rig, queued *engine.Future) *engine.Future {
			wantErr(r.T, r.pool.ShutdownNow(r.Context()), nil)
			return queued
		}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, engine.JDK, func(c *engine.Config) { c.Queue, c.WhenFull = 1, test.policy })
			r.submit(r.sleeps(time.Second))
			dropped := test.drop(r, r.submit(r.sleeps(time.Second)))

			wantErr(t, r.await(dropped), engine.ErrDropped)
			equal(t, "the wait", r.now(), 0)
		})
	}
}

func TestACallWithADoneContextIsRefused(t *testing.T) {
	r := newRig(t, engine.JDK, asIs)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()

	_, err := r.pool.Submit(ctx, r.mustNotRun)

	wantErr(t, err, context.Canceled)
	wantErr(t, r.pool.Execute(ctx, r.mustNotRun), context.Canceled)
	r.pass(time.Second)
}

func TestATimeoutIsADeadlineExceeded(t *testing.T) {
	r := newRig(t, engine.JDK, asIs)
	err := r.submit(r.sleeps(time.Hour)).Wait(t.Context(), time.Second, engine.ThenInterrupt)
	wantErr(t, err, context.DeadlineExceeded)
}

func panics(context.Context) error { panic("boom") }

func TestAPanicIsLoggedWithItsStack(t *testing.T) {
	for name, start := range map[string]func(*rig){
		"Execute": func(r *rig) { _ = r.pool.Execute(r.Context(), panics) },
		"Submit":  func(r *rig) { r.submit(panics) },
		"Go":      func(r *rig) { _ = r.engine.Go(r.Context(), "caller", watch.Origin{}, panics, nil) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, engine.JDK, asIs)
			log := r.captureLog()
			start(r)
			r.pass(time.Second)
			wantText(t, log.String(), "engine_test.panics(")
		})
	}
}

func TestATerminatedPoolFreesItsNameAndItsMemory(t *testing.T) {
	e := engine.New(clock.NewVirtual())
	defer e.Close()
	first, err := e.NewPool("batch", engine.Defaults(engine.Tomcat))
	wantErr(t, err, nil)
	wantErr(t, first.Shutdown(t.Context()), nil)

	second, err := e.NewPool("batch", engine.Defaults(engine.JDK))

	wantErr(t, err, nil)
	wantErr(t, first.Shutdown(t.Context()), nil)
	equal(t, "the pool of that name", e.Pool("batch"), second)
	equal(t, "the number of pools", len(e.Snapshot().Pools), 1)

	wantErr(t, second.Shutdown(t.Context()), nil)
	terminated := weak.Make(second)
	runtime.GC()
	equal(t, "the terminated pool", terminated.Value(), nil)
}

func TestAConfigNeedsOnlyItsSizes(t *testing.T) {
	r := newRig(t, engine.JDK, func(c *engine.Config) { *c = engine.Config{Core: 2, Max: 2} })
	wantErr(t, r.config.Validate(), nil)
	for range 2 {
		wantErr(t, r.pool.Execute(engine.WithTenant(t.Context(), "acme"), r.sleeps(time.Second)), nil)
	}

	wantErr(t, r.pool.Execute(t.Context(), r.mustNotRun), engine.ErrRejected)

	worker := r.engine.Snapshot().Pools[0].Workers[0]
	equal(t, "the worker's name", worker.Name, "p-thread-1")
	equal(t, "the worker's tenant", worker.Tenant, "acme")
	r.configure(sized(3, 3, 0))
}
