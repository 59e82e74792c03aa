package bench

import (
	"bytes"
	"fmt"
	"os/exec"
	"testing"
)

func BenchmarkSweepOnTwoCoresBesideOne(b *testing.B) {
	binary := build(b)
	var first []byte
	on := func(cores int) func() float64 {
		return func() float64 {
			sweep := exec.CommandContext(b.Context(), binary, "sweep", "testdata/command.yaml", "--json",
				"--set", "duration=2m", "--vary", "pools.p.core=5..20")
			sweep.Env = []string{fmt.Sprint("GOMAXPROCS=", cores)}
			return timeOf(func() {
				result, err := sweep.Output()
				if first == nil {
					first = result
				}
				if err != nil || !bytes.Equal(result, first) {
					b.Fatalf("%v, or another result on %d cores", err, cores)
				}
			}).Seconds()
		}
	}
	reportRatio(b, "times-as-fast", on(1), on(2))
}
