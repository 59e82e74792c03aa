package procstat_test

import (
	"context"
	"math"
	"os"
	"runtime/pprof"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/procstat"
)

func TestCPUIsKnownFromTheSecondMeasurement(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		meter := procstat.NewMeter(os.Getpid())
		first := meter.Read()
		if first.CPU.Known || first.MemoryBytes.Value == 0 || first.Goroutines.Value == 0 {
			t.Errorf("at first the footprint is %+v", first)
		}
		time.Sleep(time.Second / 4)
		if second := meter.Read(); !second.CPU.Known {
			t.Errorf("later the footprint is %+v", second)
		}
	})
}

func TestAProcessThatDoesNotExistHasNoFigures(t *testing.T) {
	if got := procstat.NewMeter(math.MaxInt32).Read(); got != (watch.Footprint{}) {
		t.Errorf("got %+v", got)
	}
}

func parkedWorker(release <-chan struct{}) { <-release }

func TestAWorkersStackIsFoundByItsLabels(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		defer close(release)
		labels := pprof.Labels("pool", "mail", "worker", "mail-1")
		go pprof.Do(t.Context(), labels, func(context.Context) { parkedWorker(release) })
		synctest.Wait()

		isParked := func(frame watch.Frame) bool { return frame.Function == "procstat_test.parkedWorker" }
		for pool, want := range map[string]bool{"mail": true, "": true, "other": false} {
			if frames := procstat.WorkerStack(pool, "mail-1"); slices.ContainsFunc(frames, isParked) != want {
				t.Errorf("in the pool %q the frames are %v", pool, frames)
			}
		}
	})
}
