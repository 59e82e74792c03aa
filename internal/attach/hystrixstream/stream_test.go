package hystrixstream

import (
	"encoding/json"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/probe"
)

func TestACommandIsReadFromItsFrame(t *testing.T) {
	const isolation = `"propertyValue_executionIsolation`
	const breaker = `"isCircuitBreakerOpen": false, "propertyValue_circuitBreaker`
	for fields, want := range map[string]watch.Command{
		`"group": "g", "threadPool": "p"`:           {Pool: "p"},
		`"group": "g"`:                              {Pool: "g"},
		`"currentConcurrentExecutionCount": -1`:     {},
		`"isCircuitBreakerOpen": false`:             {Breaker: watch.BreakerClosed},
		`"isCircuitBreakerOpen": "true:1, false:2"`: {Breaker: watch.BreakerOpen},
		breaker + `Enabled": false`:                 {Breaker: watch.BreakerDisabled},
		breaker + `ForceOpen": true`:                {Breaker: watch.BreakerForcedOpen},
		breaker + `ForceClosed": true`:              {Breaker: watch.BreakerForcedClosed},
		`"group": "g", ` + isolation + `Strategy": "SEMAPHORE", ` + isolation + `SemaphoreMaxConcurrentRequests": 7`: {
			Permits: watch.Known(7),
		},
		`"reportingHosts": 3, ` + isolation + `ThreadTimeoutInMilliseconds": 3000`: {Timeout: watch.Known(time.Second)},

		`"reportingHosts": 3, ` + isolation + `ThreadTimeoutInMilliseconds": "1000"`: {
			Timeout: watch.Known(time.Second),
		},
		`"reportingHosts": 3, "propertyValue_metricsRollingStatisticalWindowInMilliseconds": "10000"`: {
			Window: 10 * time.Second,
		},
		`"reportingHosts": 3, ` + isolation + `Strategy": "SEMAPHORE", ` +
			isolation + `SemaphoreMaxConcurrentRequests": "7"`: {Permits: watch.Known(21)},
		isolation + `ThreadTimeoutInMilliseconds": "{\"1000\":2,\"500\":1}"`: {},
	} {
		var f frame
		if err := json.Unmarshal([]byte("{"+fields+"}"), &f); err != nil {
			t.Fatal(err)
		}
		if got := f.command(); fmt.Sprintf("%+v", got) != fmt.Sprintf("%+v", want) {
			t.Errorf("%s:\ngot  %+v\nwant %+v", fields, got, want)
		}
	}
}

func TestASnapshotIsReportedAfterEachRound(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		watcher := probe.NewWatcher(probe.Target{})
		f := &follower{sink: watcher}
		receive := func(pool string) {
			if err := f.receive(`{"type": "HystrixThreadPool", "name": "` + pool + `"}`); err != nil {
				t.Fatal(err)
			}
		}
		expect := func(when string, samples, pools int) {
			synctest.Wait()
			if got := len(watcher.Snapshot().Pools); watcher.Samples() != samples || got != pools {
				t.Errorf("%s: %d samples and %d pools, want %d and %d", when, watcher.Samples(), got, samples, pools)
			}
		}
		f.open()
		receive("a")
		receive("b")
		expect("within a round", 0, 0)
		receive("a")
		expect("as the next round begins", 1, 2)
		time.Sleep(roundPause)
		expect("after a pause", 2, 2)
		time.Sleep(time.Hour)
		receive("a")
		f.close()
		time.Sleep(time.Minute)
		expect("at the end, although b has not been sent again", 3, 2)
	})
}

func TestWorkersThatNoCommandCountsAreOrphans(t *testing.T) {
	var cache frameCache
	cache.add(frame{Type: poolType, Name: "p", CurrentActiveCount: number(watch.Known(9))})
	cache.add(frame{Type: commandType, Group: "p", CurrentConcurrentExecutionCount: number(watch.Known(2))})
	if got := cache.snapshot(0).Pools[0].Orphans; got != watch.Known(7) {
		t.Errorf("the orphans are %v, want 7", got)
	}
}
