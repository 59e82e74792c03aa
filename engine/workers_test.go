package engine_test

import (
	"context"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/watch"
)

func TestWhichIdleWorkerGetsTheNextTask(t *testing.T) {
	for name, test := range map[string]struct {
		queue int
		want  string
	}{
		"a linked queue wakes the longest idle": {10, "p-thread-1"},
		"a hand-off wakes the latest":           {0, "p-thread-2"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, engine.JDK, sized(2, 2, test.queue))
			r.submit(r.sleeps(time.Second))
			r.submit(r.sleeps(2 * time.Second))
			r.pass(3 * time.Second)
			feed := r.engine.Subscribe(1, watch.WorkStarted)

			r.submit(r.sleeps(0))

			events, _ := feed.Read()
			equal(t, "the worker", events[0].Worker.Name, test.want)
		})
	}
}

func TestAPanicDuringAShutdownDoesNotStrandTheQueue(t *testing.T) {
	r := newRig(t, engine.JDK, asIs)
	r.submit(func(ctx context.Context) error {
		_ = r.engine.Sleep(ctx, time.Second)
		panic("boom")
	})
	queued := r.submit(r.sleeps(time.Second))

	wantErr(t, r.pool.Shutdown(t.Context()), nil)

	wantErr(t, r.await(queued), nil)
}

func TestTimeoutsInTheQueueAreCountedApart(t *testing.T) {
	r := newRig(t, engine.JDK, asIs)
	running := r.submit(r.sleeps(time.Hour))
	queued := r.submit(r.sleeps(time.Hour))

	wantErr(t, running.Wait(t.Context(), time.Second, engine.ThenLeave), engine.ErrTimeout)
	wantErr(t, queued.Wait(t.Context(), time.Second, engine.ThenLeave), engine.ErrTimeout)

	equal(t, "the timeouts", r.pool.Stats().Timeouts.Value, 2)
	equal(t, "those in the queue", r.pool.Stats().TimeoutsInQueue.Value, 1)
}

func TestACallerThatWaitsForRoomCanBeInterrupted(t *testing.T) {
	r := newRig(t, engine.JDK, func(c *engine.Config) { c.Queue, c.WhenFull = 0, engine.Block })
	r.submit(r.sleeps(time.Hour))
	var got error
	submit := func(ctx context.Context) error { return r.pool.Execute(ctx, r.mustNotRun) }
	wantErr(t, r.engine.Go(t.Context(), "caller", watch.Origin{}, submit, func(_ context.Context, err error) {
		got = err
	}), nil)
	r.pass(time.Second)
	equal(t, "the stalled callers", r.pool.Stats().Stalled, 1)

	wantErr(t, r.engine.Interrupt("caller"), nil)

	r.pass(2 * time.Hour)
	wantErr(t, got, engine.ErrInterrupted)
	equal(t, "cancelled", r.pool.Stats().Cancelled.Value, 1)
}
