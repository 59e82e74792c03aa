package scenarios

import (
	"context"
	"log/slog"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/base/scheduler"
	"github.com/pooltop/pooltop/scenarios/internal/host"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
)

// The events of one instant go in this order. Work under way has rank 0, and its deadlines come just before.
const (
	changeRank       = math.MinInt
	captionRank      = math.MinInt + 1
	firstArrivalRank = 1
	sampleRank       = math.MaxInt - 1
	endRank          = math.MaxInt
)

// A Run is a scenario under way. One goroutine drives the run, with Step or Finish, and must either
// step it to its end or call Stop. Any goroutine may watch the run and use its controls.
type Run struct {
	scenario  *Scenario
	options   Options
	name      string
	seed      int64
	clock     scheduler.Stepper
	engine    *engine.Engine
	system    *system
	changes   *changeScheduler
	captions  *captioner
	ending    *endDetector
	collector *collector
	steps     atomic.Int64 // taken so far

	// stepLock keeps other goroutines out of the virtual clock during a step. On the real clock it does
	// nothing: that clock is safe for concurrent use, and spends most of a step waiting.
	stepLock sync.Locker
	limitHit atomic.Pointer[limits.Limit]
	final    atomic.Pointer[watch.Snapshot]
}

var (
	_ watch.Source   = (*Run)(nil)
	_ watch.Controls = (*Run)(nil)
)

// Start begins a run. Nothing happens until the run is stepped, but on the real clock its time counts
// from now.
func (s *Scenario) Start(options Options) (*Run, error) { return s.start(options, nil, nil) }

func (s *Scenario) start(options Options, journal, notes []*spec.Change) (*Run, error) {
	if err := options.check(s.spec); err != nil {
		return nil, err
	}
	hosts := &host.Hosts{Virtual: options.Virtual, Token: options.Token, Program: options.Program}
	if err := hosts.Prepare(s.spec.EveryPool()); err != nil {
		return nil, err
	}
	top := s.spec.Top()
	r := &Run{
		scenario: s,
		options:  options,
		name:     top.Name,
		seed:     top.Seed,
		clock:    scheduler.NewStepped(),
		stepLock: noLock{},
	}
	if options.Virtual {
		r.clock = scheduler.NewVirtual()
		r.stepLock = &sync.Mutex{}
	}
	duration := top.Duration
	if options.Headless && s.endless() {
		duration = spec.HeadlessDuration
	}
	r.engine = engine.NewJavaModel(r.clock)
	r.engine.SetLogger(slog.New(slog.DiscardHandler)) // the events say all that the log would
	r.system = newSystem(r.engine, s.spec, hosts, func(l limits.Limit) { r.limitHit.CompareAndSwap(nil, &l) })
	r.collector = newCollector(r.system, options.Calls || expectsCalls(s.spec), options.Sample)
	if err := r.system.build(duration, r.collector.countRequest); err != nil {
		r.system.close()
		return nil, err
	}
	r.ending = newEndDetector(r.system, duration, top.Drain)
	r.changes = startChangeScheduler(r, journal)
	r.captions = startCaptioner(r, notes)
	return r, nil
}

// Step lets the next event happen, unless that event is due after limit, and reports whether there may
// be more events before limit. On the real clock Step waits for the event, or until ctx is done.
func (r *Run) Step(ctx context.Context, limit time.Duration) (more bool) {
	r.stepLock.Lock()
	defer r.stepLock.Unlock()
	return r.step(ctx, limit)
}

func (r *Run) step(ctx context.Context, limit time.Duration) (more bool) {
	if r.Ended() {
		return false
	}
	r.steps.Add(1)
	progress := r.clock.Step(ctx, limit)
	r.collector.catchUp()
	by := r.ending.reasonToEnd(progress, r.changes)
	switch {
	case r.Err() != nil:
		r.end(watch.EndedByLimit)
	case by != "":
		r.end(by)
	}
	return !r.Ended() && progress != scheduler.Paused
}

// Revision returns a number that grows with each step and with each change from outside. While neither it nor Now
// grows, a snapshot stays true.
func (r *Run) Revision() int64 {
	r.stepLock.Lock()
	defer r.stepLock.Unlock()
	return r.steps.Load() + int64(r.Script().Changes())
}

// Finish steps the run to its end, or stops it when ctx is done.
func (r *Run) Finish(ctx context.Context) {
	for more := true; more && ctx.Err() == nil; {
		more = r.Step(ctx, clock.Forever)
	}
	r.Stop()
}

// Stop ends the run where it is, unless it has ended.
func (r *Run) Stop() {
	r.stepLock.Lock()
	defer r.stepLock.Unlock()
	if !r.Ended() {
		r.end(watch.EndedBySignal)
	}
}

// end keeps the last snapshot, and then ends every thread and closes every socket.
func (r *Run) end(by watch.EndReason) {
	r.system.hosts.FlushLog() // while the feeds still take events
	last := r.snapshot(nil)
	last.Ending = &watch.Ending{By: by}
	r.collector.close()
	r.collector.countUnfinished(&last)
	r.final.Store(&last)
	r.system.close()
}

// Now returns the run's time, which stops when it ends.
func (r *Run) Now() time.Duration {
	r.stepLock.Lock()
	defer r.stepLock.Unlock()
	if last := r.final.Load(); last != nil {
		return last.At
	}
	return r.clock.Now()
}

// Ended reports whether the run is over.
func (r *Run) Ended() bool { return r.final.Load() != nil }

// Err returns the limit that the run has hit, or nil.
func (r *Run) Err() error {
	if limit := r.limitHit.Load(); limit != nil {
		return *limit
	}
	return r.engine.Overrun()
}

type noLock struct{}

func (noLock) Lock()   {}
func (noLock) Unlock() {}

// Snapshot implements watch.Source. Once the run has ended, it returns the state at the end.
func (r *Run) Snapshot() watch.Snapshot { return r.PartialSnapshot(nil) }

// PartialSnapshot is to Snapshot what [engine.Engine.PartialSnapshot] is to an engine's.
func (r *Run) PartialSnapshot(earlier *watch.Snapshot) watch.Snapshot {
	r.stepLock.Lock()
	defer r.stepLock.Unlock()
	if !r.Ended() {
		now := r.snapshot(earlier)
		if !r.Ended() { // a run that ended meanwhile may show its threads being stopped
			return now
		}
	}
	return *r.final.Load()
}

func (r *Run) snapshot(earlier *watch.Snapshot) watch.Snapshot {
	s := r.system.snapshot(earlier)
	s.Name = r.name
	s.Clock = r.options.clock()
	return s
}

// Subscribe implements watch.Source.
func (r *Run) Subscribe(backlog int, kinds ...watch.EventKind) *watch.Feed {
	return r.engine.Subscribe(backlog, kinds...)
}
