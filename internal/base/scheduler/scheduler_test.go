package scheduler_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/pooltop/pooltop/internal/base/scheduler"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func onEachStepper(t *testing.T, test func(*testing.T, scheduler.Stepper)) {
	t.Helper()
	steppers := map[string]scheduler.Stepper{"virtual": scheduler.NewVirtual(), "stepped": scheduler.NewStepped()}
	for name, c := range steppers {
		t.Run(name, func(t *testing.T) {
			defer c.Halt()
			test(t, c)
		})
	}
}

func stepAll(ctx context.Context, c scheduler.Stepper, limit time.Duration) scheduler.Progress {
	for {
		if progress := c.Step(ctx, limit); progress != scheduler.Rang {
			return progress
		}
	}
}

func TestTimersRingByInstantThenRankThenOrderOfSetting(t *testing.T) {
	onEachStepper(t, func(t *testing.T, c scheduler.Stepper) {
		t.Helper()
		rung := ""
		set := func(name string, at time.Duration, rank int) *scheduler.Timer {
			timer := &scheduler.Timer{Rank: rank, Alarm: scheduler.AlarmFunc(func() { rung += name })}
			c.At(timer, at*time.Millisecond)
			return timer
		}
		set("e", 2, -1)
		set("c", 1, 1)
		set("a", 1, 0)
		set("b", 1, 0)
		c.Stop(set("stopped", 1, 0))
		c.At(set("d", 0, 2), time.Millisecond)

		if progress := stepAll(t.Context(), c, scheduler.Forever); progress != scheduler.Idle || rung != "abcde" {
			t.Errorf("%q rang, and the last step gave %v", rung, progress)
		}
	})
}

func TestOnlyTimersThatAreNotDaemonsKeepAClockGoing(t *testing.T) {
	onEachStepper(t, func(t *testing.T, c scheduler.Stepper) {
		t.Helper()
		early := scheduler.AlarmFunc(func() { t.Error("a timer rang early") })
		c.At(&scheduler.Timer{Alarm: early, Daemon: true}, time.Hour)
		if progress := stepAll(t.Context(), c, time.Millisecond); progress != scheduler.Idle {
			t.Errorf("with a daemon, the step gave %v", progress)
		}
		c.At(&scheduler.Timer{Alarm: early}, time.Hour)
		progress := stepAll(t.Context(), c, time.Millisecond)
		if progress != scheduler.Paused || c.Now() < time.Millisecond {
			t.Errorf("with a timer, the step gave %v at %v", progress, c.Now())
		}
	})
}

func TestAWakeUpIsKeptAndAHaltEndsEveryWait(t *testing.T) {
	onEachStepper(t, func(t *testing.T, c scheduler.Stepper) {
		t.Helper()
		var parker scheduler.Parker
		var first, second error
		parker.Unpark()
		c.Go("pool", "worker", func() { first, second = c.Park(t.Context(), &parker), c.Park(t.Context(), &parker) })
		stepAll(t.Context(), c, scheduler.Forever)

		c.Halt()

		if first != nil || !errors.Is(second, scheduler.ErrHalted) {
			t.Errorf("the waits ended with %v and %v", first, second)
		}
	})
}
