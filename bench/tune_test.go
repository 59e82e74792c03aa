package bench

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"testing"
)

// firstRelease is the commit that tune is compared with.
const firstRelease = "d9a6605"

// BenchmarkTuneBesideTheFirstRelease needs git, and the repository's history.
func BenchmarkTuneBesideTheFirstRelease(b *testing.B) {
	tuneWith := func(binary string) func() float64 {
		return func() float64 {
			tune := exec.CommandContext(b.Context(), binary, "tune", "../testdata/conformance/theory/erlang-loss.yaml",
				"--vary", "pools.p.core=1..30", "--goal", "loads.main.failed_share<=1%", "--json")
			var result []byte
			var err error
			took := timeOf(func() { result, err = tune.Output() })
			// By Erlang's B formula, 10 workers lose 1.84% of the arrivals, and 11 lose 0.83%.
			var answer struct{ Best map[string]int }
			if err != nil || json.Unmarshal(result, &answer) != nil || answer.Best["pools.p.core"] != 11 {
				b.Fatalf("%v: %s", err, result)
			}
			return took.Seconds()
		}
	}
	reportRatio(b, "times-as-fast", tuneWith(buildCommit(b, firstRelease)), tuneWith(build(b)))
}

// buildCommit returns the path of the pooltop of an earlier commit.
func buildCommit(b *testing.B, commit string) string {
	b.Helper()
	clone := b.TempDir()
	for _, command := range [][]string{
		{"git", "clone", "--quiet", "--no-checkout", "..", clone},
		{"git", "-C", clone, "checkout", "--quiet", commit},
		{"go", "build", "-C", clone, "-o", "pooltop", "."},
	} {
		if output, err := exec.CommandContext(b.Context(), command[0], command[1:]...).CombinedOutput(); err != nil {
			b.Fatalf("%v: %s", err, output)
		}
	}
	return filepath.Join(clone, "pooltop")
}
