package random_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/scenarios/internal/random"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
)

func TestAStreamDependsOnItsSeedAndItsName(t *testing.T) {
	first := random.New(1, "a").Gap()
	if random.New(1, "a").Gap() != first || random.New(2, "a").Gap() == first || random.New(1, "b").Gap() == first {
		t.Error("only the same seed and name should give the same values")
	}
}

func TestEachSpreadHasItsPercentiles(t *testing.T) {
	const draws = 50_000
	for _, test := range []struct {
		spread   spec.Spread
		p50, p99 float64 // seconds
	}{
		{spec.Spread{Low: time.Second}, 1, 1},
		{spec.Spread{Shape: spec.Exponential, Low: time.Second}, math.Log(2), math.Log(100)},
		{spec.Spread{Shape: spec.Uniform, Low: time.Second, High: 3 * time.Second}, 2, 2.98},
		{spec.Spread{Shape: spec.LogNormal, Low: time.Second, High: 5 * time.Second}, 1, 5},
	} {
		stream := random.New(1, "times")
		times := make([]float64, draws)
		for i := range times {
			times[i] = stream.Time(test.spread).Seconds()
		}
		slices.Sort(times)
		p50, p99 := times[draws/2], times[draws*99/100]
		if math.Abs(p50/test.p50-1) > 0.03 || math.Abs(p99/test.p99-1) > 0.03 {
			t.Errorf("%v has p50 %.3g and p99 %.3g, want %.3g and %.3g", test.spread, p50, p99, test.p50, test.p99)
		}
	}
}

func TestATimeTooLongForADurationIsForever(t *testing.T) {
	if got := random.Duration(1e30); got != clock.Forever {
		t.Errorf("it is %v", got)
	}
}
