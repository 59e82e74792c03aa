package study

import (
	"math"
	"testing"
)

func TestCriticalTAgreesWithThePrintedTables(t *testing.T) {
	for degreesOfFreedom, want := range map[float64]float64{1: 12.706, 4: 2.776, 9: 2.262, 29: 2.045, 120: 1.980} {
		if got := criticalT(degreesOfFreedom); math.Abs(got-want) > 0.0005 {
			t.Errorf("with %v degrees of freedom t is %v, want %v", degreesOfFreedom, got, want)
		}
	}
}

func TestSumAddsEveryValueOnce(t *testing.T) {
	var values []float64
	for n := range 40 {
		if got, want := sum(values), math.Exp2(float64(n))-1; got != want {
			t.Errorf("the sum of %d powers of two is %v, want %v", n, got, want)
		}
		values = append(values, math.Exp2(float64(n)))
	}
}

func TestEstimate(t *testing.T) {
	for _, test := range []struct {
		values       []float64
		known        bool
		mean, margin float64
	}{
		{values: []float64{1, 2, 3, 4, 5}, known: true, mean: 3, margin: 1.9632},
		{values: []float64{1, math.NaN(), 3}, known: true, mean: 2, margin: 12.7062},
		{values: []float64{0.1, 0.1, 0.1}, known: true, mean: 0.1},
		{values: []float64{1, math.NaN()}},
	} {
		got := estimate(test.values)
		if got.Known != test.known || got.Value.Mean != test.mean || math.Abs(got.Value.Margin()-test.margin) > 1e-4 {
			t.Errorf("the estimate of %v is %+v, want %v ± %v", test.values, got.Value, test.mean, test.margin)
		}
	}
}
