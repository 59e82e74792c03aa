package series_test

import (
	"math"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/dev/runtest"
	"github.com/pooltop/pooltop/internal/tui/series"
)

func TestRatesForgetAnOutageThatTheLastMinuteKeeps(t *testing.T) {
	run := runtest.Start(t, `
duration: 40s
backends: {db: {latency: 3s, read_timeout: 200ms}}
loads: {users: {rate: 10/s, arrivals: even, do: [http: db]}}
changes: [{at: 10s, set: {backends.db.latency: 50ms}}]`)
	var set series.Set
	for _, want := range []struct {
		at                     time.Duration
		failures, shareOK, p99 float64
	}{{9 * time.Second, 10, 0, 0.2}, {20 * time.Second, 0, 1, 0.05}} {
		events, s := run.Until(want.at)
		set.Add(events, false, s, s.Pools)
		loads := set.Loads()
		failures, shareOK, p99 := loads.Now(series.Failures), loads.Now(series.ShareOK), loads.Now(series.P99)
		if math.Abs(failures.Value-want.failures) > 0.5 || shareOK.Value != want.shareOK || p99.Value != want.p99 {
			t.Errorf("got %v, %v and %v, want %+v", failures, shareOK, p99, want)
		}
	}
	minute := set.Load("users").LastMinute(series.Failures, 12)
	if minute[7].Known || minute[9] != watch.Known(10.0) || minute[11] != watch.Known(0.0) {
		t.Errorf("the last minute is %v", minute)
	}
}

func TestWithoutCallsThereIsNoShareAndNoLatency(t *testing.T) {
	var set series.Set
	set.Add(nil, false, &watch.Snapshot{At: time.Second}, nil)
	if share, p99 := set.Loads().Now(series.ShareOK), set.Loads().Now(series.P99); share.Known || p99.Known {
		t.Errorf("the share is %v, and p99 is %v", share, p99)
	}
}

func TestASampledPoolsRatesComeFromItsTotals(t *testing.T) {
	var set series.Set
	for second := range int64(10) {
		s := &watch.Snapshot{At: time.Duration(second) * time.Second, Capabilities: &watch.Capabilities{}}
		pool := watch.Pool{Name: "p", Rejected: watch.Known(1000 + 6*second), Queued: watch.Known(int(second))}
		set.Add(nil, false, s, []watch.Pool{pool})
	}
	if got := set.Pool("p").Now(series.Failures); got != watch.Known(6.0) {
		t.Errorf("got %v failures a second, want 6", got)
	}
	if got := set.Pool("p").QueueTrend(); got != +1 {
		t.Errorf("the queue's trend is %d", got)
	}
}

func TestASlotThatAnOrphanHoldsIsOrphanedBetweenSnapshots(t *testing.T) {
	events, s := runtest.Start(t, `
backends: {db: {latency: 3s}}
pools: {p: {kind: hystrix}, slots: {kind: borrow, max: 1}}
commands: {c: {pool: p, timeout: 1s}}
loads: {main: {at: [0s], do: [{command: c, do: [{borrow: slots, do: [http: db]}]}]}}`).Until(time.Minute)
	var set series.Set
	set.Add(events, false, s, s.Pools)
	for at, want := range map[time.Duration]float64{0: 0, 2 * time.Second: 1} {
		if got := set.Pool("slots").Over(series.Orphans, at, series.BucketWidth); got != watch.Known(want) {
			t.Errorf("at %v there are %v orphans, want %v", at, got, want)
		}
	}
}
