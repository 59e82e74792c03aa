package load

import (
	"math"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/internal/base/scheduler"
	"github.com/pooltop/pooltop/internal/base/setting"
	"github.com/pooltop/pooltop/scenarios/internal/random"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
)

// A ramp is the course of a rate from some instant on: a straight line for the time left, and then steady. It
// converts between a time and the number of arrivals expected in that time, which is the area under the rate.
//
// The conversions to float64 of what is a float64 already keep arm64 from fusing.
type ramp struct {
	// rate is in arrivals a nanosecond, and slope is its change in a nanosecond.
	rate, slope float64
	left        time.Duration
	steady      setting.Frequency
}

// rampAfter returns what is left of a rate that began to apply some time ago.
func rampAfter(rate spec.Rate, elapsed time.Duration) ramp {
	if elapsed >= rate.Over {
		return ramp{steady: rate.To}
	}
	from := rate.From.Count / float64(rate.From.Per)
	to := rate.To.Count / float64(rate.To.Per)
	slope := (to - from) / float64(rate.Over)
	return ramp{rate: from + float64(slope*float64(elapsed)), slope: slope, left: rate.Over - elapsed, steady: rate.To}
}

func (r ramp) arrivalsIn(d time.Duration) float64 {
	sloping := float64(min(d, r.left))
	onSlope := float64(sloping * (r.rate + float64(r.slope*sloping)/2))
	return onSlope + float64(max(d-r.left, 0))*r.steady.Count/float64(r.steady.Per)
}

// timeFor is the inverse of arrivalsIn. It returns Forever if that many arrivals never come.
func (r ramp) timeFor(arrivals float64) time.Duration {
	onSlope := 0.0
	if r.left > 0 {
		onSlope = r.arrivalsIn(r.left)
	}
	switch {
	case arrivals == 0 && onSlope > 0:
		return 0
	case arrivals < onSlope:
		// This form of the quadratic's root also holds for a slope of 0.
		finalRate := math.Sqrt(max(float64(r.rate*r.rate)+float64(2*r.slope*arrivals), 0))
		return random.Duration(2 * arrivals / (r.rate + finalRate))
	case r.steady.Count == 0:
		return clock.Forever
	default:
		return scheduler.Later(r.left, random.Duration((arrivals-onSlope)*float64(r.steady.Per)/r.steady.Count))
	}
}
