package engine_test

import (
	"context"
	"runtime"
	"testing"
	"weak"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
)

func TestATaskThatResubmitsItselfKeepsNoAncestor(t *testing.T) {
	_, pool := realPool(t, engine.Defaults(engine.JDK))
	last := make(chan context.Context)
	var generation func(left int) engine.Task
	generation = func(left int) engine.Task {
		return func(ctx context.Context) (err error) {
			if left == 0 {
				last <- ctx
				return nil
			}
			_, err = pool.Submit(ctx, generation(left-1))
			return err
		}
	}
	future, _ := pool.Submit(t.Context(), generation(10))
	first, kept := weak.Make(future), <-last
	runtime.GC()
	equal(t, "the first future", first.Value(), nil)
	runtime.KeepAlive(kept)
}

func TestAKeptContextKeepsNoOtherTasksValues(t *testing.T) {
	type key struct{}
	_, pool := realPool(t, engine.Defaults(engine.JDK))
	handed := make(chan context.Context, 3)
	hand := func(ctx context.Context) error { handed <- ctx; return nil }
	value := new([64]byte)
	other := weak.Make(value)
	wantErr(t, pool.Execute(context.WithValue(t.Context(), key{}, value), hand), nil)
	<-handed
	wantErr(t, pool.Execute(t.Context(), hand), nil)
	kept := <-handed
	future, _ := pool.Submit(t.Context(), hand)
	wantErr(t, future.Wait(t.Context(), clock.Forever, engine.ThenLeave), nil)
	runtime.GC()
	equal(t, "the other task's value", other.Value(), nil)
	runtime.KeepAlive(kept)
}
