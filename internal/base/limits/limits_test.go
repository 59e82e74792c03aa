package limits_test

import (
	"errors"
	"testing"
	"time"

	"github.com/pooltop/pooltop/internal/base/limits"
)

func TestALimitNamesItself(t *testing.T) {
	for limit, want := range map[limits.Limit]string{
		limits.Threads:   "limit of 100000 live threads exceeded",
		limits.OpenFiles: "the system's limit of open files (ulimit -n) exceeded",
	} {
		if got := limit.Error(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestABurstCountsEachInstantAfresh(t *testing.T) {
	limit := limits.Limit{Max: 2, Of: "retries"}
	var burst limits.Burst
	for i, step := range []struct {
		now  time.Duration
		want error
	}{{0, nil}, {0, nil}, {0, limit}, {1, nil}, {1, nil}, {1, limit}} {
		if err := burst.Count(limit, step.now); !errors.Is(err, step.want) {
			t.Errorf("count %d gave %v, want %v", i+1, err, step.want)
		}
	}
}
