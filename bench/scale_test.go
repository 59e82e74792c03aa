package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/threaddump/dumpfile"
	"github.com/pooltop/pooltop/scenarios"
)

// BenchmarkTenfoldBesideUsual reports how many times as long each item takes at ten times the size.
func BenchmarkTenfoldBesideUsual(b *testing.B) {
	for _, each := range []struct {
		name    string
		usual   int
		perItem func(b *testing.B, size int) float64
	}{
		{"calls", 20_000, perCallOfMany},
		{"workers", 10, perCallOnWorkers},
		{"workers", 100, perCallOnWorkers},
		{"queue", 100, perCallInQueue},
		{"dump", 1000, perThread},
	} {
		b.Run(fmt.Sprint(each.name, "=", each.usual), func(b *testing.B) {
			at := func(size int) func() float64 { return func() float64 { return each.perItem(b, size) } }
			reportRatio(b, "times-as-long", at(10*each.usual), at(each.usual))
		})
	}
}

func BenchmarkHeapOfALongRunBesideAShortOne(b *testing.B) {
	heapAfter := func(elapsed time.Duration) func() float64 {
		return func() float64 {
			run := startCommand(b, 10, 5, 90, 1e9)
			defer run.Stop()
			for run.Step(b.Context(), elapsed) {
				continue
			}
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			return float64(memory.HeapAlloc)
		}
	}
	reportRatio(b, "times-as-much", heapAfter(100*time.Minute), heapAfter(10*time.Minute))
}

// startCommand's calls take 100 ms, so each worker serves 10 a second. They time out after waiting for most of
// the queue.
func startCommand(b *testing.B, workers, queue, rate, calls int) *scenarios.Run {
	b.Helper()
	scenario, err := scenarios.Parse("scale.yaml", fmt.Appendf(nil, `duration: %dms
pools: {p: {kind: hystrix, core: %d, queue: %d, threshold: %[3]d}}
commands: {c: {pool: p, timeout: %dms, breaker: {mode: disabled}}}
loads: {main: {rate: %d/s, do: [{command: c, do: [block: {mean: 100ms}]}]}}
`, 1000*calls/rate, workers, queue, 300+100*queue/workers, rate))
	if err != nil {
		b.Fatal(err)
	}
	run, err := scenario.Start(scenarios.Options{Virtual: true})
	if err != nil {
		b.Fatal(err)
	}
	return run
}

func perCall(b *testing.B, workers, queue, rate, calls int) float64 {
	b.Helper()
	run := startCommand(b, workers, queue, rate, calls)
	return timeOf(func() { run.Finish(b.Context()) }).Seconds() / float64(run.Report().Commands["c"].Calls)
}

func perCallOfMany(b *testing.B, calls int) float64 {
	b.Helper()
	return perCall(b, 10, 5, 90, calls)
}

func perCallInQueue(b *testing.B, queue int) float64 {
	b.Helper()
	return perCall(b, 10, queue, 110, 200_000)
}

func perCallOnWorkers(b *testing.B, workers int) float64 {
	b.Helper()
	return perCall(b, workers, 5, 9*workers, 200_000)
}

func perThread(b *testing.B, threads int) float64 {
	b.Helper()
	sample, err := os.ReadFile("../testdata/dumps/tomcat-jdk17-jstack.txt")
	if err != nil {
		b.Fatal(err)
	}
	stack := regexp.MustCompile(`(?s)-exec-1" [^\n]*\n(.*?\n)\n`).FindSubmatch(sample)[1]
	var text strings.Builder
	for i := range threads {
		fmt.Fprintf(&text, "\"pool-%d-thread-%d\" #%d prio=5 cpu=1.5ms elapsed=8s tid=0x1 nid=0x2 runnable\n%s\n",
			i%20, i, i+1, stack)
	}
	file := filepath.Join(b.TempDir(), "dump.txt")
	if err := os.WriteFile(file, []byte(text.String()), 0o600); err != nil {
		b.Fatal(err)
	}
	took := timeOf(func() {
		series, err := dumpfile.Series([]string{file}, nil, time.Second)
		if err != nil || len(findings.Of(&series[0]))+len(series[0].Pools) < 20 {
			b.Fatal(err)
		}
	})
	b.ReportMetric(took.Seconds(), fmt.Sprintf("s/%d-threads", threads))
	return took.Seconds() / float64(threads)
}
