package hystrix_test

import (
	"context"
	"fmt"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/hystrix"
)

// The caller has its fallback at 3 s, and the worker stays busy until 5 s.
func ExampleRun() {
	e := engine.New(clock.NewVirtual())
	defer e.Close()
	pool, _ := e.NewPool("prices", engine.Defaults(engine.Hystrix))
	config := hystrix.Defaults()
	config.Pool, config.Timeout = "prices", 3*time.Second
	command, _ := hystrix.New(e, "price", config)

	ctx := context.Background()
	price, _ := hystrix.Run(ctx, command,
		func(ctx context.Context) (string, error) {
			return "fresh", e.Sleep(context.WithoutCancel(ctx), 5*time.Second) // deaf, as a socket read is
		},
		func(_ context.Context, problem error) (string, error) {
			fmt.Println(problem)
			return "cached", nil
		})
	fmt.Println(price, "at", e.Clock().Now())

	_ = e.Sleep(ctx, time.Minute)
	fmt.Println("worker time wasted:", pool.Stats().Wasted)
	// Output:
	// price timed out after 3s
	// cached at 3s
	// worker time wasted: 2s
}
