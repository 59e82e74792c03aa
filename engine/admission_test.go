package engine_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/watch"
)

func TestEveryAdmissionGivesItsReason(t *testing.T) {
	for name, test := range map[string]struct {
		kind   engine.Kind
		adjust func(*engine.Config)
		want   []string
	}{
		"jdk fills core, then the queue, then max": {engine.JDK, sized(1, 2, 1), []string{
			"started worker 1 of core 1",
			"queued at place 1, with the only worker busy; the pool grows to max 2 only when its queue is full",
			"started worker 2 of max 2, because the queue of 1 is full",
			"rejected with all 2 workers busy and the queue of 1 full",
		}},
		"tomcat grows before it queues": {engine.Tomcat, sized(1, 2, 1), []string{
			"handed to an idle worker",
			"started worker 2 of max 2, because none was idle",
			"queued at place 1, with all 2 workers busy",
		}},
		"hystrix stops at its threshold": {engine.Hystrix, func(c *engine.Config) {
			c.Core, c.Max, c.Queue, c.Threshold = 1, 1, 100, 1
		}, []string{
			"started worker 1 of core 1",
			"queued at place 1, with the only worker busy",
			"rejected at threshold 1, although the queue holds 100",
		}},
		"core 0 still starts one": {engine.JDK, sized(0, 1, 5), []string{
			"started a worker, because core 0 had left none",
		}},
		"per-task": {engine.PerTask, asIs, []string{"started a worker for this task alone"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, test.kind, test.adjust)
			feed := r.engine.Subscribe(100, watch.Admitted, watch.Queued, watch.Refused)
			for _, want := range test.want {
				err := r.pool.Execute(t.Context(), r.sleeps(time.Second))
				events, _ := feed.Read()
				equal(t, "the reason", events[0].Text, want)
				equal(t, "having an error", err != nil, strings.HasPrefix(want, "rejected"))
			}
		})
	}
}

func TestAFullPoolAppliesItsPolicy(t *testing.T) {
	for policy, want := range map[engine.FullPolicy]struct {
		err        error
		heldCaller time.Duration
		ran        string
	}{
		engine.Abort:         {engine.ErrRejected, 0, "ab"},
		engine.CallerRuns:    {nil, time.Second, "acb"},
		engine.Discard:       {nil, 0, "ab"},
		engine.DiscardOldest: {nil, 0, "ac"},
		engine.Block:         {nil, time.Second, "abc"},
	} {
		t.Run(string(policy), func(t *testing.T) {
			r := newRig(t, engine.JDK, func(c *engine.Config) { c.Queue, c.WhenFull = 1, policy })
			ran := ""
			task := func(name string) engine.Task {
				return func(ctx context.Context) error {
					ran += name
					return r.engine.Sleep(ctx, time.Second)
				}
			}
			r.submit(task("a"))
			r.submit(task("b"))
			r.pass(time.Nanosecond)

			wantErr(t, r.pool.Execute(t.Context(), task("c")), want.err)

			equal(t, "the caller's wait", r.now().Round(time.Millisecond), want.heldCaller)
			r.pass(time.Minute)
			equal(t, "what ran", ran, want.ran)
		})
	}
}
