package findings_test

import (
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/findings"
)

func TestACountOfOneTakesTheSingular(t *testing.T) {
	one := watch.Known(1)
	sampled := func(change func(*watch.Pool)) watch.Snapshot {
		pool := sampledPool()
		change(&pool)
		return watch.Snapshot{Capabilities: &watch.Capabilities{Stacks: true}, Pools: []watch.Pool{pool}}
	}
	for want, snapshot := range map[string]watch.Snapshot{
		"1 of the 50 tasks in the queue of orders was cancelled": sampled(func(p *watch.Pool) {
			p.CancelledInQueue = one
		}),
		"The only task in the queue of orders was cancelled": sampled(func(p *watch.Pool) {
			p.CancelledInQueue = one
			p.Queued = one
		}),
		"1 of 2 orders workers is busy for a caller that": sampled(func(p *watch.Pool) { p.Orphans = one }),
		"1 of 2 orders workers is a suspected orphan: busy, with no command waiting for it": sampled(
			func(p *watch.Pool) {
				p.Orphans = one
				p.Suspected = true
			}),
		"1 of 2 orders workers is a suspected orphan: it has been": sampled(func(p *watch.Pool) {
			p.Orphans = one
			p.Suspected = true
			p.Workers[0].Orphaned = watch.Known(time.Second)
		}),
		"1 of 1 orders worker is": sampled(func(p *watch.Pool) {
			p.Orphans = one
			p.Size = one
		}),
		"and refused 1 call.": {Ending: &watch.Ending{}, Commands: []watch.Command{{
			BreakerOpened: watch.Known[int64](1), Outcomes: watch.Known(watch.Outcomes{ShortCircuited: 1}),
		}}},
		"after 1 item.": {Loaders: []watch.Loader{{Status: watch.LoaderFailed, Consumed: 1}}},
	} {
		var got string
		for _, f := range findings.Of(&snapshot) {
			got += f.Why + " " + f.Cause + "\n"
		}
		if !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
