package series

import (
	"cmp"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/nesting"
)

// A Set is the history of all of a source's pools. The zero value is empty.
type Set struct {
	// Changes are the instants at which the source was changed.
	Changes []time.Duration

	loans nesting.Loans
	loads Pool
	pools map[string]*Pool
	open  map[watch.AttemptID]callState // those that are queued or running
	// seenUpTo is the instant of the latest event or snapshot.
	seenUpTo time.Duration
}

// callState records which gauges (queued, running, orphaned) include a call.
type callState struct {
	queued, running, orphaned bool
	// fireAndForget is set when the caller has returned without waiting for the work, which it submitted at calledAt.
	fireAndForget bool
	calledAt      time.Duration
}

// SemaphoreName returns the name under which a Set keeps a command that has permits instead of a pool.
func SemaphoreName(command string) string { return "commands." + command }

// Pool returns the history of the named pool, which is empty if the pool has not been seen.
func (s *Set) Pool(name string) *Pool {
	if s.pools == nil {
		s.pools = map[string]*Pool{}
		s.open = map[watch.AttemptID]callState{}
	}
	if s.pools[name] == nil {
		s.pools[name] = &Pool{}
	}
	return s.pools[name]
}

// Loads returns the history of the requests of all the loads together: what the users get.
func (s *Set) Loads() *Pool { return &s.loads }

// Load returns the history of the named load's requests.
func (s *Set) Load(name string) *Pool { return s.Pool("loads." + name) }

// Add records the events since the last call, and a snapshot that was taken at some time among those events.
// pools are the snapshot's pools, and whatever else the caller shows as a pool. skipped says that events were lost.
func (s *Set) Add(events []watch.Event, skipped bool, snapshot *watch.Snapshot, pools []watch.Pool) {
	next := 0
	for ; next < len(events) && events[next].At <= snapshot.At; next++ {
		s.apply(&events[next], snapshot)
		s.seenUpTo = max(s.seenUpTo, events[next].At)
	}
	if skipped {
		s.skipTo(snapshot.At)
	}
	s.seenUpTo = snapshot.At
	for i := range pools {
		pool := &pools[i]
		history := s.Pool(pool.Name)
		history.updateGauges(snapshot.At, func(gauges *Bucket) {
			gauges.Active = pool.Active.Value
			gauges.Orphans = pool.Orphans.Value
			gauges.Queued = pool.Queued.Value
			gauges.BreakerOpen = breakerOpen(snapshot, pool.Name)
		})
		history.updatePercentiles()
		if !snapshot.Has().Calls {
			history.countTotals(snapshot.At, pool)
		}
	}
	for i := range snapshot.Loads {
		s.Load(snapshot.Loads[i].Name).catchUp(snapshot.At)
	}
	s.loads.catchUp(snapshot.At)
	for ; next < len(events); next++ {
		s.apply(&events[next], snapshot)
	}
}

// skipTo records that the events up to an instant were lost, the ends of the open calls perhaps among them.
func (s *Set) skipTo(at time.Duration) {
	clear(s.open)
	s.loans.Forget()
	s.loads.skipTo(at, s.seenUpTo)
	for _, pool := range s.pools {
		pool.skipTo(at, s.seenUpTo)
	}
}

// PoolName returns the name under which a Set keeps a command's figures.
func PoolName(c *watch.Command) string { return cmp.Or(c.Pool, SemaphoreName(c.Name)) }

func breakerOpen(snapshot *watch.Snapshot, pool string) bool {
	return slices.ContainsFunc(snapshot.Commands, func(c watch.Command) bool {
		return c.Breaker.Open() && PoolName(&c) == pool
	})
}

func (s *Set) apply(e *watch.Event, snapshot *watch.Snapshot) {
	switch {
	case e.Kind == watch.Changed:
		s.Changes = AppendBounded(s.Changes, e.At, pointsKept)
	case e.Kind == watch.RequestEnded:
		s.loads.countRequest(e)
		s.Load(e.Origin.Load).countRequest(e)
	case e.Kind == watch.Sighted:
		s.applySighting(e)
	case e.Kind == watch.BreakerChanged:
		s.applyBreakerChange(e, snapshot.Commands)
	case e.Pool != "" && e.Outcome == watch.ShortCircuited:
		// The breaker refused the call before it reached the pool.
	case e.Pool != "":
		s.applyCallEvent(e, s.Pool(e.Pool))
		for _, loan := range s.loans.Orphaned(e) {
			s.applyCallEvent(&loan, s.Pool(loan.Pool))
		}
	case e.Step == watch.CommandStep:
		s.applyCallEvent(e, s.Pool(SemaphoreName(e.Target)))
	}
}

func (s *Set) applySighting(e *watch.Event) {
	if e.Sighting == nil || e.Pool == "" {
		return
	}
	s.Pool(e.Pool).updateGauges(e.At, func(gauges *Bucket) {
		gauges.Active = e.Sighting.Active
		gauges.Orphans = e.Sighting.Orphans
		gauges.Queued = e.Sighting.Queued
	})
}

func (s *Set) applyBreakerChange(e *watch.Event, commands []watch.Command) {
	i := slices.IndexFunc(commands, func(c watch.Command) bool { return c.Name == e.Target })
	if i < 0 {
		return
	}
	s.Pool(PoolName(&commands[i])).updateGauges(e.At, func(gauges *Bucket) {
		gauges.BreakerOpen = e.Outcome == watch.Failure
	})
}

// applyCallEvent moves a call between the pool's gauges, and counts the call when its outcome is known.
func (s *Set) applyCallEvent(e *watch.Event, pool *Pool) {
	before := s.open[e.AttemptID()]
	after := before
	switch e.Kind {
	case watch.Queued, watch.Stalled:
		after.queued = e.Kind == watch.Queued || e.Step == watch.BorrowStep
	case watch.WorkStarted:
		after.queued = false
		after.running = true
	case watch.Retried:
		pool.countOutcome(e.At, e.Outcome) // of the attempt before
		return
	case watch.Orphaned:
		after.orphaned = before.running
	case watch.WorkEnded:
		after = callState{}
		if before.fireAndForget {
			pool.countCall(e.At, e.At-before.calledAt, outcomeOf(e.Work))
		}
	case watch.Returned:
		after.queued = before.queued && e.Step != watch.BorrowStep
		after.calledAt = e.At - e.Took
		// A caller that does not wait learns no outcome, so its call is counted when the work ends.
		after.fireAndForget = e.Outcome == watch.Success && (after.queued || after.running)
		if !after.fireAndForget {
			pool.countCall(e.At, e.Took, e.Outcome)
		}
	default:
		return
	}
	pool.updateGauges(e.At, func(gauges *Bucket) {
		gauges.Queued += delta(before.queued, after.queued)
		gauges.Active += delta(before.running, after.running)
		gauges.Orphans += delta(before.orphaned, after.orphaned)
	})
	if after.queued || after.running {
		s.open[e.AttemptID()] = after
	} else {
		delete(s.open, e.AttemptID())
	}
}

// delta is +1 if a call has entered a gauge, -1 if it has left, and otherwise 0.
func delta(before, after bool) int {
	switch {
	case after == before:
		return 0
	case after:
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
