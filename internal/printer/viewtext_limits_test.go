package printer

import (
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
)

func TestAPoolShowsTheSizeItCanReachAndWhatIsOnlyScheduled(t *testing.T) {
	unbounded := watch.Known(watch.Unbounded)
	for want, pool := range map[string]watch.Pool{
		"1, 5 scheduled":     {Max: unbounded, Ceiling: watch.Known(1), Scheduled: watch.Known(5)},
		"8 of 50, 9":         {Max: watch.Known(50), Ceiling: watch.Known(8), Queued: watch.Known(9)},
		"unbounded, unknown": {Max: unbounded, Ceiling: unbounded},
	} {
		view := &NewView(&watch.Snapshot{Pools: []watch.Pool{pool}}, nil).Pools[0]
		if got := maxText(view) + ", " + queuedText(view); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheCancelledTasksOfALongQueueAreALowerBound(t *testing.T) {
	for queued, want := range map[int]string{
		watch.MostInspected:     "1000 (7 cancelled)",
		watch.MostInspected + 1: "1001 (at least 7 cancelled)",
	} {
		pool := watch.Pool{Queued: watch.Known(queued), CancelledInQueue: watch.Known(7)}
		view := &NewView(&watch.Snapshot{Pools: []watch.Pool{pool}}, nil).Pools[0]
		if got := queuedText(view); got != want || view.CancelledIsLowerBound != (queued > watch.MostInspected) {
			t.Errorf("got %q and a lower bound of %v, want %q", got, view.CancelledIsLowerBound, want)
		}
	}
}
