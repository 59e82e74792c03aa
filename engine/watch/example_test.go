package watch_test

import (
	"context"
	"fmt"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
)

// An engine is a Source. Its snapshot has the state now, and a feed has the events since it was last read.
func Example() {
	e := engine.New(clock.NewVirtual())
	defer e.Close()
	pool, _ := e.NewPool("mail", engine.Config{Core: 1, Max: 1, Queue: 1})
	var source watch.Source = e
	feed := source.Subscribe(100, watch.Refused)
	defer feed.Close()

	ctx := context.Background()
	for range 3 {
		_ = pool.Execute(ctx, func(ctx context.Context) error { return e.Sleep(ctx, time.Second) })
	}

	snapshot := source.Snapshot()
	mail := snapshot.Pool("mail")
	fmt.Println(mail.Active, "active,", mail.Queued, "queued")
	events, _ := feed.Read()
	for _, event := range events {
		fmt.Printf("call %d: %s\n", event.Call, event.Text)
	}
	_ = pool.Shutdown(ctx)
	// Output:
	// 1 active, 1 queued
	// call 3: rejected with the only worker busy and the queue of 1 full
}
