package bench

import (
	"context"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/failsafe-go/failsafe-go"
	"github.com/failsafe-go/failsafe-go/bulkhead"
	"github.com/failsafe-go/failsafe-go/circuitbreaker"
	"github.com/failsafe-go/failsafe-go/timeout"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/hystrix"
)

func newCommand(b *testing.B, e *engine.Engine, config hystrix.Config) *hystrix.Command {
	b.Helper()
	b.Cleanup(e.Close)
	c, err := hystrix.New(e, "c", config)
	if err != nil {
		b.Fatal(err)
	}
	return c
}

func BenchmarkCommandBesideFailsafe(b *testing.B) {
	const calls = 200_000
	config := hystrix.Defaults()
	c := newCommand(b, engine.New(clock.NewReal()), config)
	peer := failsafe.With(
		circuitbreaker.NewBuilder[int]().WithFailureRateThreshold(0.5, 20, config.Breaker.Window).Build(),
		timeout.New[int](config.Timeout), bulkhead.New[int](uint(config.Permits)),
	)
	each := func(call func() (int, error)) float64 {
		began := time.Now()
		for range calls {
			if n, err := call(); n != 1 {
				b.Fatal(err)
			}
		}
		return float64(time.Since(began)) / calls
	}
	var perCall, ratios []float64
	for b.Loop() {
		ours := each(func() (int, error) {
			return hystrix.Run(b.Context(), c, func(context.Context) (int, error) { return 1, nil }, nil)
		})
		theirs := each(func() (int, error) { return peer.Get(func() (int, error) { return 1, nil }) })
		perCall, ratios = append(perCall, ours), append(ratios, theirs/ours)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(perCall), "ns/call")
	b.ReportMetric(median(ratios), "x-failsafe")
}

// BenchmarkTimeoutsBesideTheirDeadlines times 2,000 calls a second out, for a second each round.
func BenchmarkTimeoutsBesideTheirDeadlines(b *testing.B) {
	const rate, allowed = 2000, 20 * time.Millisecond
	e, pool, config := engine.New(clock.NewReal()), engine.Defaults(engine.Hystrix), hystrix.Defaults()
	pool.Core, pool.Max = 400, 400
	config.Pool, config.Timeout, config.Breaker.Mode = "p", allowed, hystrix.Disabled
	if _, err := e.NewPool("p", pool); err != nil {
		b.Fatal(err)
	}
	c := newCommand(b, e, config)
	var late []time.Duration
	for b.Loop() {
		round, start := make([]time.Duration, rate), time.Now()
		var calls sync.WaitGroup
		for i := range round {
			time.Sleep(time.Until(start.Add(time.Duration(i) * time.Second / rate)))
			calls.Go(func() {
				began := time.Now()
				hangs := func(ctx context.Context) (int, error) { return 0, e.Sleep(ctx, time.Hour) }
				_, err := hystrix.Run(b.Context(), c, hangs, nil)
				round[i] = time.Since(began) - allowed
				if round[i] < 0 {
					b.Error("it came early:", err)
				}
			})
		}
		calls.Wait()
		late = append(late, round...)
	}
	slices.Sort(late)
	within, _ := slices.BinarySearch(late, 5*time.Millisecond)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(late[len(late)*99/100].Seconds()*1000, "p99-ms-late")
	b.ReportMetric(100*float64(within)/float64(len(late)), "%-within-5ms")
}
