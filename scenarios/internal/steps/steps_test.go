package steps_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/cpu"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/base/scheduler"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
	"github.com/pooltop/pooltop/scenarios/internal/steps"
)

// run takes a list of steps on the virtual clock, beside a pool p, and returns when and how they ended.
func run(t *testing.T, list string) string {
	t.Helper()
	var problems spec.Problems
	s := spec.Read("f.yaml", []byte("pools: {p: {}}\nloads: {l: {at: 0s, do: "+list+"}}"), steps.Kinds, nil, &problems)
	if err := problems.Err(); err != nil {
		t.Fatal(err)
	}
	clock := scheduler.NewVirtual()
	e := engine.NewJavaModel(clock)
	defer e.Close()
	if _, err := e.NewPool("p", engine.Defaults(engine.JDK)); err != nil {
		t.Fatal(err)
	}
	env := &steps.Env{Engine: e, Cores: cpu.New(e), OnLimit: func(limit limits.Limit) { t.Error(limit) }}
	task := steps.Task(env.Compile(s, "loads.l", spec.All[*spec.Load](s)[0].Do))
	var ending string
	ended := func(_ context.Context, err error) { ending = fmt.Sprint(clock.Now(), " ", err) }
	if err := e.Go(context.Background(), "l", watch.Origin{}, task, ended); err != nil {
		t.Fatal(err)
	}
	for ending == "" {
		if clock.Step(t.Context(), scheduler.Forever) == scheduler.Idle {
			break
		}
	}
	return ending
}

func TestEachStepTakesItsTimeAndEndsAsItShould(t *testing.T) {
	for list, want := range map[string]string{
		"[sleep: 1s, block: 2s, cpu: 4s]":                      "7s <nil>",
		"[sleep: 1s, fail: broken, sleep: 1s]":                 "1s broken",
		"[{fail: broken, chance: 0%}]":                         "0s <nil>",
		"[db: 1s]":                                             "0s no tenant active",
		"[{retry: 3, backoff: 10s, do: [sleep: 1s, fail: x]}]": "23s x",
		"[{retry: 3, do: [sleep: 1s]}]":                        "1s <nil>",
		"[{lock: a, do: [{lock: a, do: [sleep: 1s]}]}]":        "1s <nil>",
		"[{submit: p, do: [sleep: 1s, fail: x]}]":              "0s <nil>",
		"[{submit: p, wait: 5s, do: [sleep: 1s, fail: x]}]":    "1s x",
	} {
		if got := run(t, list); got != want {
			t.Errorf("%s ends as %q, want %q", list, got, want)
		}
	}
}

func TestEveryStepIsInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/scenarios.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, kind := range steps.Kinds {
		if !strings.Contains(string(manual), "\n| `"+kind.Verb+": ") {
			t.Errorf("the table of steps in docs/scenarios.md has no row for %s", kind.Verb)
		}
	}
}
