package engine_test

import (
	"context"
	"runtime"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
)

func realPool(t *testing.T, config engine.Config) (*engine.Engine, *engine.Pool) {
	t.Helper()
	e := engine.New(clock.NewReal())
	t.Cleanup(e.Close)
	pool, err := e.NewPool("p", config)
	if err != nil {
		t.Fatal(err)
	}
	return e, pool
}

func untilInterrupted(ctx context.Context) error {
	<-ctx.Done()
	return context.Cause(ctx)
}

func TestAWaitHonoursAnyContextOnTheRealClock(t *testing.T) {
	_, pool := realPool(t, engine.Defaults(engine.JDK))
	future, err := pool.Submit(t.Context(), untilInterrupted)
	wantErr(t, err, nil)

	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	wantErr(t, future.Wait(ctx, clock.Forever, engine.ThenLeave), context.DeadlineExceeded)
}

func TestCloseEndsTasksAndTheirWaiters(t *testing.T) {
	e, pool := realPool(t, engine.Defaults(engine.JDK))
	began, ended := make(chan struct{}), make(chan error, 1)
	wantErr(t, pool.Execute(t.Context(), func(ctx context.Context) error {
		close(began)
		ended <- untilInterrupted(ctx)
		return nil
	}), nil)
	queued, _ := pool.Submit(t.Context(), untilInterrupted)
	<-began

	e.Close()

	wantErr(t, <-ended, engine.ErrInterrupted)
	wantErr(t, queued.Wait(t.Context(), clock.Forever, engine.ThenLeave), clock.ErrHalted)
	wantErr(t, pool.Execute(t.Context(), untilInterrupted), clock.ErrHalted)
}

func TestATaskThatEndsItsGoroutineFailsAndIsReplaced(t *testing.T) {
	_, pool := realPool(t, engine.Defaults(engine.JDK))
	for _, want := range []bool{true, false} {
		future, _ := pool.Submit(t.Context(), func(context.Context) error {
			if want {
				runtime.Goexit()
			}
			return nil
		})
		equal(t, "failing", future.Wait(t.Context(), clock.Forever, engine.ThenLeave) != nil, want)
	}
}
