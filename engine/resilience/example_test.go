package resilience_test

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/resilience"
)

// Each attempt has a second, and the work ignores its context, so one call leaves three workers busy for nobody.
func ExampleRun() {
	e := engine.New(clock.NewVirtual())
	defer e.Close()
	pool, _ := e.NewPool("prices", engine.Config{Kind: engine.Bulkhead, Core: 4, Max: 4})
	command, _ := resilience.New(e, "price", resilience.Config{
		Pool:    "prices",
		Timeout: time.Second,
		Retry:   resilience.DefaultRetry(),
		Breaker: resilience.DefaultBreaker(),
	})

	price, _ := resilience.Run(context.Background(), command,
		func(ctx context.Context) (string, error) {
			return "fresh", e.Sleep(context.WithoutCancel(ctx), time.Minute) // deaf, as a socket read is
		},
		func(_ context.Context, problem error) (string, error) {
			fmt.Println(problem)
			return "cached", nil
		})
	fmt.Println(price, "at", e.Clock().Now(), "with busy workers:", pool.Stats().Active)

	_ = pool.Shutdown(context.Background())
	// Output:
	// price timed out after 1s
	// cached at 4s with busy workers: 3
}

// A breaker can open although no call fails.
func ExampleBreaker() {
	e := engine.New(clock.NewVirtual())
	defer e.Close()
	breaker := resilience.DefaultBreaker()
	breaker.Window = resilience.Window{Calls: 2}
	breaker.SlowAfter = time.Second
	command, _ := resilience.New(e, "stock", resilience.Config{Breaker: breaker})

	slow := func(ctx context.Context) (int, error) { return 7, e.Sleep(ctx, 2*time.Second) }
	for range 3 {
		stock, err := resilience.Run(context.Background(), command, slow, nil)
		fmt.Println(stock, errors.Is(err, resilience.ErrShortCircuited))
	}
	// Output:
	// 7 false
	// 7 false
	// 0 true
}
