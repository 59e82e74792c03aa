package borrow_test

import (
	"context"
	"fmt"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/borrow"
	"github.com/pooltop/pooltop/engine/clock"
)

// A query that needs a second connection while it holds the only one.
func ExamplePool_Do() {
	e := engine.New(clock.NewVirtual())
	defer e.Close()
	connections, _ := borrow.New(e, "db", borrow.Config{Max: 1, MaxWait: 30 * time.Second})

	err := connections.Do(context.Background(), func(ctx context.Context) error {
		return connections.Do(ctx, func(context.Context) error { return nil })
	})
	fmt.Println(err)
	// Output: rejected after 30s: pool exhausted, with the only slot in use
}
