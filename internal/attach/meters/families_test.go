package meters_test

import (
	"reflect"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/meters"
)

func TestLabelsPickASeriesAndAKind(t *testing.T) {
	tests := map[string]struct {
		page string
		want watch.Pool
	}{
		"Hystrix's types and threshold": {
			`hystrix_threadpool_threads_cumulative_count_total{key="p",type="rejected"} 3
hystrix_threadpool_threads_cumulative_count_total{key="p",type="executed"} 90
hystrix_threadpool_queue_max_size{key="p"} 100
hystrix_threadpool_queue_rejection_threshold_size{key="p"} 5
`,
			watch.Pool{
				Name:       "p",
				Kind:       watch.HystrixKind,
				Suspected:  true,
				Rejected:   watch.Known[int64](3),
				QueueLimit: watch.Known(5),
			},
		},
		"pooltop's kind, under a renamed label": {
			`pooltop_pool_orphaned_workers{pool="target",exported_pool="p",kind="hystrix"} 2
pooltop_pool_wasted_seconds_total{pool="target",exported_pool="p",kind="hystrix"} 1.5
pooltop_pool_workers{pool="hystrix.timer"} 1
`,
			watch.Pool{
				Name:    "p",
				Kind:    watch.HystrixKind,
				Orphans: watch.Known(2),
				Wasted:  watch.Known(1500 * time.Millisecond),
			},
		},
	}
	for name, test := range tests {
		samples, err := meters.Parse(test.page)
		if err != nil {
			t.Fatal(err)
		}
		if got := meters.Snapshot(samples).Pools; !reflect.DeepEqual(got, []watch.Pool{test.want}) {
			t.Errorf("%s:\ngot  %+v\nwant %+v", name, got, test.want)
		}
	}
}

func TestOrphansAreUnknownWhileACommandOfThePoolHasNoCount(t *testing.T) {
	snapshot := watch.Snapshot{
		Pools:    []watch.Pool{{Name: "p", Suspected: true, Active: watch.Known(9)}},
		Commands: []watch.Command{{Pool: "p", Running: watch.Known(1)}, {Pool: "p"}},
	}
	meters.InferOrphans(&snapshot)
	if got := snapshot.Pools[0].Orphans; got.Known {
		t.Errorf("the orphans are %v", got)
	}
}

func TestABreakerIsInTheStateWhoseSeriesIsOne(t *testing.T) {
	states := map[string]watch.BreakerState{
		"closed":       watch.BreakerClosed,
		"open":         watch.BreakerOpen,
		"half_open":    watch.BreakerHalfOpen,
		"forced_open":  watch.BreakerForcedOpen,
		"metrics_only": watch.BreakerForcedClosed,
		"disabled":     watch.BreakerDisabled,
	}
	for current, want := range states {
		page := ""
		for state := range states {
			value := "0"
			if state == current {
				value = "1"
			}
			page += `resilience4j_circuitbreaker_state{name="pay",state="` + state + `"} ` + value + "\n"
		}
		samples, err := meters.Parse(page)
		if err != nil {
			t.Fatal(err)
		}
		got := meters.Snapshot(samples).Commands
		if !reflect.DeepEqual(got, []watch.Command{{Name: "pay", Kind: watch.Resilience4jCommand, Breaker: want}}) {
			t.Errorf("%s: got %+v", current, got)
		}
	}
}
