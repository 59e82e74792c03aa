// Package bench times pooltop beside its peers. It is a module of its own, so that
// they stay out of pooltop's go.mod. go test -bench Beside runs every comparison.
package bench

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"
)

// build returns the path of a new pooltop.
func build(b *testing.B) string {
	b.Helper()
	binary := filepath.Join(b.TempDir(), "pooltop")
	output, err := exec.CommandContext(b.Context(), "go", "build", "-C", "..", "-o", binary, ".").CombinedOutput()
	if err != nil {
		b.Fatalf("%v: %s", err, output)
	}
	return binary
}

func timeOf(run func()) time.Duration {
	runtime.GC()
	began := time.Now()
	run()
	return time.Since(began)
}

func median[T time.Duration | float64](all []T) T {
	return slices.Sorted(slices.Values(all))[len(all)/2]
}

// reportRatio takes turns between two measurements, and reports the median of the first over the second.
func reportRatio(b *testing.B, unit string, over, under func() float64) {
	b.Helper()
	var ratios []float64
	for b.Loop() {
		ratios = append(ratios, over()/under())
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(ratios), unit)
}
