package process_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/process"
)

// Each user may have one export at a time, and a panic ends up on the handle.
func Example() {
	e := engine.New(clock.NewVirtual())
	defer e.Close()
	e.SetLogger(slog.New(slog.DiscardHandler))
	manager, _ := process.NewManager(e)
	config := process.Defaults()
	config.Max, config.PerUser = 4, 1
	_, _ = manager.AddPool("exports", config)

	export := process.Definition{Name: "export", NewBody: func() engine.Task {
		return func(ctx context.Context) error {
			_ = e.Sleep(ctx, time.Hour)
			panic("disk full")
		}
	}}
	ctx := context.Background()
	handle, _ := manager.Start(ctx, export, "u1", "exports")

	_, err := manager.Start(ctx, export, "u1", "exports")
	if limit, ok := errors.AsType[*process.LimitError](err); ok {
		fmt.Println(limit.User, "is at", limit.Limit)
	}

	_ = handle.Wait(ctx)
	fmt.Println(handle.Status())
	// Output:
	// u1 is at per_user
	// failed panic: disk full
}
