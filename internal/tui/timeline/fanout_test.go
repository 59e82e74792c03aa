package timeline_test

import (
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/internal/dev/runtest"
	"github.com/pooltop/pooltop/internal/tui/timeline"
)

func laneOf(t *testing.T, thread, steps string, at time.Duration) string {
	t.Helper()
	events, s := runtest.Start(t, `
duration: 10s
backends: {b: {latency: 5s, read_timeout: 8s}}
pools: {p: {}, q: {core: 2}}
loads: {l: {at: 0s, do: [{submit: p, do: [`+steps+`]}]}}`).Until(at)
	for line := range strings.Lines(show(new(timeline.Timeline), s, events...)) {
		if strings.Contains(line, thread) {
			return line
		}
	}
	return ""
}

func TestAFanOutWaitsUntilItsLastCallReturns(t *testing.T) {
	const steps = "parallel: [{submit: q, do: [sleep: 250ms]}, {submit: q, do: [sleep: 750ms]}], block: 500ms"
	if got := laneOf(t, "p-thread-1", steps, 2*time.Second); !strings.Contains(got, " ▂▂▄▇▇·") {
		t.Errorf("the lane is %q", got)
	}
}

func TestADeadlineIsNoReadTimeout(t *testing.T) {
	got := laneOf(t, "p-thread-1", "{deadline: 2s, do: [http: b]}", time.Second)
	if !strings.Contains(got, "deadline at 2.0s") {
		t.Errorf("the lane is %q", got)
	}
}
