package threaddump_test

import (
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/threaddump"
)

// runningIn returns a thread whose functions, innermost first, are the application's if they begin with "own".
func runningIn(functions string, cpu time.Duration) threaddump.Thread {
	thread := threadIn(watch.Running, threaddump.Group{})
	thread.CPU = watch.Known(cpu)
	thread.Stack = &watch.Stack{}
	for i, function := range strings.Fields(functions) {
		thread.Stack.Frames = append(thread.Stack.Frames, watch.Frame{Function: function})
		if strings.HasPrefix(function, "own") {
			thread.Stack.Own = append(thread.Stack.Own, i)
		}
	}
	return thread
}

func TestABurnIsInTheInnermostFunctionThatTheThreadNeverLeft(t *testing.T) {
	const s = time.Second
	for name, test := range map[string]struct {
		second threaddump.Thread
		want   watch.Burn
	}{
		"it stays": {
			runningIn("hash ownB ownLoop run", s),
			watch.Burn{Frame: watch.Frame{Function: "ownLoop"}, For: 2 * s, Cores: 0.5},
		},
		"it moves on":      {second: runningIn("ownOther run", s)},
		"it uses no cores": {second: runningIn("ownA ownLoop run", s/100)},
	} {
		var tracker threaddump.Tracker
		tracker.Add(dumpOf(runningIn("ownA ownLoop run", 0)), 0)
		if got := tracker.Add(dumpOf(test.second), 2*s).Callers[0].Burn; got != test.want {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
	}
}

func TestOneDumpShowsOnlyABurnAsLongAsTheProcessHasRun(t *testing.T) {
	for cpu, want := range map[time.Duration]float32{100 * time.Second: 1, 50 * time.Second: 0} {
		dump := dumpOf(runningIn("ownLoop run", cpu))
		dump.Uptime = 100 * time.Second
		if got := new(threaddump.Tracker).Add(dump, 0).Callers[0].Burn.Cores; got != want {
			t.Errorf("after %v on a processor: %v cores, want %v", cpu, got, want)
		}
	}
}
