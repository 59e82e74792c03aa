package scenarios_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios"
)

// meddle changes a run as a user might: at any step, even within an instant.
func meddle(t *testing.T, run *scenarios.Run, seed uint64) {
	t.Helper()
	g := generator{rand.New(rand.NewPCG(seed, 1))}
	for range 8 {
		for range g.IntN(3) * g.IntN(30) {
			run.Step(t.Context(), clock.Forever)
		}
		// Some are refused, and those must leave no trace.
		_ = []func() error{
			func() error { return run.Set(watch.Change{Path: "pools.p0.core", Value: fmt.Sprint(g.IntN(3))}) },
			func() error { return run.Set(watch.Change{Path: "backends.b.latency", Value: g.spread()}) },
			func() error { return run.Set(watch.Change{Path: "pools.p1.queue", Reset: true}) },
			func() error { return run.Do(watch.Action{Verb: "fire", Target: "l0", Count: g.IntN(4)}) },
			func() error { return run.Do(watch.Action{Verb: "interrupt", Target: fmt.Sprint("l0-", g.IntN(9))}) },
			func() error { return run.Do(watch.Action{Verb: watch.Verb(g.pick("purge", "shutdown")), Target: "p1"}) },
			func() error {
				return run.Do(watch.Action{Verb: "add_pool", Target: g.pick("a: b", "1"), Kind: "tomcat"})
			},
			func() error { return run.Cancel(g.Int64N(20)) },
			func() error {
				saved := strings.Replace(generate(seed), "sleep: 50ms", "sleep: 70ms", 1)
				_, err := run.Reload(parse(t, saved, watch.Change{Path: "timers", Value: "3"}))
				return err
			},
		}[g.IntN(9)]()
	}
}

func TestARunWithLiveChangesRepeatsExactly(t *testing.T) {
	options := scenarios.Options{Virtual: true, Calls: true}
	for seed := range *seeds / 4 {
		run := start(t, parse(t, generate(seed), watch.Change{Path: "pools.slots.max", Value: "2"}), options)
		meddle(t, run, seed)
		want := asJSON(t, finish(t, run))

		again, _ := run.Again()
		if got := asJSON(t, finish(t, again)); got != want {
			t.Fatalf("seed %d went another way the second time", seed)
		}
		saved, err := run.Export()
		if err != nil {
			t.Fatal(err)
		}
		if got := asJSON(t, finish(t, start(t, parse(t, string(saved)), options))); got != want {
			t.Fatalf("seed %d went another way once saved, as:\n%s", seed, saved)
		}
	}
}

func TestEveryBuiltInIsTheSameOnceSaved(t *testing.T) {
	options := scenarios.Options{Virtual: true, Headless: true, Calls: true}
	for _, name := range scenarios.Names() {
		original := parse(t, source(t, name))
		run := start(t, original, options)
		text, _ := run.Export()
		saved := parse(t, string(text))
		got, want := finish(t, start(t, saved, options)), finish(t, run)
		if asJSON(t, []any{got, saved.Story()}) != asJSON(t, []any{want, original.Story()}) {
			t.Errorf("%s differs, as:\n%s", name, text)
		}
	}
}

func TestAChangeToThePastDropsTheChangesAfterIt(t *testing.T) {
	run := start(t, parse(t, source(t, "orphan-pileup")), virtual)
	setAt := func(run *scenarios.Run, instant time.Duration, key, value string) {
		t.Helper()
		stepTo(t, run, instant)
		if run.Set(watch.Change{Path: watch.PoolSection.Entry("queryData").Key(key), Value: value}) != nil {
			t.Fatal("it was refused")
		}
	}
	setAt(run, time.Second, "queue", "1")
	setAt(run, 5*time.Second, "core", "20")
	fork, _ := run.Again()
	defer fork.Stop()

	setAt(fork, 3*time.Second, "core", "9")

	stepTo(t, fork, 70*time.Second)
	saved, _ := fork.Export()
	p := fork.Snapshot().Pools[0]
	if p.Core.Value != 9 || p.QueueLimit.Value != 1 || strings.Contains(string(saved), "core: 20") {
		t.Errorf("core is %v and the queue %v, in:\n%s", p.Core, p.QueueLimit, saved)
	}
	if !strings.Contains(string(saved), "duration: 1m11s") {
		t.Errorf("a headless run of it would end too soon:\n%s", saved)
	}
}
