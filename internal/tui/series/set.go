package series

import (
	"cmp"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// A Set is the past of all of a source's pools. The zero value is empty.
type Set struct {
	// Changes are the instants at which the source was changed.
	Changes []time.Duration

	pools map[string]*Pool
	open  map[int64]call
}

// A call is which gauges count it now.
type call struct {
	at                                  time.Duration
	queued, running, orphaned, handedOn bool
}

// PermitsOf is the name under which a command with no pool has its past.
func PermitsOf(command string) string { return "commands." + command }

// Of returns a pool's past, which may be empty.
func (s *Set) Of(name string) *Pool {
	if s.pools == nil {
		s.pools, s.open = map[string]*Pool{}, map[int64]call{}
	}
	if s.pools[name] == nil {
		s.pools[name] = &Pool{}
	}
	return s.pools[name]
}

// Add takes in the events since the last call, and a snapshot from among them, whose
// pools are given apart.
func (s *Set) Add(events []watch.Event, skipped bool, now *watch.Snapshot, pools []watch.Pool) {
	i := 0
	for ; i < len(events) && events[i].At <= now.At; i++ {
		s.apply(&events[i], now)
	}
	if skipped {
		clear(s.open)
	}
	for j := range pools {
		seen, past := &pools[j], s.Of(pools[j].Name)
		past.move(now.At, func(b *Bucket) {
			*b = Bucket{Active: seen.Active.Value, Orphans: seen.Orphans.Value, Queued: seen.Queued.Value, BreakerOpen: breakerOpen(now, seen.Name)}
		})
		past.summarise()
	}
	for ; i < len(events); i++ {
		s.apply(&events[i], now)
	}
}

func poolOf(c *watch.Command) string { return cmp.Or(c.Pool, PermitsOf(c.Name)) }

func breakerOpen(now *watch.Snapshot, pool string) bool {
	return slices.ContainsFunc(now.Commands, func(c watch.Command) bool {
		return c.Breaker.Open() && poolOf(&c) == pool
	})
}

func (s *Set) apply(e *watch.Event, now *watch.Snapshot) {
	switch {
	case e.Kind == watch.Changed:
		s.Changes = keep(s.Changes, e.At, pointsKept)
	case e.Kind == watch.Sighted:
		if seen := e.Sighting; seen != nil && e.Pool != "" {
			s.Of(e.Pool).move(e.At, func(b *Bucket) { b.Active, b.Orphans, b.Queued = seen.Active, seen.Orphans, seen.Queued })
		}
	case e.Kind == watch.BreakerChanged:
		if i := slices.IndexFunc(now.Commands, func(c watch.Command) bool { return c.Name == e.Target }); i >= 0 {
			s.Of(poolOf(&now.Commands[i])).move(e.At, func(b *Bucket) { b.BreakerOpen = e.Outcome != watch.Success })
		}
	case e.Pool != "":
		s.follow(e, s.Of(e.Pool))
	case e.Step == watch.CommandStep:
		s.follow(e, s.Of(PermitsOf(e.Target)))
	}
}

func (s *Set) follow(e *watch.Event, past *Pool) {
	was := s.open[e.Call]
	is := was
	switch e.Kind {
	case watch.Queued, watch.Stalled:
		is.queued = e.Kind == watch.Queued || e.Step == watch.BorrowStep
	case watch.WorkStarted:
		is.queued, is.running = false, true
	case watch.Orphaned:
		is.orphaned = was.running
	case watch.WorkEnded:
		if is = (call{}); was.handedOn {
			past.count(e.At, e.At-was.at, outcomeOf(e.Work))
		}
	case watch.Returned:
		is.queued = was.queued && e.Step != watch.BorrowStep
		// A caller that does not wait learns nothing, so its call counts when the work ends.
		if is.at, is.handedOn = e.At-e.Took, e.Outcome == watch.Success && (is.queued || is.running); !is.handedOn {
			past.count(e.At, e.Took, e.Outcome)
		}
	default:
		return
	}
	past.move(e.At, func(b *Bucket) {
		b.Queued += rise(was.queued, is.queued)
		b.Active += rise(was.running, is.running)
		b.Orphans += rise(was.orphaned, is.orphaned)
	})
	if s.open[e.Call] = is; !is.queued && !is.running {
		delete(s.open, e.Call)
	}
}

func rise(was, is bool) int {
	switch {
	case is == was:
		return 0
	case is:
		return 1
	default:
		return -1
	}
}

func outcomeOf(work watch.WorkResult) watch.Outcome {
	switch work {
	case watch.WorkOK:
		return watch.Success
	case watch.WorkDropped:
		return watch.Rejected
	default:
		return watch.Failure
	}
}
