package borrow_test

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"testing"
	"testing/synctest"
	"weak"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/borrow"
	"github.com/pooltop/pooltop/engine/clock"
)

// inATask runs task on a worker of a new engine, with a new lock.
func inATask(t *testing.T, task func(ctx context.Context, e *engine.Engine, lock *borrow.Lock) error) {
	t.Helper()
	e := engine.New(clock.NewReal())
	defer e.Close()
	pool, _ := e.NewPool("p", engine.Defaults(engine.JDK))
	lock := borrow.NewLock(e, "counter")
	future, err := pool.Submit(t.Context(), func(ctx context.Context) error { return task(ctx, e, lock) })
	if err := errors.Join(err, future.Wait(t.Context(), clock.Forever, engine.ThenLeave)); err != nil {
		t.Error(err)
	}
}

func TestALockExcludesTheGoroutinesOfOneTask(t *testing.T) {
	count := 0
	increment := func(ctx context.Context) error {
		before := count
		runtime.Gosched()
		count = before + 1
		return ctx.Err()
	}
	inATask(t, func(ctx context.Context, _ *engine.Engine, lock *borrow.Lock) error {
		var adders sync.WaitGroup
		for range 8 {
			adders.Go(func() {
				for range 100 {
					_ = lock.Do(ctx, increment)
				}
			})
		}
		adders.Wait()
		return nil
	})
	if count != 800 {
		t.Errorf("the count is %d, want 800", count)
	}
}

func TestAGoroutineThatTheHolderStartsWaitsItsTurnAndIsNoDeadlock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		inATask(t, func(ctx context.Context, e *engine.Engine, lock *borrow.Lock) error {
			var child sync.WaitGroup
			defer child.Wait()
			return lock.Do(ctx, func(ctx context.Context) error {
				entered := false
				child.Go(func() {
					_ = lock.Do(ctx, func(context.Context) error {
						entered = true
						return nil
					})
				})
				synctest.Wait()
				if entered {
					t.Error("the goroutine got in while the lock was held")
				}
				if waitsFor := e.Snapshot().Pools[0].Workers[0].WaitsFor; waitsFor != "" {
					t.Errorf("the holder is shown waiting for %s", waitsFor)
				}
				return nil
			})
		})
	})
}

func TestAnyGoroutineMayTakeALockAgain(t *testing.T) {
	e, _ := newPool(t, clock.NewVirtual(), borrow.Defaults())
	lock := borrow.NewLock(e, "l")
	locksHeld := 0
	err := lock.Do(t.Context(), func(context.Context) error {
		return lock.Do(t.Context(), func(context.Context) error {
			locksHeld = len(e.Snapshot().Locks)
			return nil
		})
	})
	if err != nil || locksHeld != 1 {
		t.Errorf("got %v, with %d locks held", err, locksHeld)
	}
}

func TestTheEngineKeepsNoLockThatIsFree(t *testing.T) {
	e, _ := newPool(t, clock.NewVirtual(), borrow.Defaults())
	lock := borrow.NewLock(e, "order 17")
	_ = lock.Do(t.Context(), func(context.Context) error { return nil })
	unused := weak.Make(lock)
	runtime.GC()
	if unused.Value() != nil {
		t.Error("the lock is still in memory")
	}
}
