package engine_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
)

// Three calls share two workers and one deadline. The slow call is ended where it waits, so it leaves no orphan.
func ExampleJoin() {
	e := engine.New(clock.NewVirtual())
	defer e.Close()
	pool, err := e.NewPool("shards", engine.Config{Core: 2, Max: 2, Queue: 10})
	if err != nil {
		log.Print(err)
		return
	}

	ctx := e.WithDeadline(context.Background(), 3*time.Second)
	join := e.NewJoin(ctx)
	for _, takes := range []time.Duration{time.Second, time.Minute, time.Second} {
		future, err := pool.Submit(ctx, func(ctx context.Context) error { return e.Sleep(ctx, takes) })
		if err == nil {
			err = join.Add(ctx, future, clock.Forever, engine.ThenLeave)
		}
		if err != nil {
			join.Leave(ctx, err)
			return
		}
	}
	err = join.Wait(ctx, clock.Forever, engine.ThenLeave)
	fmt.Println(e.Clock().Now(), err, errors.Is(err, context.DeadlineExceeded))

	_, err = pool.Submit(ctx, func(context.Context) error { return nil })
	fmt.Println(errors.Is(err, engine.ErrDeadline), pool.Stats().Orphaned)
	// Output:
	// 3s deadline of 3s exceeded true
	// true 0
}
