package study

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"github.com/pooltop/pooltop/engine/watch"
)

// An Interval is a mean over the seeds, and where the true mean lies with 95% confidence.
type Interval struct {
	Mean float64 `json:"mean"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Margin is the distance from the mean to either end.
func (i Interval) Margin() float64 { return i.High - i.Mean }

// An Estimate is the interval of a figure. It is unknown if fewer than two runs had the figure.
type Estimate = watch.Maybe[Interval]

// estimate returns the interval of the mean of the values that are not NaN, by Student's t.
func estimate(values []float64) Estimate {
	values = slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	if len(values) < 2 {
		return Estimate{}
	}
	if slices.Min(values) == slices.Max(values) { // without the rounding error of a sum
		return watch.Known(Interval{Mean: values[0], Low: values[0], High: values[0]})
	}
	n := float64(len(values))
	average := mean(values)
	standardError := math.Sqrt(variance(values, average)) / math.Sqrt(n)
	margin := criticalT(n-1) * standardError
	return watch.Known(Interval{Mean: average, Low: average - margin, High: average + margin})
}

func mean(values []float64) float64 { return sum(values) / float64(len(values)) }

// sum keeps eight partial sums, then four, two and one, which rounds less than a single running
// total does. The order of the additions decides the last digits of a study's JSON.
func sum(values []float64) float64 {
	addBlocks := func(partial ...float64) []float64 {
		for len(values) >= len(partial) {
			for i := range partial {
				partial[i] += values[i]
			}
			values = values[len(partial):]
		}
		return partial
	}
	eight := addBlocks(make([]float64, 8)...)
	four := addBlocks(eight[0]+eight[6], eight[1]+eight[7], eight[2]+eight[4], eight[3]+eight[5])
	two := addBlocks(four[0]+four[2], four[1]+four[3])
	return addBlocks(two[0] + two[1])[0]
}

// variance returns the sample variance, by the corrected two-pass algorithm.
func variance(values []float64, average float64) float64 {
	var squares, roundingError float64
	for _, value := range values {
		deviation := value - average
		squares += deviation * deviation
		roundingError += deviation
	}
	n := float64(len(values))
	return (squares - roundingError*roundingError/n) / (n - 1)
}

// criticalT returns the t beyond which the two tails of Student's distribution hold 5%.
// With ν degrees of freedom they hold I(ν/(ν+t²); ν/2, 1/2), the regularised incomplete beta function.
func criticalT(degreesOfFreedom float64) float64 {
	quantile := 0.975
	tails := 2 * (1 - quantile)
	x := mathext.InvRegIncBeta(degreesOfFreedom/2, 0.5, tails)
	return math.Sqrt(degreesOfFreedom * (1 - x) / x)
}
