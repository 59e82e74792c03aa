package core_test

import (
	"math"
	"testing"

	"github.com/pooltop/pooltop/engine/internal/core"
)

func TestWorkerNumbersStartAgainRatherThanOverflow(t *testing.T) {
	for last, want := range map[core.WorkerNumber]string{
		0:                 "async-1",
		math.MaxInt32 - 1: "async-2147483647",
		math.MaxInt32:     "async-1",
	} {
		if got := last.Next().Name("async-{n}"); got != want {
			t.Errorf("after %d comes %s, want %s", last, got, want)
		}
	}
}
