package scenarios

import (
	"math"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/scheduler"
)

// A collector takes from a run's events what the report needs and a snapshot lacks. Only the goroutine
// that steps the run uses it. That goroutine reads the feed after every step, so no event is ever
// skipped.
type collector struct {
	system *system
	feed   *watch.Feed

	// Each request is in one of these, by load. The failed and the degraded ones are bad.
	okLatencies, badLatencies histograms
	queueWaits                histograms // by pool
	keepCalls                 bool
	calls                     []watch.Call // by ID, from 1

	samples        []Sample
	sampler        scheduler.Timer
	interval, next time.Duration
}

func newCollector(sys *system, keepCalls bool, sampleEvery time.Duration) *collector {
	col := &collector{
		system: sys, keepCalls: keepCalls, interval: sampleEvery,
		badLatencies: histograms{}, okLatencies: histograms{}, queueWaits: histograms{},
	}
	kinds := []watch.EventKind{watch.WorkStarted, watch.WorkEnded, watch.RequestEnded}
	if keepCalls {
		kinds = nil
	}
	col.feed = sys.Engine.Subscribe(math.MaxInt, kinds...)
	if sampleEvery > 0 {
		col.samples = []Sample{}
		col.sampler = scheduler.Timer{Alarm: scheduler.AlarmFunc(col.sample), Rank: sampleRank, Daemon: true}
		scheduler.Of(sys.Engine.Clock()).At(&col.sampler, 0)
	}
	return col
}

// catchUp counts the events that have been published since its last call.
func (col *collector) catchUp() {
	events, _ := col.feed.Read()
	for i := range events {
		col.count(&events[i])
		if events[i].Work == watch.WorkDropped {
			col.countDropped(events[i].Origin)
		}
	}
}

// countDropped tells a load of a dropped task, which the request that submitted it never hears of.
func (col *collector) countDropped(origin watch.Origin) {
	if l := col.system.loadOf[origin.Load]; l != nil {
		l.CountDropped()
	}
}

// countUnfinished adds each request that the last snapshot leaves unanswered, at its age.
func (col *collector) countUnfinished(last *watch.Snapshot) {
	for _, l := range last.Loads {
		for _, arrived := range l.Pending {
			age := max(last.At-arrived, 0) // on a real clock, a request can arrive while the snapshot is taken
			col.okLatencies.add(l.Name, age)
		}
	}
}

func (col *collector) close() {
	col.feed.Close()
	col.catchUp()
}

func (col *collector) count(e *watch.Event) {
	switch {
	case e.Kind == watch.RequestEnded && e.Outcome == watch.Success && !e.Degraded:
		col.okLatencies.add(e.Origin.Load, e.Took)
	case e.Kind == watch.RequestEnded:
		col.badLatencies.add(e.Origin.Load, e.Took)
	case e.Kind == watch.WorkStarted && e.Pool != "":
		col.queueWaits.add(e.Pool, e.Took)
	}
	if col.keepCalls && e.Call != 0 {
		for int64(len(col.calls)) < e.Call {
			col.calls = append(col.calls, watch.Call{})
		}
		col.calls[e.Call-1].Apply(e)
	}
}

// sample adds a Sample of each pool, and schedules the next samples.
func (col *collector) sample() {
	for _, pool := range col.system.allPools() {
		p := pool.Stats()
		col.samples = append(col.samples, Sample{
			At: millis(col.next), Pool: p.Name,
			Workers: p.Size.Value, Active: p.Active.Value, Queued: p.Queued.Value, Orphans: p.Orphans.Value,
		})
	}
	col.next = scheduler.Later(col.next, col.interval)
	scheduler.Of(col.system.Engine.Clock()).At(&col.sampler, col.next)
}
