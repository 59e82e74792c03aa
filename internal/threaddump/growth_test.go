package threaddump_test

import (
	"slices"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/threaddump"
)

func TestGrowthIsCountedSinceTheLastFall(t *testing.T) {
	for _, test := range []struct {
		counts []int
		want   watch.Growth
	}{
		{[]int{3}, watch.Growth{}},
		{[]int{3, 3, 3}, watch.Growth{}},
		{[]int{3, 3, 5, 5, 9}, watch.Growth{Added: 6, Over: 3 * time.Second, Rises: 2}},
		{[]int{3, 9, 8}, watch.Growth{}},
		{[]int{3, 9, 4, 6}, watch.Growth{Added: 2, Over: time.Second, Rises: 1}},
	} {
		var tracker threaddump.Tracker
		var got watch.Growth
		for i, count := range test.counts {
			threads := slices.Repeat([]threaddump.Thread{threadIn(watch.Waiting, threaddump.Group{})}, count)
			got = tracker.Add(dumpOf(threads...), time.Duration(i)*time.Second).Stacks[0].Growth
		}
		if got != test.want {
			t.Errorf("%v: got %+v, want %+v", test.counts, got, test.want)
		}
	}
}
