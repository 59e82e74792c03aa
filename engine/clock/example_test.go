package clock_test

import (
	"context"
	"fmt"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
)

// Two workers get through six tasks of an hour each, in no real time.
func ExampleNewVirtual() {
	virtual := clock.NewVirtual()
	e := engine.New(virtual)
	defer e.Close()
	pool, _ := e.NewPool("reports", engine.Config{Core: 2, Max: 2, Queue: 10})

	ctx := context.Background()
	for range 6 {
		_ = pool.Execute(ctx, func(ctx context.Context) error { return e.Sleep(ctx, time.Hour) })
	}
	_ = pool.Shutdown(ctx)
	fmt.Println(virtual.Now())
	// Output: 3h0m0s
}
