package scenarios_test

import (
	"encoding/json"
	"os"
	"testing"

	"go.uber.org/goleak"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/cli"
	"github.com/pooltop/pooltop/scenarios"
)

// No goroutine may outlive a run, on either clock.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "host" { // a run has started this binary as its local host
		os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr))
	}
	goleak.VerifyTestMain(m)
}

var virtual = scenarios.Options{Virtual: true}

func parse(t testing.TB, yaml string, overrides ...watch.Change) *scenarios.Scenario {
	t.Helper()
	s, err := scenarios.Parse("test.yaml", []byte(yaml), overrides...)
	if err != nil {
		t.Fatalf("%v\nin:\n%s", err, yaml)
	}
	return s
}

func source(t testing.TB, name string) string {
	t.Helper()
	data, err := scenarios.Builtin(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func start(t testing.TB, s *scenarios.Scenario, options scenarios.Options) *scenarios.Run {
	t.Helper()
	options.Program = os.Args[0]
	run, err := s.Start(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(run.Stop)
	return run
}

func finish(t testing.TB, run *scenarios.Run) *scenarios.Report {
	t.Helper()
	run.Finish(t.Context())
	return run.Report()
}

// check runs a scenario to its end, and holds it to its own expectations.
func check(t testing.TB, s *scenarios.Scenario, options scenarios.Options) *scenarios.Report {
	t.Helper()
	report := finish(t, start(t, s, options))
	verdicts := report.Expectations
	if len(verdicts) == 0 {
		t.Error("the scenario expects nothing")
	}
	for _, v := range verdicts {
		if !v.Held {
			t.Errorf("%s is %v, expected %s", v.Path, v.Got, v.Want)
		}
	}
	return report
}

func asJSON(t testing.TB, value any) string {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
