package borrow_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/borrow"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func newPool(t *testing.T, c clock.Clock, config borrow.Config) (*engine.Engine, *borrow.Pool) {
	t.Helper()
	e := engine.New(c)
	t.Cleanup(e.Close)
	pool, err := borrow.New(e, "db", config)
	if err != nil {
		t.Fatal(err)
	}
	return e, pool
}

// takeTurns has threads a, b and c each hold something for a second, and calls
// meanwhile when half a second has passed. It returns how and when each ended.
func takeTurns(
	t *testing.T, e *engine.Engine, hold func(context.Context, engine.Task) error, meanwhile func(),
) (ends []string) {
	t.Helper()
	for _, name := range []string{"a", "b", "c"} {
		task := func(ctx context.Context) error {
			return hold(ctx, func(ctx context.Context) error {
				return e.Sleep(context.WithoutCancel(ctx), time.Second)
			})
		}
		done := func(_ context.Context, err error) {
			ends = append(ends, fmt.Sprint(name, " ", e.Clock().Now(), " ", err))
		}
		if err := e.Go(t.Context(), name, watch.Origin{}, task, done); err != nil {
			t.Fatal(err)
		}
	}
	_ = e.Sleep(t.Context(), time.Second/2)
	meanwhile()
	_ = e.Sleep(t.Context(), time.Minute)
	return ends
}

func TestBorrowersWaitInTurn(t *testing.T) {
	const shutDown = "500ms rejected because the pool is shut down"
	for name, test := range map[string]struct {
		meanwhile func(*engine.Engine, *borrow.Pool)
		want      []string
	}{
		"left alone": {func(*engine.Engine, *borrow.Pool) {}, []string{"a 1s <nil>", "b 2s <nil>", "c 3s <nil>"}},
		"until an interrupt": {
			func(e *engine.Engine, _ *borrow.Pool) { _ = e.Interrupt("b") },
			[]string{"b 500ms interrupted", "a 1s <nil>", "c 2s <nil>"},
		},
		"until max is raised": {
			func(_ *engine.Engine, p *borrow.Pool) { _ = p.Configure(borrow.Defaults()) },
			[]string{"a 1s <nil>", "b 1.5s <nil>", "c 1.5s <nil>"},
		},
		"until a shutdown": {
			func(_ *engine.Engine, p *borrow.Pool) { p.Shutdown() },
			[]string{"b " + shutDown, "c " + shutDown, "a 1s <nil>"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			e, pool := newPool(t, clock.NewVirtual(), borrow.Config{Max: 1, MaxWait: clock.Forever})
			if got := takeTurns(t, e, pool.Do, func() { test.meanwhile(e, pool) }); !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestALockIsReentrantAndItsWaitIsDeaf(t *testing.T) {
	e, _ := newPool(t, clock.NewVirtual(), borrow.Defaults())
	lock := borrow.NewLock(e, "l")
	twice := func(ctx context.Context, task engine.Task) error {
		return lock.Do(ctx, func(ctx context.Context) error { return lock.Do(ctx, task) })
	}
	got := takeTurns(t, e, twice, func() { _ = e.Interrupt("b") })
	if want := []string{"a 1s <nil>", "b 2s <nil>", "c 3s <nil>"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAPanicFreesItsSlotAndALeakDoesNot(t *testing.T) {
	_, pool := newPool(t, clock.NewVirtual(), borrow.Config{Max: 1})
	nothing := func(context.Context) error { return nil }
	func() {
		defer func() { _ = recover() }()
		_ = pool.Do(t.Context(), func(context.Context) error { panic("boom") })
	}()
	if err := pool.Leak(t.Context(), nothing); err != nil {
		t.Errorf("after a panic: %v", err)
	}
	if err := pool.Do(t.Context(), nothing); !errors.Is(err, engine.ErrRejected) {
		t.Errorf("after a leak: %v", err)
	}
}

func TestNoMoreThanMaxSlotsAreEverLent(t *testing.T) {
	const most = 3
	e, pool := newPool(t, clock.NewReal(), borrow.Config{Max: most, MaxWait: 100 * time.Microsecond})
	var lent atomic.Int64
	var borrowers sync.WaitGroup
	for range 8 {
		borrowers.Go(func() {
			for range 100 {
				_ = pool.Do(t.Context(), func(ctx context.Context) error {
					defer lent.Add(-1)
					if n := lent.Add(1); n > most {
						t.Errorf("%d slots are lent", n)
					}
					return e.Sleep(ctx, 20*time.Microsecond)
				})
			}
		})
	}
	borrowers.Wait()
	if s := pool.Stats(); s.Active.Value != 0 || s.Completed.Value+s.Rejected.Value != 800 {
		t.Errorf("in the end %v are lent, after %v loans and %v rejections", s.Active, s.Completed, s.Rejected)
	}
}

func TestABorrowerWithADoneContextIsRefused(t *testing.T) {
	_, pool := newPool(t, clock.NewVirtual(), borrow.Defaults())
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := pool.Do(ctx, func(context.Context) error { return nil }); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}

func TestAShutDownPoolFreesItsNameWithItsLastSlot(t *testing.T) {
	e, pool := newPool(t, clock.NewVirtual(), borrow.Defaults())
	_ = pool.Do(t.Context(), func(context.Context) error {
		pool.Shutdown()
		if _, err := borrow.New(e, "db", borrow.Defaults()); err == nil {
			t.Error("the name is free while a slot is on loan")
		}
		return nil
	})
	if _, err := borrow.New(e, "db", borrow.Defaults()); err != nil {
		t.Error(err)
	}
}

func TestTheSlotThatWasReturnedLastIsLentNext(t *testing.T) {
	e, pool := newPool(t, clock.NewVirtual(), borrow.Defaults())
	nothing := func(context.Context) error { return nil }
	_ = pool.Do(t.Context(), func(ctx context.Context) error { return pool.Do(ctx, nothing) }) // db-1 comes back last
	feed := e.Subscribe(1, watch.WorkStarted)

	_ = pool.Do(t.Context(), nothing)

	if events, _ := feed.Read(); events[0].Worker.Name != "db-1" {
		t.Errorf("it lent %s", events[0].Worker.Name)
	}
}
