package scenarios

import (
	"math"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/scheduler"
)

// A tally keeps what the report needs and a snapshot lacks. It is used only by the
// goroutine that steps the run, which reads the feed after every event, so
// nothing is ever skipped.
type tally struct {
	world *world
	feed  *watch.Feed

	latencies, okLatencies histograms // by load
	queueWaits             histograms // by pool
	keepCalls              bool
	calls                  []watch.Call // by ID, from 1

	samples        []Sample
	sampler        scheduler.Timer
	interval, next time.Duration
}

func newTally(w *world, keepCalls bool, sampleEvery time.Duration) *tally {
	t := &tally{
		world: w, keepCalls: keepCalls, interval: sampleEvery,
		latencies: histograms{}, okLatencies: histograms{}, queueWaits: histograms{},
	}
	kinds := []watch.EventKind{watch.WorkStarted, watch.WorkEnded, watch.RequestEnded}
	if keepCalls {
		kinds = nil
	}
	t.feed = w.Engine.Subscribe(math.MaxInt, kinds...)
	if sampleEvery > 0 {
		t.samples = []Sample{}
		t.sampler = scheduler.Timer{Alarm: scheduler.AlarmFunc(t.sample), Rank: sampleRank, Daemon: true}
		scheduler.Of(w.Engine.Clock()).At(&t.sampler, 0)
	}
	return t
}

func (t *tally) catchUp() {
	events, _ := t.feed.Read()
	for i := range events {
		t.count(&events[i])
		if events[i].Work == watch.WorkDropped {
			t.countDropped(events[i].Origin)
		}
	}
}

// countDropped tells a load of a dropped task, which the request that submitted it never hears of.
func (t *tally) countDropped(origin watch.Origin) {
	if l := t.world.loadOf[origin.Load]; l != nil {
		l.CountDropped()
	}
}

// countUnfinished adds each request that the last snapshot leaves unanswered, at its age.
func (t *tally) countUnfinished(last *watch.Snapshot) {
	for _, l := range last.Loads {
		for _, arrived := range l.Pending {
			age := max(last.At-arrived, 0) // on a real clock, a request can arrive while the snapshot is taken
			t.latencies.add(l.Name, age)
			t.okLatencies.add(l.Name, age)
		}
	}
}

func (t *tally) close() {
	t.feed.Close()
	t.catchUp()
}

func (t *tally) count(e *watch.Event) {
	switch {
	case e.Kind == watch.RequestEnded:
		t.latencies.add(e.Origin.Load, e.Took)
		if e.Outcome == watch.Success && !e.Degraded {
			t.okLatencies.add(e.Origin.Load, e.Took)
		}
	case e.Kind == watch.WorkStarted && e.Pool != "":
		t.queueWaits.add(e.Pool, e.Took)
	}
	if t.keepCalls && e.Call != 0 {
		for int64(len(t.calls)) < e.Call {
			t.calls = append(t.calls, watch.Call{})
		}
		t.calls[e.Call-1].Apply(e)
	}
}

func (t *tally) sample() {
	for _, pool := range t.world.allPools() {
		p := pool.Stats()
		t.samples = append(t.samples, Sample{
			At: millis(t.next), Pool: p.Name,
			Workers: p.Size.Value, Active: p.Active.Value, Queued: p.Queued.Value, Orphans: p.Orphans.Value,
		})
	}
	t.next = scheduler.Later(t.next, t.interval)
	scheduler.Of(t.world.Engine.Clock()).At(&t.sampler, t.next)
}
