package findings_test

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// pod is a service whose requests take some steps on the pool p, and wait 1 s for them.
func pod(cores, pool, rate, steps string) string {
	return fmt.Sprintf(`
cores: %s
duration: 20s
backends: {quick: {latency: 100ms}, slow: {latency: 3s}}
pools: {p: %s}
loads:
  l: {rate: %s, do: [{submit: p, wait: 1s, do: [%s]}]}
`, cores, pool, rate, steps)
}

func TestWhenCallersAreLateForWantOfCores(t *testing.T) {
	const ownThreads = "cores: 1\nduration: 20s\nloads: {l: {rate: %s, do: [%s]}}"
	for name, test := range map[string]struct {
		yaml string
		want bool
	}{
		"too many workers":       {pod("2", "{core: 50}", "30/s", "cpu: 100ms"), true},
		"a worker for each core": {pod("2", "{core: 2}", "30/s", "cpu: 100ms"), true},
		"mostly reading":         {pod("1", "{core: 8, queue: 5}", "70/s", "cpu: 20ms, http: quick"), true},
		"no timeout":             {fmt.Sprintf(ownThreads, "15/s", "cpu: 100ms"), true},
		"a deadline":             {fmt.Sprintf(ownThreads, "12/s", "{deadline: 300ms, do: [cpu: 100ms]}"), true},

		"cores to spare":        {pod("8", "{core: 2}", "30/s", "cpu: 100ms"), false},
		"too few workers":       {pod("1", "{core: 1}", "20/s", "cpu: 20ms, http: quick"), false},
		"a slow backend":        {pod("1", "{core: 10}", "10/s", "cpu: 10ms, http: slow"), false},
		"busy, and in time":     {pod("2", "{core: 50}", "12/s", "cpu: 100ms"), false},
		"one long task":         {pod("1", "{}", "3/m, arrivals: even", "cpu: 2s"), false},
		"no limit":              {pod("unbounded", "{core: 2}", "30/s", "cpu: 100ms"), false},
		"failing, but not late": {fmt.Sprintf(ownThreads, "2/s", "cpu: 100ms, fail: x"), false},
		"another uses the cores": {
			pod("1", "{core: 2}", "10/s", "cpu: 1ms, http: slow") + "  hog: {at: 0s, do: [cpu: 30s]}", false,
		},
	} {
		for _, at := range []time.Duration{15 * time.Second, time.Hour} {
			if got := found(t, test.yaml, at); strings.Contains(got, "cpu-bound") != test.want {
				t.Errorf("%s, at %v: cpu-bound should be %v in:\n%s", name, at, test.want, got)
			}
		}
	}
}

func TestTheWantOfCoresEndsWithTheLoad(t *testing.T) {
	got := found(t, pod("1", "{core: 50}", "15/s, until: 5s", "cpu: 100ms"), 15*time.Second)
	if strings.Contains(got, "cpu-bound") {
		t.Error(got)
	}
}

func TestTasksThatWaitFarLongerThanTheyRun(t *testing.T) {
	const fireAndForget = "duration: 1m\npools: {p: {}}\nloads: {l: {%s, do: [{submit: p, do: [sleep: %s]}]}}"
	for yaml, want := range map[string]string{
		"scheduled-jobs": "long-wait: Tasks of heartbeat wait 1.7s in the queue of scheduling, on average, " +
			"to run for 50ms.",
		fmt.Sprintf(fireAndForget, "at: 0s, count: 241", "100ms"): "long-wait: Tasks of l wait 12s " +
			"in the queue of p, on average, to run for 100ms.",
		fmt.Sprintf(fireAndForget, "at: 0s, count: 41", "100ms"): "",
		fmt.Sprintf(fireAndForget, "at: 0s, count: 5", "2s"):     "",
		fmt.Sprintf(fireAndForget, "rate: 1/s", "{mean: 500ms}"): "",
	} {
		if got := found(t, yaml, time.Hour); got != want {
			t.Errorf("%s\n got %s\nwant %s", yaml, got, want)
		}
	}
	if got := found(t, fmt.Sprintf(fireAndForget, "at: 0s, count: 241", "100ms"), 50*time.Second); got != "" {
		t.Errorf("long after the wait, the screen still has %s", got)
	}
}
