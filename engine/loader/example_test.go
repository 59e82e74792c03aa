package loader_test

import (
	"context"
	"fmt"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/loader"
)

// Read 250 product ids in pages of 200, and index them in chunks of 100.
func Example() {
	e := engine.New(clock.NewReal())
	defer e.Close()
	reindex, _ := loader.New(e, "products", loader.Defaults(), loader.Pipeline[int64, []int64]{
		Source:    loader.IDs(250, 200),
		Transform: loader.Chunks[int64](100),
		Count:     func(chunk []int64) int { return len(chunk) },
		Consume: func(_ context.Context, chunk []int64) error {
			fmt.Println("indexing", chunk[0], "to", chunk[len(chunk)-1])
			return nil
		},
	})
	fmt.Println(reindex.Run(context.Background()))
	// Output:
	// indexing 1 to 100
	// indexing 101 to 200
	// indexing 201 to 250
	// 250 <nil>
}
