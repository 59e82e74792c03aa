package engine_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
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
	wantErr(t, future.Wait(ctx, clock.Forever, engine.Leave), context.DeadlineExceeded)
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
	wantErr(t, queued.Wait(t.Context(), clock.Forever, engine.Leave), clock.ErrHalted)
	wantErr(t, pool.Execute(t.Context(), untilInterrupted), clock.ErrHalted)
}

func TestNoTaskIsLostOrRunTwiceUnderConcurrentUse(t *testing.T) {
	const goroutines, each = 8, 200
	policies := []engine.FullPolicy{engine.Abort, engine.CallerRuns, engine.Discard, engine.DiscardOldest, engine.Block}
	for seed, kind := range []engine.Kind{engine.JDK, engine.Spring, engine.Tomcat, engine.Hystrix, engine.PerTask} {
		t.Run(fmt.Sprint(kind, " with seed ", seed), func(t *testing.T) {
			draw := func(r *rand.Rand) engine.Config {
				c := engine.Defaults(kind)
				c.Core, c.Queue, c.WhenFull = r.IntN(4), r.IntN(4), policies[r.IntN(len(policies))]
				c.Max, c.KeepAlive = c.Core+1+r.IntN(3), time.Duration(r.IntN(100))*time.Microsecond
				c.WaitForTasks, c.AwaitTermination = true, time.Minute
				return c
			}
			e, pool := realPool(t, draw(rand.New(rand.NewPCG(uint64(seed), goroutines))))
			var runs [goroutines][each]atomic.Int64
			var users sync.WaitGroup
			for g := range runs {
				users.Go(func() {
					r := rand.New(rand.NewPCG(uint64(seed), uint64(g)))
					for i := range each {
						pause := time.Duration(r.IntN(50)) * time.Microsecond
						future, err := pool.Submit(t.Context(), func(ctx context.Context) error {
							runs[g][i].Add(1)
							return e.Sleep(ctx, pause)
						})
						switch action := r.IntN(6); {
						case action == 0:
							wantErr(t, pool.Configure(draw(r)), nil)
						case action == 1:
							pool.Purge()
							e.Snapshot()
						case err != nil:
							wantErr(t, err, engine.ErrRejected)
						case action == 2:
							future.Cancel(i%2 == 0)
						default:
							_ = future.Wait(t.Context(), pause, []engine.OnTimeout{engine.Leave, engine.Cancel, engine.Interrupt}[action-3])
						}
					}
				})
			}
			users.Wait()
			wantErr(t, pool.Shutdown(t.Context()), nil)

			var ran int64
			for g := range runs {
				for i := range each {
					if ran += runs[g][i].Load(); runs[g][i].Load() > 1 {
						t.Errorf("task %d of goroutine %d ran twice", i, g)
					}
				}
			}
			s := pool.Stats()
			equal(t, "completed", s.Completed.Value, ran)
			equal(t, "the tasks accounted for", ran+s.Cancelled.Value+s.Rejected.Value+s.Dropped.Value, goroutines*each)
			equal(t, "the orphans", s.Orphans.Value, 0)
		})
	}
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
		equal(t, "failing", future.Wait(t.Context(), clock.Forever, engine.Leave) != nil, want)
	}
}
