package bench

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios"
)

const simulated = 30 * time.Minute

type counts struct{ Calls, Timeout, Rejected float64 }

// BenchmarkVirtualClockBesideSimPy needs SimPy 3 in the system's Python, or the one that $PYTHON names.
func BenchmarkVirtualClockBesideSimPy(b *testing.B) {
	var ours, theirs time.Duration
	var got, want counts
	for b.Loop() {
		ours += timeOf(func() { got = runPooltop(b) })
		theirs += timeOf(func() { want = runSimPy(b) })
		// The two draw different random numbers, but must be running one model.
		ratios := []float64{got.Calls / want.Calls, got.Timeout / want.Timeout, got.Rejected / want.Rejected}
		for _, ratio := range ratios {
			if math.Abs(ratio-1) > 0.1 {
				b.Fatalf("pooltop counts %+v, and SimPy %+v", got, want)
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours.Seconds()/float64(b.N), "pooltop-s")
	b.ReportMetric(theirs.Seconds()/float64(b.N), "simpy-s")
	b.ReportMetric(theirs.Seconds()/ours.Seconds(), "times-as-fast")
}

// BenchmarkVirtualClock is pooltop's half alone, for profiling.
func BenchmarkVirtualClock(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		runPooltop(b)
	}
}

func runPooltop(b *testing.B) counts {
	b.Helper()
	scenario, err := scenarios.Load("testdata/command.yaml", watch.Change{Path: "duration", Value: simulated.String()})
	if err != nil {
		b.Fatal(err)
	}
	run, err := scenario.Start(scenarios.Options{Virtual: true})
	if err != nil {
		b.Fatal(err)
	}
	run.Finish(b.Context())
	c := run.Report().Commands["c"]
	return counts{float64(c.Calls), float64(c.Outcomes.Timeout), float64(c.Outcomes.Rejected)}
}

func runSimPy(b *testing.B) (c counts) {
	b.Helper()
	python := cmp.Or(os.Getenv("PYTHON"), "/usr/bin/python3")
	simpy := exec.CommandContext(b.Context(), python, "testdata/command_simpy.py", fmt.Sprint(simulated.Seconds()))
	output, err := simpy.CombinedOutput()
	if err != nil || json.Unmarshal(output, &c) != nil {
		b.Fatalf("%v: %s", err, output)
	}
	return c
}
