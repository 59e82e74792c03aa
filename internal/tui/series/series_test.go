package series_test

import (
	"slices"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/series"
)

const ms = time.Millisecond

// figuresAfter returns the figures of the pool p in the first bucket, and in the bucket one second later.
func figuresAfter(events []watch.Event) (first, later series.Bucket) {
	events = append(slices.Clone(events), watch.Event{At: time.Second, Kind: watch.WorkEnded, Call: 99})
	for i := range events {
		events[i].Pool = "p"
	}
	var set series.Set
	set.Add(events, false, &watch.Snapshot{}, nil)
	first, _ = set.Pool("p").Merged(0, 1)
	later, _ = set.Pool("p").Merged(2, 1)
	return first, later
}

func TestEventsMoveACallBetweenTheGauges(t *testing.T) {
	queued := watch.Event{Kind: watch.Queued}
	started := watch.Event{Kind: watch.WorkStarted}
	returned := func(outcome watch.Outcome) watch.Event {
		return watch.Event{At: 10 * ms, Kind: watch.Returned, Outcome: outcome, Took: 10 * ms}
	}
	ended := func(work watch.WorkResult) watch.Event {
		return watch.Event{At: 30 * ms, Kind: watch.WorkEnded, Work: work}
	}
	for name, test := range map[string]struct {
		events       []watch.Event
		first, later series.Bucket
	}{
		"a peak outlasts its call": {
			events: []watch.Event{queued, started, ended(watch.WorkOK), returned(watch.Success)},
			first:  series.Bucket{Queued: 1, Active: 1, OK: 1, P50: 10 * ms, P99: 10 * ms},
		},
		"an orphan stays active": {
			events: []watch.Event{started, returned(watch.Timeout), {Kind: watch.Orphaned}},
			first:  series.Bucket{Active: 1, Orphans: 1, TimedOut: 1, P50: 10 * ms, P99: 10 * ms},
			later:  series.Bucket{Active: 1, Orphans: 1},
		},
		"a rejection has no latency": {
			events: []watch.Event{returned(watch.Rejected)},
			first:  series.Bucket{Rejected: 1},
		},
		"fire and forget counts when the work ends": {
			events: []watch.Event{started, returned(watch.Success), ended(watch.WorkFailed)},
			first:  series.Bucket{Active: 1, Failed: 1, P50: 30 * ms, P99: 30 * ms},
		},
		"dropped work counts as rejected": {
			events: []watch.Event{queued, returned(watch.Success), ended(watch.WorkDropped)},
			first:  series.Bucket{Queued: 1, Rejected: 1},
		},
	} {
		if first, later := figuresAfter(test.events); first != test.first || later != test.later {
			t.Errorf("%s:\ngot  %+v, then %+v\nwant %+v, then %+v", name, first, later, test.first, test.later)
		}
	}
}

func TestPercentilesAreByNearestRank(t *testing.T) {
	var events []watch.Event
	for took := 100 * ms; took > 0; took -= ms {
		events = append(events, watch.Event{Kind: watch.Returned, Outcome: watch.Success, Took: took})
	}
	if got, _ := figuresAfter(events); got.P50 != 50*ms || got.P99 != 99*ms {
		t.Errorf("p50 %v and p99 %v, want 50ms and 99ms", got.P50, got.P99)
	}
}

func TestASnapshotCorrectsTheGaugesBeforeLaterEventsApply(t *testing.T) {
	var set series.Set
	events := []watch.Event{
		{At: 0, Kind: watch.Queued, Call: 1, Pool: "p"},
		{At: 200 * ms, Kind: watch.Queued, Call: 2, Pool: "p"},
	}
	set.Add(events, false, &watch.Snapshot{At: 100 * ms}, []watch.Pool{{Name: "p", Queued: watch.Known(7)}})
	want := []series.Depth{{From: 0, Queued: 1}, {From: 100 * ms, Queued: 7}, {From: 200 * ms, Queued: 8}}
	if got := set.Pool("p").Depths; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOnlyTheLastTenMinutesAreKept(t *testing.T) {
	var set series.Set
	for _, at := range []time.Duration{0, time.Hour} {
		set.Add(nil, false, &watch.Snapshot{At: at}, []watch.Pool{{Name: "p"}})
	}
	kept := map[time.Duration]bool{49 * time.Minute: false, 51 * time.Minute: true, 2 * time.Hour: false}
	for at, want := range kept {
		if _, known := set.Pool("p").Merged(int64(at/series.BucketWidth), 1); known != want {
			t.Errorf("at %v known is %v", at, known)
		}
	}
}

func TestAfterSkippedEventsAnOpenCallNoLongerMovesTheGauges(t *testing.T) {
	var set series.Set
	pools := []watch.Pool{{Name: "p", Queued: watch.Known(3)}}
	set.Add([]watch.Event{{Kind: watch.Queued, Call: 1, Pool: "p"}}, true, &watch.Snapshot{}, pools)
	set.Add([]watch.Event{{At: time.Second, Kind: watch.WorkEnded, Call: 1, Pool: "p"}}, false, &watch.Snapshot{}, nil)
	if got, want := set.Pool("p").Depths, []series.Depth{{Queued: 3}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestABreakersEventsOpenAndCloseItsPoolsBuckets(t *testing.T) {
	var set series.Set
	events := []watch.Event{
		{At: 0, Kind: watch.BreakerChanged, Target: "c", Outcome: watch.Failure},
		{At: time.Second, Kind: watch.BreakerChanged, Target: "c", Outcome: watch.Success},
		{At: 2 * time.Second, Kind: watch.Queued, Pool: "p"},
	}
	set.Add(events, false, &watch.Snapshot{Commands: []watch.Command{{Name: "c", Pool: "p"}}}, nil)
	for bucket, want := range map[int64]bool{1: true, 3: false} {
		if got, _ := set.Pool("p").Merged(bucket, 1); got.BreakerOpen != want {
			t.Errorf("in bucket %d open is %v", bucket, got.BreakerOpen)
		}
	}
}

func TestTheTimeWhoseEventsWereSkippedIsUnknown(t *testing.T) {
	var set series.Set
	request := func(at time.Duration) []watch.Event { return []watch.Event{{At: at, Kind: watch.RequestEnded}} }
	pools := []watch.Pool{{Name: "p", Active: watch.Known(1)}}
	set.Add(request(0), false, &watch.Snapshot{}, pools)
	set.Add(request(time.Second), true, &watch.Snapshot{At: 10 * time.Second}, pools)
	set.Add(request(11*time.Second), false, &watch.Snapshot{At: 12 * time.Second}, pools)
	for at, want := range map[time.Duration]bool{0: true, 5 * time.Second: false, 11 * time.Second: true} {
		if calls := set.Loads().Over(series.Calls, at, series.BucketWidth); calls.Known != want {
			t.Errorf("at %s the users' rate is %v", at, calls)
		}
		if busy := set.Pool("p").Over(series.Busy, at, series.BucketWidth); busy.Known != want {
			t.Errorf("at %s the busy workers are %v", at, busy)
		}
	}
}
