package scenarios_test

import (
	"math"
	"testing"

	"github.com/pooltop/pooltop/scenarios"
)

func TestNoRunIsOfferedMoreThanItsScenarioSays(t *testing.T) {
	bounded := 0
	check := func(seed uint64, what string, offered int64, most float64) {
		if float64(offered) > most {
			t.Errorf("%s: %d, though at most %g in:\n%s", what, offered, most, generate(seed))
		}
		if offered > 0 && !math.IsInf(most, 1) {
			bounded++
		}
	}
	for seed := range *seeds {
		scenario := parse(t, generate(seed))
		report := finish(t, start(t, scenario, scenarios.Options{Virtual: true, Headless: true}))
		for name, load := range report.Loads {
			check(seed, "requests of "+name, load.Requests, scenario.MostRequests(name))
		}
		for name, pool := range report.Pools {
			check(seed, "tasks of "+name, pool.Submitted, scenario.MostTasks(name))
		}
	}
	if bounded == 0 {
		t.Error("no scenario had a ceiling")
	}
}

func TestTheCeilingOfASteadyLoadIsClose(t *testing.T) {
	scenario := parse(t, `
duration: 1h
pools: {p: {}, other: {}}
loads: {main: {rate: 100/s, do: [{retry: 2, do: [{submit: p, do: []}]}, {submit: other, do: []}]}}`)
	requests := scenario.MostRequests("main")
	if tasks := scenario.MostTasks("p"); requests < 360_000 || requests > 367_000 || tasks != 2*requests {
		t.Errorf("got %g requests and %g tasks", requests, tasks)
	}
}
