package scenarios_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios"
)

// Find out how much worker time each read timeout wastes.
func Example() {
	for _, timeout := range []string{"10s", "4s", "2900ms"} {
		override := watch.Change{Path: "backends.data.read_timeout", Value: timeout}
		scenario, err := scenarios.Load("hystrix-timeout", override)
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

// Show each mistake in a file at its line.
func ExampleParse() {
	_, err := scenarios.Parse("mine.yaml", []byte("pools:\n  orders: {core: many}"))
	if problems, ok := errors.AsType[watch.Diagnostics](err); ok {
		for _, problem := range problems {
			fmt.Println(problem.Position.Line, problem.Path, problem.Cause)
		}
	}
	// Output: 2 pools.orders.core expected a whole number, found "many"
}

// Change a run as it goes, and then repeat it with that change.
func ExampleRun_Again() {
	scenario, err := scenarios.Load("nested-deadlock")
	if err != nil {
		log.Panic(err)
	}
	run, err := scenario.Start(scenarios.Options{Virtual: true})
	if err != nil {
		log.Panic(err)
	}
	if err := run.Set(watch.Change{Path: "pools.orders.core", Value: "4"}); err != nil {
		log.Panic(err)
	}
	run.Finish(context.Background())

	again, err := run.Again()
	if err != nil {
		log.Panic(err)
	}
	again.Finish(context.Background())
	fmt.Println(run.Report().Loads["main"].OK, again.Report().Loads["main"].OK)
	// Output: 6 6
}
