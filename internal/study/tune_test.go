package study_test

import (
	"context"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/study"
	"github.com/pooltop/pooltop/scenarios"
)

func parse(yaml string) *scenarios.Scenario { return must(scenarios.Parse("test.yaml", []byte(yaml))) }

func tune(t *testing.T, scenario *scenarios.Scenario, axis string, goals ...string) *study.Tuning {
	t.Helper()
	var parsed []study.Goal
	for _, text := range goals {
		parsed = append(parsed, must(study.ParseGoal(text)))
	}
	return must((&study.Study{Seeds: 2}).Tune(t.Context(), scenario, vary(axis), parsed, nil))
}

// steady returns a scenario in which 10 requests a second each take one step. At 350 ms, that needs 4 workers.
func steady(settings, step string) *scenarios.Scenario {
	return parse("duration: 20s\n" + settings + "\nloads: {main: {rate: 10/s, arrivals: even, do: [" + step + "]}}")
}

const (
	handOver = "{submit: p, do: [sleep: 350ms]}"
	await    = "{submit: p, wait: forever, do: [sleep: 350ms]}"
	fallBack = "{command: c, do: [sleep: 350ms], fallback: []}"
	hystrix  = "pools: {p: {kind: hystrix}}\ncommands: {c: {pool: p, breaker: {mode: disabled}}}"
)

func TestTheWinnerKeepsUp(t *testing.T) {
	const fewFail = "loads.main.failed_share<=2%"
	for _, test := range []struct {
		name, settings, step, goal string
		want                       int
	}{
		{"nobody waits for the work", "pools: {p: {}}", handOver, fewFail, 4},
		{"the queue empties after the arrivals", "pools: {p: {}}\ndrain: 1h", await, fewFail, 4},
		{"the queue is bounded but never fills", "pools: {p: {queue: 1000}}\ndrain: 1h", await, fewFail, 4},
		{"callers wait for room", "pools: {p: {queue: 0, when_full: block}}\ndrain: 1h", handOver, fewFail, 4},
		{"callers wait behind a queue", "pools: {p: {queue: 5, when_full: block}}\ndrain: 1h", handOver, fewFail, 4},
		{"refusals are fast", "pools: {p: {queue: 0}}", await, "loads.main.p50_ms<=400", 4},
		{"work is discarded", "pools: {p: {queue: 0, when_full: discard}}", handOver, fewFail, 4},
		{
			"discards are no rejections",
			"pools: {p: {queue: 0, when_full: discard}}",
			handOver,
			"pools.p.rejected<=0",
			4,
		},
		{"a fallback answers", hystrix, fallBack, fewFail, 4},
		{"a goal asks for failures", "pools: {p: {queue: 0}}", await, "loads.main.failed_share>=0", 4},
		{"a goal allows failures", "pools: {p: {queue: 0}}", await, "loads.main.failed_share<=30%", 3},
		{"a goal allows rejections", hystrix, fallBack, "pools.p.rejected_share<=30%", 3},
		{"a goal allows fallbacks", hystrix, fallBack, "loads.main.degraded<=60", 3},
		{"a goal allows drops", "pools: {p: {queue: 0, when_full: discard}}", handOver, "loads.main.dropped<=60", 3},
		{
			"all fail a little",
			"pools: {p: {queue: 0}}",
			await + ", {fail: x, chance: 10%}",
			"loads.main.p50_ms<=400",
			4,
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			got := tune(t, steady(test.settings, test.step), "pools.p.core=1..6", test.goal)
			if got.Best["pools.p.core"] != test.want {
				t.Errorf("got %+v, want core %d", got, test.want)
			}
		})
	}
}

func TestTheWinnerDoesNotFailTasksThatNobodyWaitsFor(t *testing.T) {
	scenario := steady("pools: {p: {core: 4}}\nbackends: {b: {latency: 250ms}}", "{submit: p, do: [http: b]}")
	got := tune(t, scenario, "backends.b.read_timeout=100ms..500ms", "loads.main.failed_share<=2%")
	if got.Best["backends.b.read_timeout"] != "300ms" {
		t.Errorf("got %+v", got)
	}
}

func TestTheWinnerLetsNoLineGrowOutsideAPool(t *testing.T) {
	const fewFail = "loads.main.failed_share<=2%"
	atBackend := steady("backends: {b: {latency: 350ms}}\ndrain: 1h", "{http: b}")
	if got := tune(t, atBackend, "backends.b.capacity=1..6", fewFail); got.Best["backends.b.capacity"] != 4 {
		t.Errorf("at a backend: got %+v", got)
	}
	atLock := steady("drain: 1h", "{lock: l, do: [{sleep: 1s, id: s}]}")
	if got := tune(t, atLock, "steps.s.sleep=200ms,150ms,90ms", fewFail); got.Best["steps.s.sleep"] != "90ms" {
		t.Errorf("at a lock: got %+v", got)
	}
}

func TestALongQueueThatHoldsSteadyKeepsUp(t *testing.T) {
	scenario := parse("duration: 20s\npools: {p: {}}\nloads: {main: {clients: 30, from: 5s, do: [" + await + "]}}")
	if got := tune(t, scenario, "pools.p.core=4..6", "loads.main.failed_share<=2%"); got.Best["pools.p.core"] != 4 {
		t.Errorf("got %+v", got)
	}
}

func TestTheNearestMissSaysHowItFallsBehind(t *testing.T) {
	for settings, want := range map[string]string{
		"pools: {p: {}}\ndrain: 1s": "end with work unfinished",
		"pools: {p: {queue: 1000}}": "queue of p keeps growing",
		"pools: {p: {queue: 0}}":    "of its work unserved",
	} {
		got := tune(t, steady(settings, await), "pools.p.core=1..3", "pools.p.peak_workers<=2")
		if got.Best != nil || !strings.Contains(strings.Join(got.Behind, " "), want) {
			t.Errorf("%s: got %+v, want %q", settings, got, want)
		}
	}
}

func TestTheWinnerHasItsFindings(t *testing.T) {
	got := tune(t, steady("pools: {p: {queue: 0}}", await), "pools.p.core=1..6", "loads.main.failed_share<=30%")
	if !slices.ContainsFunc(got.Findings, func(f watch.Finding) bool { return f.ID == findings.Saturated }) {
		t.Errorf("got %+v", got)
	}
}

// rarelyBad, given a small chance, fails none of its 10 requests in most runs.
var rarelyBad = parse("loads: {main: {at: 0s, count: 10, do: [{fail: x, id: f}]}}")

func TestAnAnswerHoldsOnOtherSeeds(t *testing.T) {
	for _, seed := range []string{"1", "1000", "2000", "3000", "4000", "5000", "6000", "7000"} {
		scenario := must(rarelyBad.With(watch.Change{Path: "seed", Value: seed}))
		got := tune(t, scenario, "steps.f.chance=3%,2.5%,0.1%", "loads.main.failed_share<=2%")
		if got.Best["steps.f.chance"] != "0.1%" || got.Goals[0].Figure.Value.High > 0.02 {
			t.Errorf("from seed %s: got %+v", seed, got)
		}
	}
}

func TestTheFiguresAreFromSeedsThatDidNotChooseTheWinner(t *testing.T) {
	const path = "loads.main.requests"
	scenario := parse("duration: 5s\nloads: {main: {rate: 10/s, do: []}}")
	var runs atomic.Int64
	counting := &study.Study{Seeds: 2, Ran: func() { runs.Add(1) }}
	got := must(counting.Tune(t.Context(), scenario, vary("timers=1"), goal(path+"<=1000"), nil))
	if choosing := runs.Load() - int64(got.Runs); got.FirstSeed < scenario.Seed()+choosing || choosing <= 2 {
		t.Fatalf("%d runs chose it, and its figures begin at seed %d", choosing, got.FirstSeed)
	}
	reseeded := must(scenario.With(watch.Change{Path: "seed", Value: strconv.FormatInt(got.FirstSeed, 10)}))
	again := must((&study.Study{Seeds: got.Runs}).Sweep(t.Context(), reseeded, vary("timers=1"), []string{path}))
	if want := again.Points[0].Figures[path]; got.Goals[0].Figure != want {
		t.Errorf("it reports %+v, but those seeds give %+v", got.Goals[0].Figure, want)
	}
}

func TestAnInterruptedTuningHasNoWinner(t *testing.T) {
	for _, stopAt := range []int64{0, 1, 5} { // while it chooses, and while it confirms
		ctx, cancel := context.WithCancel(t.Context())
		var runs atomic.Int64
		s := &study.Study{Seeds: 2, Ran: func() {
			if runs.Add(1) > stopAt {
				cancel()
			}
		}}
		got := must(s.Tune(ctx, rarelyBad, vary("steps.f.chance=0%"), goal("loads.main.failed<=0"), nil))
		cancel()
		if got.Best != nil || got.Complete {
			t.Errorf("after %d runs: %+v", runs.Load(), got)
		}
	}
}

func TestABadStartThatTheRestOfTheRunMakesUpForIsNotGivenUp(t *testing.T) {
	if testing.Short() {
		t.Skip("its millions of events take minutes under the race detector")
	}
	// Two workers refuse half of the first 200 tasks, which is under 3% of all the tasks.
	const start = "duration: 60s\npools: {p: {queue: 0}}\nloads:\n" +
		"  main: {rate: 10/s, until: 20s, arrivals: even, do: [{submit: p, do: [sleep: 350ms]}]}\n"
	const quick = "{submit: p, wait: forever, do: [sleep: 1ms]}"
	const failing = "{submit: p, wait: forever, do: [sleep: 1ms, fail: x]}"
	for name, later := range map[string]string{
		"a faster load": "rate: 100/s, do: [" + quick + "]}",
		"a ramp":        "rate: {from: 1/s, to: 200/s, over: 39s}, do: [" + quick + "]}",
		"a closed loop": "clients: 1, think: 5ms, do: [" + quick + "]}",
		"retries":       "rate: 1/s, arrivals: even, do: [{retry: 100, do: [" + failing + "]}]}",
		"a change":      "rate: 1/s, do: [" + quick + "]}\nchanges: [{at: 25s, set: {loads.later.rate: 120/s}}]",
	} {
		scenario := parse(start + "  later: {from: 21s, " + later)
		got := tune(t, scenario, "pools.p.core=2", "pools.p.rejected_share<=4%", "pools.p.failed<=10000")
		if got.Best["pools.p.core"] != 2 {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestVariantsThatWereGivenUpStillHaveANearestMiss(t *testing.T) {
	got := tune(t, steady("pools: {p: {queue: 0}}", await), "pools.p.core=1,3,2", "pools.p.rejected<=1")
	if got.Nearest["pools.p.core"] != 3 || got.Goals[0].Figure.Value.Mean != 50 {
		t.Errorf("got %+v, want core 3, which refuses 50 in a whole run", got)
	}
}

func TestATuningDoesNotDependOnTheCores(t *testing.T) {
	scenario := parse("duration: 20s\npools: {p: {queue: 0}}\nloads: {main: {rate: 10/s, do: [" + await + "]}}")
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, goal := range []string{"pools.p.rejected_share<=10%", "pools.p.peak_workers<=2", "pools.p.rejected<=0"} {
		runtime.GOMAXPROCS(1)
		onOne := tune(t, scenario, "pools.p.core=1..8", goal)
		runtime.GOMAXPROCS(5)
		if onFive := tune(t, scenario, "pools.p.core=1..8", goal); !reflect.DeepEqual(onOne, onFive) {
			t.Errorf("%s: %+v on one core, and %+v on five", goal, onOne, onFive)
		}
	}
}

func TestLuckInOneRunRulesNoVariantOut(t *testing.T) {
	// The loads draw their errors from one stream, so the pause changes only which requests are unlucky.
	scenario := parse(`
duration: 20s
backends: {b: {errors: 30%}}
loads:
  main: {rate: 10/s, do: [{sleep: 1s, id: pause}, http: b]}
  other: {rate: 10/s, do: [http: b]}`)
	for _, seed := range []string{"1", "1000", "2000"} {
		reseeded := must(scenario.With(watch.Change{Path: "seed", Value: seed}))
		got := tune(t, reseeded, "steps.pause.sleep=100ms..800ms", "loads.main.max_ms<=150")
		if got.Best["steps.pause.sleep"] != "100ms" {
			t.Errorf("from seed %s: got %+v", seed, got)
		}
	}
}

func TestAVariantThatRefusesMostWorkDoesNotPassForTheOneThatServesTheMost(t *testing.T) {
	// A request that the pool refuses never gets as far as the fallback.
	const settings = "pools: {p: {queue: 0}}\ncommands: {c: {kind: resilience4j}}"
	scenario := steady(settings, await+", {command: c, do: [{fail: x, chance: 20%}], fallback: []}")
	if got := tune(t, scenario, "pools.p.core=1..6", "loads.main.failed_share<=2%"); got.Best["pools.p.core"] != 4 {
		t.Errorf("got %+v", got)
	}
}

func TestAQueueThatGrowsInOnlyTheFirstRunRulesNoVariantOut(t *testing.T) {
	// A rare stall leaves the queue growing. The file's own seed is one of the few that have the stall.
	scenario := parse(`
seed: 29
duration: 20s
pools: {p: {}}
loads:
  main: {rate: 10/s, arrivals: even, do: [{submit: p, do: [sleep: 10ms]}]}
  stall: {at: 10s, do: [{submit: p, chance: 3%, do: [sleep: 11s]}]}`)
	run := must(scenario.Start(scenarios.Options{Virtual: true}))
	run.Finish(t.Context())
	if peak := run.Report().Pools["p"].PeakQueue; peak < 50 {
		t.Fatalf("the first run has no stall: its queue peaks at %d", peak)
	}
	fiveSeeds := &study.Study{Seeds: 5}
	got := must(fiveSeeds.Tune(t.Context(), scenario, vary("timers=1"), goal("loads.main.failed<=0"), nil))
	if got.Best == nil {
		t.Errorf("got %+v", got)
	}
}
