package load_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/internal/base/scheduler"
	"github.com/pooltop/pooltop/scenarios/internal/load"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
	"github.com/pooltop/pooltop/scenarios/internal/steps"
)

func settingsOf(t *testing.T, keys string) *spec.Load {
	t.Helper()
	var problems spec.Problems
	s := spec.Read("f.yaml", []byte("loads: {l: {do: [], "+keys+"}}"), steps.Kinds, nil, &problems)
	if err := problems.Err(); err != nil {
		t.Fatal(err)
	}
	return spec.All[*spec.Load](s)[0]
}

func TestWhenRequestsArrive(t *testing.T) {
	const duration, changeAt, requestTime = 5 * time.Second, 2500 * time.Millisecond, time.Second
	for _, test := range []struct{ keys, changed, want string }{
		{keys: "at: [3s, 1s], count: 2", want: "[1s 1s 3s 3s]"},
		{keys: "at: [1s, 2s, 3s], from: 2s, until: 3s", want: "[2s]"},
		{keys: "rate: 30/m, arrivals: even", want: "[0s 2s 4s]"},
		{keys: "rate: 1/s, arrivals: even, from: 3s", want: "[3s 4s]"},
		{keys: "clients: 2, think: 2s", want: "[0s 0s 3s 3s]"},
		{keys: "rate: 1/s, arrivals: even", changed: "rate: 30/m, arrivals: even", want: "[0s 1s 2s 3.5s]"},
		{keys: "clients: 2, think: 2s", changed: "clients: 1, think: 2s", want: "[0s 0s 3s]"},
		{keys: "at: [1s, 4s]", changed: "at: [2s, 3s]", want: "[1s 3s]"},
	} {
		t.Run(test.keys, func(t *testing.T) {
			clock := scheduler.NewVirtual()
			e := engine.NewJavaModel(clock)
			defer e.Close()
			var arrivals []time.Duration
			request := func(ctx context.Context) (steps.Result, error) {
				arrivals = append(arrivals, clock.Now())
				return steps.Result{}, e.Sleep(ctx, requestTime)
			}
			setup := load.Setup{Env: &steps.Env{Engine: e}, Do: request, Duration: duration}
			l := load.Start(settingsOf(t, test.keys), setup)
			if test.changed != "" {
				change := func() { l.Configure(settingsOf(t, test.changed), changeAt) }
				clock.At(&scheduler.Timer{Alarm: scheduler.AlarmFunc(change)}, changeAt)
			}
			over := false
			clock.At(&scheduler.Timer{Alarm: scheduler.AlarmFunc(func() { over = true })}, 2*duration)
			for !over {
				clock.Step(t.Context(), scheduler.Forever)
			}

			if got := fmt.Sprint(arrivals); got != test.want {
				t.Errorf("they arrive at %s, want %s", got, test.want)
			}
			if counts := l.Describe(); counts.OK != int64(len(arrivals)) || l.Busy() {
				t.Errorf("the counts are %+v", counts)
			}
		})
	}
}
