package godump_test

import (
	"context"
	"maps"
	"runtime/pprof"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
)

// frames.txt knows the engine's workers by the names of two methods. This test fails if either is renamed.
func TestARealEnginePoolHasItsIdleAndItsBusyWorker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pools := engine.New(clock.NewReal())
		defer pools.Close()
		config := engine.Defaults(engine.Hystrix)
		pool, err := pools.NewPool("stock", config)
		if err != nil {
			t.Fatal(err)
		}
		release := make(chan struct{})
		defer close(release)
		blocks := func(context.Context) error {
			<-release
			return nil
		}
		returns := func(context.Context) error { return nil }
		for _, task := range []engine.Task{blocks, returns} {
			if err := pool.Execute(t.Context(), task); err != nil {
				t.Fatal(err)
			}
		}
		synctest.Wait()

		var profile strings.Builder
		if err := pprof.Lookup("goroutine").WriteTo(&profile, 1); err != nil {
			t.Fatal(err)
		}
		got := map[string]watch.State{}
		for _, thread := range readOne(t, profile.String()).Threads {
			if thread.Group.Name == "stock" {
				got[thread.Name] = thread.State
			}
		}
		want := map[string]watch.State{"hystrix-stock-1": watch.Waiting, "hystrix-stock-2": watch.Idle}
		if !maps.Equal(got, want) {
			t.Errorf("the workers read as %v, want %v, in:\n%s", got, want, &profile)
		}
	})
}
