// Package timeline draws a row for each thread, on which its calls scroll by.
//
// A caller's lane sits above its worker's, on one axis. The thin line of the wait
// stops at the fallback, and the worker's bar runs on in another texture: that
// gap is an orphan.
package timeline

import (
	"maps"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/series"
)

const (
	// remembered is longer than the widest lane at the coarsest zoom is useful for.
	remembered = 3 * time.Minute
	// mostPerLane and mostOpen keep memory flat under any load.
	mostPerLane = 2048
	mostOpen    = 200_000
	callsListed = 2000
	markGrain   = 10 * time.Millisecond
)

// A History is the recent past of a source. The zero value is empty.
type History struct {
	Series series.Set

	calls   []*watch.Call         // the latest
	permits []watch.Pool          // in the last snapshot
	open    map[int64]*watch.Call // by ID
	threads map[int64]*thread     // by ID
	pools   map[string]*poolPast  // by name, which is empty for the callers
	loaders []watch.Pool          // in the last snapshot
	sweptAt time.Duration
}

// A thread holds the calls whose work or fallback it ran, oldest first.
type thread struct {
	work, fallbacks []*watch.Call
	worked          int    // calls ever, so that a call keeps its shade as older ones are forgotten
	backend         string // the last that it called
	stints          []stint
	lastSeen        time.Duration
}

type poolPast struct {
	refusals []time.Duration
	// Whether any caller has waited for its work, and whether any has fired and forgotten.
	awaited, forgotten bool
}

// Add takes in the events since the last call, and the snapshot that followed them.
// If some were skipped, it forgets the calls under way, which might never end.
func (h *History) Add(events []watch.Event, skipped bool, s *watch.Snapshot) {
	if h.open == nil {
		h.open, h.threads, h.pools = map[int64]*watch.Call{}, map[int64]*thread{}, map[string]*poolPast{}
	}
	for i := range events {
		h.apply(&events[i])
	}
	if skipped || len(h.open) > mostOpen {
		h.dropOpen(s.At)
	}
	h.loaders, h.permits = loadersAsPools(s), permitsAsPools(s)
	h.Series.Add(events, skipped, s, slices.Concat(s.Pools, h.loaders, h.permits))
	for _, l := range s.Loaders {
		for i := range l.Threads {
			h.thread(l.Threads[i].ID, s.At).sample(&l.Threads[i], s.At)
		}
	}
	if s.At > h.sweptAt+time.Second {
		h.sweep(s)
	}
}

func (h *History) apply(e *watch.Event) {
	switch e.Kind {
	case watch.Called:
		h.open[e.Call] = &watch.Call{}
		h.calls = append(h.calls[max(0, len(h.calls)-callsListed+1):], h.open[e.Call])
	case watch.Sent:
		h.thread(e.Thread.ID, e.At).backend = e.Target
	case watch.Sighted:
		if e.Sighting != nil && e.Worker.ID != 0 {
			h.thread(e.Worker.ID, e.At).sight(e)
		}
	default:
	}
	c := h.open[e.Call]
	if c == nil {
		return
	}
	c.Apply(e)
	switch e.Kind {
	case watch.WorkStarted:
		t := h.thread(e.Worker.ID, e.At)
		t.work, t.worked = keep(t.work, c), t.worked+1
	case watch.FallbackStarted:
		t := h.thread(e.Thread.ID, e.At)
		t.fallbacks = keep(t.fallbacks, c)
	case watch.Refused:
		h.pool(e.Pool).refuse(e.At)
	case watch.Returned:
		past, wentOn := h.pool(e.Pool), c.Outcome == watch.Success && c.Work == watch.WorkUnfinished
		past.forgotten = past.forgotten || wentOn
		past.awaited = past.awaited || !wentOn && e.Took > markGrain
	case watch.WorkEnded:
		if e.Work == watch.WorkDropped {
			h.pool(e.Pool).refuse(e.At)
		}
	default:
	}
	if c.Over() {
		delete(h.open, e.Call)
	}
}

func (p *poolPast) refuse(at time.Duration) {
	if n := len(p.refusals); n == 0 || at >= p.refusals[n-1]+markGrain {
		p.refusals = keep(p.refusals, at)
	}
}

func keep[T any](recent []T, next T) []T {
	return append(recent[max(0, len(recent)-mostPerLane+1):], next)
}

func (h *History) dropOpen(now time.Duration) {
	for _, c := range h.open {
		for _, end := range []*watch.Maybe[time.Duration]{&c.Returned, &c.Ended, &c.FallbackEnded} {
			if !end.Known {
				*end = watch.Known(now)
			}
		}
	}
	clear(h.open)
}

func (h *History) thread(id int64, now time.Duration) *thread {
	t := h.threads[id]
	if t == nil {
		t = &thread{}
		h.threads[id] = t
	}
	t.lastSeen = now
	return t
}

func (h *History) pool(name string) *poolPast {
	if h.pools[name] == nil {
		h.pools[name] = &poolPast{}
	}
	return h.pools[name]
}

// sweep forgets the threads that have ended, and calls too old to be shown.
func (h *History) sweep(s *watch.Snapshot) {
	old := func(c *watch.Call) bool { return c.Over() && max(c.Ended.Value, c.Returned.Value) < s.At-remembered }
	spare := func(living []watch.Thread) {
		for i := range living {
			if t := h.threads[living[i].ID]; t != nil {
				t.lastSeen, t.work, t.fallbacks = s.At, slices.DeleteFunc(t.work, old), slices.DeleteFunc(t.fallbacks, old)
			}
		}
	}
	spare(s.Callers)
	for i := range s.Pools {
		spare(s.Pools[i].Workers)
	}
	maps.DeleteFunc(h.threads, func(_ int64, t *thread) bool { return t.lastSeen < s.At })
	h.sweptAt = s.At
}

// Calls returns the latest calls, in the order made.
func (h *History) Calls() []*watch.Call { return h.calls }

// Call returns a call that is under way or among the latest, or nil.
func (h *History) Call(id int64) *watch.Call {
	if i := slices.IndexFunc(h.calls, func(c *watch.Call) bool { return c.ID == id }); i >= 0 {
		return h.calls[i]
	}
	return h.open[id]
}

// AwaitedBy returns the last call that a thread has made and not returned from, or nil.
func (h *History) AwaitedBy(thread string) (last *watch.Call) {
	for _, c := range h.open {
		if c.Caller == thread && !c.Returned.Known && (last == nil || c.ID > last.ID) {
			last = c
		}
	}
	return last
}

// Permits returns the first command that has no pool, as if it were one, or nil.
func (h *History) Permits() *watch.Pool {
	if len(h.permits) == 0 {
		return nil
	}
	return &h.permits[0]
}

func permitsAsPools(s *watch.Snapshot) (pools []watch.Pool) {
	for _, c := range s.Commands {
		if c.Pool == "" {
			pools = append(pools, watch.Pool{Name: series.PermitsOf(c.Name), Ceiling: c.Permits, Active: c.Running, QueueLimit: watch.Known(0)})
		}
	}
	return pools
}

// of returns what a thread has done, which may be nothing.
func (h *History) of(id int64) thread {
	if t := h.threads[id]; t != nil {
		return *t
	}
	return thread{}
}

// lastWork returns the call that a thread runs or ran last, or nil.
func (t thread) lastWork() *watch.Call {
	if len(t.work) == 0 {
		return nil
	}
	return t.work[len(t.work)-1]
}
