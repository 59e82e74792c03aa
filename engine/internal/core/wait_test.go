package core_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

func TestTheFirstCauseDecidesAWait(t *testing.T) {
	const meanwhileAt, timeout = time.Second, time.Minute
	type causes []func(*core.Runtime, *core.Waiter)
	grant := func(_ *core.Runtime, w *core.Waiter) { w.Grant() }
	interrupt := func(rt *core.Runtime, _ *core.Waiter) { rt.Interrupt("waiter") }
	halt := func(rt *core.Runtime, _ *core.Waiter) { rt.Close() }
	for name, test := range map[string]struct {
		meanwhile causes
		deaf      bool
		want      error
		endsAt    time.Duration
	}{
		"a grant":                    {causes{grant}, false, nil, meanwhileAt},
		"nothing":                    {nil, false, core.ErrTimeout, timeout},
		"an interrupt, then a grant": {causes{interrupt, grant}, false, core.ErrInterrupted, meanwhileAt},
		"a grant, then an interrupt": {causes{grant, interrupt}, false, nil, meanwhileAt},
		"an interrupt, while deaf":   {causes{interrupt}, true, core.ErrTimeout, timeout},
		"a halt, while deaf":         {causes{halt}, true, clock.ErrHalted, meanwhileAt},
	} {
		t.Run(name, func(t *testing.T) {
			rt := core.New(clock.NewVirtual(), false)
			defer rt.Close()
			var waiter core.Waiter
			var got error
			var endedAt time.Duration
			thread := &core.TaskThread{Task: func(ctx context.Context) error {
				if test.deaf {
					ctx = context.WithoutCancel(ctx)
				}
				got = rt.Wait(ctx, &waiter, core.WaitSpec{State: watch.Waiting, Timeout: timeout})
				endedAt = rt.Clock().Now()
				return nil
			}}
			_ = rt.Go(t.Context(), thread, "", "waiter", watch.Origin{})

			_ = rt.Pause(t.Context(), meanwhileAt, watch.Sleeping, "")
			for _, cause := range test.meanwhile {
				cause(rt, &waiter)
			}
			_ = rt.Pause(t.Context(), time.Hour, watch.Sleeping, "")

			if !errors.Is(got, test.want) || endedAt != test.endsAt {
				t.Errorf("got %v at %v, want %v at %v", got, endedAt, test.want, test.endsAt)
			}
		})
	}
}
