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
