package engine_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
)

// A service uses the real clock, and calls its pools from any goroutine.
func Example() {
	e := engine.New(clock.NewReal())
	defer e.Close()
	pool, err := e.NewPool("mail", engine.Config{Core: 4, Max: 4, Queue: 100})
	if err != nil {
		log.Panic(err)
	}

	ctx := context.Background()
	future, err := pool.Submit(ctx, func(context.Context) error {
		fmt.Println("sending")
		return nil
	})
	if err != nil {
		log.Panic(err) // the pool is full
	}
	fmt.Println("error:", future.Wait(ctx, time.Minute, engine.ThenInterrupt))
	// Output:
	// sending
	// error: <nil>
}

// A task that ignores its interrupt keeps its worker after its caller has left.
// On the virtual clock these seconds take no time.
func Example_orphan() {
	e := engine.New(clock.NewVirtual())
	defer e.Close()
	pool, _ := e.NewPool("query", engine.Defaults(engine.Hystrix))

	ctx := context.Background()
	future, _ := pool.Submit(ctx, func(ctx context.Context) error {
		return e.Sleep(context.WithoutCancel(ctx), 5*time.Second) // deaf, as a socket read is
	})
	fmt.Println(future.Wait(ctx, 3*time.Second, engine.ThenInterrupt))

	_ = e.Sleep(ctx, time.Second)
	worker := e.Snapshot().Pools[0].Workers[0]
	fmt.Println(worker.Name, "has been an orphan since", worker.Orphaned)
	// Output:
	// query timed out after 3s
	// hystrix-query-1 has been an orphan since 3s
}

func ExamplePool_Configure() {
	e := engine.New(clock.NewVirtual())
	defer e.Close()
	config := engine.Defaults(engine.JDK)
	config.Queue = 0
	pool, _ := e.NewPool("jobs", config)

	ctx := context.Background()
	job := func(ctx context.Context) error { return e.Sleep(ctx, time.Minute) }
	fmt.Println(pool.Execute(ctx, job))
	fmt.Println(pool.Execute(ctx, job))

	config.Max = 2
	_ = pool.Configure(config)
	fmt.Println(pool.Execute(ctx, job))
	// Output:
	// <nil>
	// rejected with the only worker busy and no queue
	// <nil>
}

// A hook hands its work to the default pool, and returns at once. The work has the
// tenant of whoever triggered the hook.
func ExampleWithTenant() {
	e := engine.New(clock.NewReal())
	defer e.Close()
	pool, _ := e.NewPool(engine.DefaultPool, engine.Defaults(engine.Spring))

	export := func(ctx context.Context) error {
		tenant, err := engine.Tenant(ctx)
		fmt.Println("exporting for", tenant)
		return err
	}
	for _, tenant := range []string{"acme", "globex"} {
		_ = e.Execute(engine.WithTenant(context.Background(), tenant), "", export)
	}
	_ = pool.Shutdown(context.Background()) // finishes what is queued
	// Output:
	// exporting for acme
	// exporting for globex
}

func ExampleCall() {
	e := engine.New(clock.NewReal())
	defer e.Close()
	pool, _ := e.NewPool("prices", engine.Config{Core: 4, Max: 4, Queue: 100})

	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	price, err := engine.Call(ctx, pool, func(context.Context) (int, error) { return 42, nil })
	fmt.Println(price, err)
	// Output: 42 <nil>
}
