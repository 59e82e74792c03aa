package engine_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
)

func TestJavaDropsWorkForAMissingPool(t *testing.T) {
	r := newJavaRig(t, engine.JDK, asIs)
	log := r.captureLog()
	for _, name := range []string{"nowhere", ""} {
		wantErr(t, r.engine.Execute(t.Context(), name, r.mustNotRun), nil)
	}
	r.pass(time.Second)
	equal(t, "the missing pools", strings.Join(r.engine.Snapshot().MissingPools, " "), "default nowhere")
	wantText(t, log.String(), `no such pool" pool=nowhere`)
}

func TestJavaLeavesTheFutureOfADroppedTaskPending(t *testing.T) {
	r := newJavaRig(t, engine.JDK, func(c *engine.Config) { c.Queue, c.WhenFull = 0, engine.Discard })
	r.submit(r.sleeps(time.Second))
	wantErr(t, r.await(r.submit(r.mustNotRun)), clock.ErrStuck)
}

func TestJavaDropsWhatCallerRunsGetsAfterAShutdown(t *testing.T) {
	r := newJavaRig(t, engine.JDK, func(c *engine.Config) { c.WhenFull = engine.CallerRuns })
	wantErr(t, r.pool.Shutdown(t.Context()), nil)

	wantErr(t, r.pool.Execute(t.Context(), r.mustNotRun), nil)

	equal(t, "dropped", r.pool.Stats().Dropped.Value, 1)
	equal(t, "the terminated pool", r.engine.Pool("p"), r.pool)
}

func TestJavaTakesWorkFromAnInterruptedCaller(t *testing.T) {
	r := newJavaRig(t, engine.JDK, asIs)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	wantErr(t, r.pool.Execute(ctx, r.sleeps(0)), nil)
}

func TestJavasShutdownDoesNotWaitUnlessToldTo(t *testing.T) {
	r := newJavaRig(t, engine.JDK, asIs)
	r.submit(r.sleeps(time.Second))
	wantErr(t, r.pool.Shutdown(t.Context()), nil)
	equal(t, "the status", r.pool.Stats().Status, watch.Draining)
}

func TestJavasShutdown(t *testing.T) {
	for name, test := range map[string]struct {
		kind               engine.Kind
		now, waitForTasks  bool
		completed, dropped int64
		took               time.Duration
	}{
		"finishes the queue":        {engine.JDK, false, false, 3, 0, 3 * time.Second},
		"now interrupts and drops":  {engine.JDK, true, false, 1, 2, 0},
		"spring's does too":         {engine.Spring, false, false, 1, 2, 0},
		"unless it waits for tasks": {engine.Spring, false, true, 3, 0, 3 * time.Second},
		"and now overrules even so": {engine.Spring, true, true, 1, 2, 0},
	} {
		t.Run(name, func(t *testing.T) {
			r := newJavaRig(t, test.kind, func(c *engine.Config) {
				c.WaitForTasks = test.waitForTasks
				c.AwaitTermination = time.Hour
			})
			for range 3 {
				r.submit(r.sleeps(time.Second))
			}
			shutdown := r.pool.Shutdown
			if test.now {
				shutdown = r.pool.ShutdownNow
			}

			wantErr(t, shutdown(t.Context()), nil)

			stats := r.pool.Stats()
			equal(t, "the wait", r.now(), test.took)
			equal(t, "completed", stats.Completed.Value, test.completed)
			equal(t, "dropped", stats.Dropped.Value, test.dropped)
			equal(t, "the status", stats.Status, watch.Terminated)
			wantErr(t, r.pool.Execute(t.Context(), r.sleeps(0)), engine.ErrRejected)
		})
	}
}
