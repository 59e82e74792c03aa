// Package timeline draws a row for each thread, with a lane in which the thread's calls scroll by.
// The interface feeds events and snapshots to a [Timeline], which keeps them in its [History], and draws it.
//
// A caller's lane sits above its worker's, on one time axis. The thin line of the caller's wait stops at the
// fallback, and the worker's bar runs on in another texture: that part of the bar is an orphan.
// Package mark has the marks that a lane is made of.
package timeline

import (
	"maps"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/nesting"
	"github.com/pooltop/pooltop/internal/tui/series"
)

const (
	// retention is how long a call is kept after it has ended.
	retention = 3 * time.Minute
	// These limits keep memory flat under any load.
	maxPerLane     = 2048
	maxOpenCalls   = 200_000
	maxListedCalls = 2000
	maxProcesses   = 2000
	// markResolution is the shortest time that is worth a mark of its own.
	markResolution = 10 * time.Millisecond
)

// A History is the recent past of a source. The zero value is empty.
type History struct {
	// Series has each pool's figures over time.
	Series series.Set
	// Gapless says that a snapshot is added for every instant at which anything happens, so no state is missed.
	Gapless bool

	calls   []*watch.Call            // the latest, in the order made
	open    map[int64]*watch.Call    // the calls that are not over, by ID
	threads map[int64]*threadHistory // by thread ID
	pools   map[string]*poolHistory  // by name, which is empty for the callers
	permits []watch.Pool             // the last snapshot's commands that have no pool, as pools
	loaders []watch.Pool             // the last snapshot's loaders, as pools
	// processes has each process as it was first seen, by the ID of its call.
	processes map[int64]*watch.Process
	loans     nesting.Loans
	snapshots int // how many have been added
	prunedAt  time.Duration
	// knownUpTo is the instant of the latest event or snapshot.
	knownUpTo time.Duration
}

// A threadHistory is what one thread has done, oldest first.
type threadHistory struct {
	// work and fallbacks are the calls whose work, and whose fallback, the thread ran.
	work, fallbacks []*watch.Call
	waits           []wait
	gaps            []gap
	// awaited has the IDs of the calls that the thread has made, and waits for. A fan-out has several.
	awaited map[int64]bool
	// slots are those that the thread has borrowed. They wait whenever it does.
	slots []*threadHistory
	// stateSpans take the place of calls for a thread that is only sampled.
	stateSpans []stateSpan
	// workCount includes the work that has been pruned, so that each call keeps its shade.
	workCount int
	backend   string // the last backend that the thread called
	lastSeen  time.Duration

	// A member of a pool has a ref. listedIn is the number of the last snapshot that had the thread.
	member   bool
	ref      watch.ThreadRef
	listedIn int
}

type poolHistory struct {
	members    []*threadHistory // in the order first seen
	rejections []time.Duration
	// awaited is set once a caller has waited for its work, and fireAndForget once a caller has not.
	awaited, fireAndForget bool
}

// Add records the events since the last call, and the snapshot that followed them.
// If skipped is true, later events were lost, so the lanes show the time after these events as unseen.
func (h *History) Add(events []watch.Event, skipped bool, s *watch.Snapshot) {
	if h.open == nil {
		h.open = map[int64]*watch.Call{}
		h.threads = map[int64]*threadHistory{}
		h.pools = map[string]*poolHistory{}
		h.processes = map[int64]*watch.Process{}
	}
	for i := range events {
		h.apply(&events[i])
	}
	if skipped || len(h.open) > maxOpenCalls {
		h.loseTrack()
	}
	h.knownUpTo = max(h.knownUpTo, s.At)
	h.loaders = loadersAsPools(s)
	h.permits = permitsAsPools(s)
	h.Series.Add(events, skipped, s, slices.Concat(s.Pools, h.loaders, h.permits))
	h.addSnapshot(s)
}

// addSnapshot records what only a snapshot tells. A pool that is too large for lanes is visited only when pruning.
func (h *History) addSnapshot(s *watch.Snapshot) {
	h.snapshots++
	pruning := s.At > h.prunedAt+time.Second
	for _, pools := range [][]watch.Pool{s.Pools, h.loaders} {
		for i := range pools {
			if pruning || len(pools[i].Workers) <= maxThreadRows {
				h.noteLiving(&pools[i], s.At)
			}
		}
	}
	for i := range s.Loaders {
		h.sampleLoader(&s.Loaders[i], h.loaders[i].Name, s.At)
	}
	for _, process := range s.Processes {
		if h.processes[process.Call] == nil {
			h.processes[process.Call] = &process
		}
	}
	if pruning {
		h.prune(s)
	}
}

func (h *History) apply(e *watch.Event) {
	h.knownUpTo = max(h.knownUpTo, e.At)
	switch e.Kind {
	case watch.Skipped:
		h.loseTrack()
	case watch.Called:
		h.open[e.Call] = &watch.Call{}
		h.calls = series.AppendBounded(h.calls, h.open[e.Call], maxListedCalls)
	case watch.Sent:
		h.thread(e.Thread.ID, e.At).backend = e.Target
	case watch.Sighted:
		if e.Sighting != nil && e.Worker.ID != 0 {
			h.thread(e.Worker.ID, e.At).addSighting(e)
		}
	default:
	}
	if call := h.open[e.Call]; call != nil {
		h.applyToCall(e, call)
	}
	for _, loan := range h.loans.Orphaned(e) {
		if call := h.open[loan.Call]; call != nil {
			call.Apply(&loan)
		}
	}
	if t := h.threads[e.Thread.ID]; t != nil {
		t.followWaits(e)
		for _, slot := range t.slots {
			slot.followWaits(e)
		}
		t.lastSeen = max(t.lastSeen, e.At)
	}
}

func (h *History) applyToCall(e *watch.Event, call *watch.Call) {
	call.Apply(e)
	switch e.Kind {
	case watch.WorkStarted:
		t := h.thread(e.Worker.ID, e.At)
		ranOnCaller := e.Worker.Name == call.Caller
		if e.Pool != "" && !ranOnCaller {
			h.join(e.Pool, e.Worker, e.At)
		}
		t.work = appendToLane(t.work, call.AttemptOf(e))
		t.workCount++
		t.endGap(e.At)
		if e.Step == watch.BorrowStep && e.Thread.ID != 0 {
			borrower := h.thread(e.Thread.ID, e.At)
			borrower.slots = append(borrower.slots, t)
		}
	case watch.Retried:
		h.keepInLane(call)
	case watch.FallbackStarted:
		t := h.thread(e.Thread.ID, e.At)
		t.fallbacks = appendToLane(t.fallbacks, call)
		t.endGap(e.At)
	case watch.Refused:
		h.pool(e.Pool).addRejection(e.At)
	case watch.Returned:
		if call.Outcome == watch.Success && call.Work == watch.WorkUnfinished {
			h.pool(e.Pool).fireAndForget = true
		} else if e.Took > markResolution {
			h.pool(e.Pool).awaited = true
		}
	case watch.WorkEnded:
		if borrower := h.threads[e.Thread.ID]; borrower != nil {
			returned := func(slot *threadHistory) bool { return slot.lastWork() == call }
			borrower.slots = slices.DeleteFunc(borrower.slots, returned)
		}
		if e.Work == watch.WorkDropped {
			h.pool(e.Pool).addRejection(e.At)
		}
	default:
	}
	if call.Over() {
		delete(h.open, e.Call)
	}
}

// keepInLane leaves a call's previous attempt in the lane of that attempt's worker, now that the call has moved on.
func (h *History) keepInLane(call *watch.Call) {
	t := h.threads[call.Previous.Worker.ID]
	if t == nil {
		return
	}
	for i, work := range slices.Backward(t.work) {
		if work == call {
			t.work[i] = call.Previous
			return
		}
	}
}

func appendToLane[T any](items []T, next T) []T { return series.AppendBounded(items, next, maxPerLane) }

func (p *poolHistory) addRejection(at time.Duration) {
	if n := len(p.rejections); n == 0 || at >= p.rejections[n-1]+markResolution {
		p.rejections = appendToLane(p.rejections, at)
	}
}

// thread returns a thread's history for writing, and notes that the thread was alive at that time.
func (h *History) thread(id int64, now time.Duration) *threadHistory {
	t := h.threads[id]
	if t == nil {
		t = &threadHistory{}
		h.threads[id] = t
	}
	t.lastSeen = max(t.lastSeen, now)
	return t
}

func (h *History) pool(name string) *poolHistory {
	if h.pools[name] == nil {
		h.pools[name] = &poolHistory{}
	}
	return h.pools[name]
}

// prune forgets the calls that are too old to be shown, and the ended threads that keep no lane.
func (h *History) prune(s *watch.Snapshot) {
	for i := range s.Callers {
		if t := h.threads[s.Callers[i].ID]; t != nil {
			t.lastSeen = max(t.lastSeen, s.At)
		}
	}
	for _, p := range h.pools {
		h.forgetEnded(p, s.At)
	}
	oldest := s.At - retention
	for id, t := range h.threads {
		if !t.member && t.lastSeen < s.At {
			delete(h.threads, id)
			continue
		}
		t.work = withoutOldest(t.work, func(c *watch.Call) bool { return overBefore(c, oldest) })
		t.fallbacks = withoutOldest(t.fallbacks, func(c *watch.Call) bool { return overBefore(c, oldest) })
		t.waits = withoutOldest(t.waits, func(w wait) bool { return w.to.Known && w.to.Value < oldest })
		t.gaps = withoutOldest(t.gaps, func(g gap) bool { return g.to.Known && g.to.Value < oldest })
	}
	if len(h.processes) > 2*maxProcesses {
		ids := slices.Sorted(maps.Keys(h.processes))
		for _, id := range ids[:len(ids)-maxProcesses] {
			delete(h.processes, id)
		}
	}
	h.prunedAt = s.At
}

// withoutOldest drops items from the front while they are too old.
func withoutOldest[T any](items []T, tooOld func(T) bool) []T {
	for len(items) > 0 && tooOld(items[0]) {
		clear(items[:1])
		items = items[1:]
	}
	return items
}

// overBefore reports whether a call had returned, and its work had ended, before an instant.
func overBefore(c *watch.Call, instant time.Duration) bool {
	return c.Over() && max(c.Ended.Value, c.Returned.Value) < instant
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

// Permits returns the first command that has permits instead of a pool, described as a pool, or nil.
func (h *History) Permits() *watch.Pool {
	if len(h.permits) == 0 {
		return nil
	}
	return &h.permits[0]
}

func permitsAsPools(s *watch.Snapshot) (pools []watch.Pool) {
	for _, c := range s.Commands {
		if c.Pool == "" && (c.Permits.Known || c.Running.Known) { // a breaker on its own has neither
			pools = append(pools, watch.Pool{
				Name:       series.SemaphoreName(c.Name),
				Ceiling:    c.Permits,
				Active:     c.Running,
				QueueLimit: watch.Known(0),
			})
		}
	}
	return pools
}

// historyOf returns a thread's history for reading. It is empty for an unknown thread.
func (h *History) historyOf(id int64) threadHistory {
	if t := h.threads[id]; t != nil {
		return *t
	}
	return threadHistory{}
}

// lastWork returns the call that a thread runs or ran last, or nil.
func (t threadHistory) lastWork() *watch.Call {
	if len(t.work) == 0 {
		return nil
	}
	return t.work[len(t.work)-1]
}
