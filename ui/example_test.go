package ui_test

import (
	"context"
	"log"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/ui"
)

// A program shows its own pool at work. Press ] to add a worker, e to edit the settings, and q to quit.
func ExampleWatch() {
	ctx := context.Background()
	e := engine.New(clock.NewReal())
	defer e.Close()

	pool, err := e.NewPool("thumbnails", engine.Defaults(engine.JDK))
	if err != nil {
		log.Print(err)
		return
	}
	resize := func(ctx context.Context) error { return e.Sleep(ctx, time.Second) }
	for range 100 {
		if _, err := pool.Submit(ctx, resize); err != nil {
			log.Print(err)
		}
	}

	if err := ui.Watch(ctx, e, ui.Options{}); err != nil {
		log.Print(err)
	}
}
