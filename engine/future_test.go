package engine_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
)

func TestOnlyWorkThatOutlastsItsCallerIsOrphaned(t *testing.T) {
	for name, test := range map[string]struct {
		deaf   bool
		then   engine.OnTimeout
		wasted time.Duration
	}{
		"left":                 {false, engine.ThenLeave, 2 * time.Second},
		"cancelled":            {false, engine.ThenCancel, 2 * time.Second},
		"interrupted":          {false, engine.ThenInterrupt, 0},
		"interrupted but deaf": {true, engine.ThenInterrupt, 2 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, engine.JDK, asIs)
			task := r.sleeps(5 * time.Second)
			if test.deaf {
				task = r.blocks(5 * time.Second)
			}

			wantErr(t, r.submit(task).Wait(t.Context(), 3*time.Second, test.then), engine.ErrTimeout)

			r.pass(time.Second)
			worker := r.engine.Snapshot().Pools[0].Workers[0]
			equal(t, "being orphaned", worker.Orphaned.Known, test.wasted > 0)
			if worker.Orphaned.Known {
				equal(t, "the start of that", worker.Orphaned.Value, 3*time.Second)
				equal(t, "the call", worker.Call, 1)
			}
			r.pass(time.Minute)
			equal(t, "the time wasted", r.pool.Stats().Wasted.Value, test.wasted)
			equal(t, "the orphans left", r.pool.Stats().Orphans.Value, 0)
		})
	}
}

func TestWorkThatStartsAfterItsCallerLeftIsAnOrphanFromItsStart(t *testing.T) {
	r := newRig(t, engine.JDK, asIs)
	r.submit(r.sleeps(2 * time.Second))
	wantErr(t, r.submit(r.sleeps(3*time.Second)).Wait(t.Context(), time.Second, engine.ThenLeave), engine.ErrTimeout)
	r.pass(time.Minute)
	equal(t, "the time wasted", r.pool.Stats().Wasted.Value, 3*time.Second)
}

func TestACancelledTaskHoldsItsPlaceUntilAPurge(t *testing.T) {
	r := newRig(t, engine.JDK, sized(1, 1, 1))
	r.submit(r.sleeps(time.Second))
	queued := r.submit(func(context.Context) error {
		t.Error("the cancelled task ran")
		return nil
	})

	equal(t, "the first Cancel", queued.Cancel(false), true)
	equal(t, "the second", queued.Cancel(false), false)

	wantErr(t, r.await(queued), engine.ErrCancelled)
	wantErr(t, r.pool.Execute(t.Context(), r.sleeps(0)), engine.ErrRejected)
	r.pool.Purge()
	wantErr(t, r.await(r.submit(r.sleeps(0))), nil)
}

func TestAPanicFailsItsTaskAndReplacesItsWorker(t *testing.T) {
	r := newRig(t, engine.JDK, asIs)
	err := r.await(r.submit(func(context.Context) error { panic("boom") }))

	caught, ok := errors.AsType[*engine.PanicError](err)
	if !ok || caught.Value != "boom" || !strings.Contains(string(caught.Stack), t.Name()) {
		t.Fatalf("the error is %v, want the panic with its stack", err)
	}
	equal(t, "the workers", strings.Join(r.workerNames(), " "), "p-thread-2")
}

func TestAnInterruptNeverReachesTheNextTask(t *testing.T) {
	r := newRig(t, engine.JDK, asIs)
	first, second := r.submit(r.sleeps(time.Hour)), r.submit(r.sleeps(time.Second))
	r.pass(time.Second)

	wantErr(t, r.engine.Interrupt("p-thread-1"), nil)

	wantErr(t, r.await(first), engine.ErrInterrupted)
	wantErr(t, r.await(second), nil)
}

func TestATaskHasItsSubmittersValuesButNotItsCancellation(t *testing.T) {
	type key struct{}
	r := newRig(t, engine.JDK, asIs)
	ctx, cancel := context.WithCancel(context.WithValue(t.Context(), key{}, "trace"))
	future, err := r.pool.Submit(ctx, func(ctx context.Context) error {
		equal(t, "the value", ctx.Value(key{}), any("trace"))
		return r.engine.Sleep(ctx, time.Second)
	})
	cancel()
	wantErr(t, errors.Join(err, r.await(future)), nil)
}

func TestTheCauseOfAnInterruptedContextIsTheInterrupt(t *testing.T) {
	e, pool := realPool(t, engine.Defaults(engine.JDK))
	cause := make(chan error)
	future, _ := pool.Submit(t.Context(), func(ctx context.Context) error {
		_ = e.Sleep(ctx, clock.Forever)
		cause <- context.Cause(ctx)
		return nil
	})
	future.Cancel(true)
	wantErr(t, <-cause, engine.ErrInterrupted)
}
