package scenarios

import (
	"math"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/scheduler"
)

// A collector gathers what the report needs and a snapshot lacks. A run tells it the times directly, so
// that a run which nobody watches makes no events. A recording has only its events to tell them with.
type collector struct {
	system *system

	mu     scheduler.Mutex // guards the times until the collector is closed
	closed bool
	// Each request is in one of these, by load. The failed and the degraded ones are bad.
	okLatencies, badLatencies histograms
	queueWaits                histograms // by pool

	// feed is nil unless the report has every call. It is read after every step, so no event is skipped.
	feed  *watch.Feed
	calls []watch.Call // by ID, from 1

	samples        []Sample
	sampler        scheduler.Timer
	interval, next time.Duration
}

func newCollector(sys *system, keepCalls bool, sampleEvery time.Duration) *collector {
	col := &collector{
		system: sys, mu: scheduler.NewMutex(sys.Engine.Clock()), interval: sampleEvery,
		badLatencies: histograms{}, okLatencies: histograms{}, queueWaits: histograms{},
	}
	sys.Engine.SetHooks(engine.Hooks{Started: col.countWait, Dropped: col.countDropped})
	if keepCalls {
		col.feed = sys.Engine.Subscribe(math.MaxInt)
	}
	if sampleEvery > 0 {
		col.samples = []Sample{}
		col.sampler = scheduler.Timer{Alarm: scheduler.AlarmFunc(col.sample), Rank: sampleRank, Daemon: true}
		scheduler.Of(sys.Engine.Clock()).At(&col.sampler, 0)
	}
	return col
}

// catchUp adds to the calls the events that have been published since its last call.
func (col *collector) catchUp() {
	if col.feed == nil {
		return
	}
	events, _ := col.feed.Read()
	for i := range events {
		e := &events[i]
		if e.Call == 0 {
			continue
		}
		for int64(len(col.calls)) < e.Call {
			col.calls = append(col.calls, watch.Call{})
		}
		col.calls[e.Call-1].Apply(e)
	}
}

// countRequest adds the latency of a request that has ended. ok is false if it failed or was degraded.
func (col *collector) countRequest(load string, took time.Duration, ok bool) {
	if ok {
		col.add(col.okLatencies, load, took)
	} else {
		col.add(col.badLatencies, load, took)
	}
}

func (col *collector) countWait(pool string, waited time.Duration) {
	col.add(col.queueWaits, pool, waited)
}

func (col *collector) add(times histograms, name string, d time.Duration) {
	col.mu.Lock()
	defer col.mu.Unlock()
	if !col.closed {
		times.add(name, d)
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

// close ends the counting, so that the report leaves out the threads' unwinding.
func (col *collector) close() {
	col.mu.Lock()
	col.closed = true
	col.mu.Unlock()
	if col.feed != nil {
		col.feed.Close()
	}
	col.catchUp()
}

// countRecorded adds the time that an event of a recording tells of, if any.
func (col *collector) countRecorded(e *watch.Event) {
	switch {
	case e.Kind == watch.RequestEnded:
		col.countRequest(e.Origin.Load, e.Took, e.Outcome == watch.Success && !e.Degraded)
	case e.Kind == watch.WorkStarted && e.Pool != "":
		col.countWait(e.Pool, e.Took)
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
