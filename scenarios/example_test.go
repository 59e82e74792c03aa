package scenarios_test

import (
	"context"
	"fmt"
	"log"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios"
)

// Find out how much worker time each read timeout wastes.
func Example() {
	for _, timeout := range []string{"10s", "4s", "2900ms"} {
		scenario, err := scenarios.Load("hystrix-timeout", watch.Change{Path: "backends.data.read_timeout", Value: timeout})
		if err != nil {
			log.Panic(err)
		}
		run, err := scenario.Start(scenarios.Options{Virtual: true})
		if err != nil {
			log.Panic(err)
		}
		run.Finish(context.Background())
		fmt.Println(timeout, "wastes", run.Report().Pools["queryData"].OrphanTime, "ms")
	}
	// Output:
	// 10s wastes 2000 ms
	// 4s wastes 1000 ms
	// 2900ms wastes 0 ms
}
