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

// The events of one instant go in this order. Work under way has rank 0.
const (
	changeRank       = -1
	firstArrivalRank = 1
	sampleRank       = math.MaxInt - 1
	endRank          = math.MaxInt
)

// A Run is a scenario under way. One goroutine drives it, with Step or Finish,
// and must see it to its end or Stop it. Any goroutine may watch it and use its
// controls.
type Run struct {
	scenario *Scenario
	options  Options
	name     string
	seed     int64
	clock    scheduler.Stepper
	engine   *engine.Engine
	world    *world
	script   *script
	ending   *ending
	tally    *tally
	steps    int64 // taken so far

	// turn keeps watchers out of the virtual clock while it steps. A real one
	// needs no such thing, and spends most of a step waiting.
	turn    sync.Locker
	overrun atomic.Pointer[limits.Limit]
	final   atomic.Pointer[watch.Snapshot]
}

var (
	_ watch.Source   = (*Run)(nil)
	_ watch.Controls = (*Run)(nil)
)

// Start begins a run. Nothing happens in it until it is stepped, but on the real
// clock its time counts from now.
func (s *Scenario) Start(options Options) (*Run, error) { return s.start(options, nil) }

func (s *Scenario) start(options Options, journal []*spec.Change) (*Run, error) {
	if err := options.check(s.spec); err != nil {
		return nil, err
	}
	hosts := &host.Hosts{Virtual: options.Virtual, Token: options.Token, Program: options.Program}
	if err := hosts.Prepare(s.spec.EveryPool()); err != nil {
		return nil, err
	}
	top := s.spec.Top()
	r := &Run{scenario: s, options: options, name: top.Name, seed: top.Seed, clock: scheduler.NewStepped(), turn: noLock{}}
	if options.Virtual {
		r.clock, r.turn = scheduler.NewVirtual(), &sync.Mutex{}
	}
	duration := top.Duration
	if options.Headless && s.endless() {
		duration = spec.HeadlessDuration
	}
	r.engine = engine.NewJavaModel(r.clock)
	r.engine.SetLogger(slog.New(slog.DiscardHandler)) // the events tell it all
	r.world = newWorld(r.engine, s.spec, hosts, func(l limits.Limit) { r.overrun.CompareAndSwap(nil, &l) })
	if err := r.world.build(duration); err != nil {
		r.world.close()
		return nil, err
	}
	r.tally = newTally(r.world, options.Calls || expectsCalls(s.spec), options.Sample)
	r.ending = newEnding(r.world, duration, top.Drain)
	r.script = startScript(r, journal)
	return r, nil
}

// Step lets the next event happen, unless it is due after limit, and reports
// whether there may be more before then. On the real clock it waits for the
// event, or until ctx is done.
func (r *Run) Step(ctx context.Context, limit time.Duration) (more bool) {
	r.turn.Lock()
	defer r.turn.Unlock()
	return r.step(ctx, limit)
}

func (r *Run) step(ctx context.Context, limit time.Duration) (more bool) {
	if r.Ended() {
		return false
	}
	r.steps++
	progress := r.clock.Step(ctx, limit)
	r.tally.catchUp()
	switch by := r.ending.after(progress, r.script); {
	case r.Err() != nil:
		r.end(watch.EndedByLimit)
	case by != "":
		r.end(by)
	}
	return !r.Ended() && progress != scheduler.Paused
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
	r.turn.Lock()
	defer r.turn.Unlock()
	if !r.Ended() {
		r.end(watch.EndedBySignal)
	}
}

// end keeps the last snapshot, and then ends every thread and closes every socket.
func (r *Run) end(by watch.EndReason) {
	last := r.snapshot()
	last.Ending = &watch.Ending{By: by}
	r.tally.close()
	r.tally.countUnfinished(&last)
	r.final.Store(&last)
	r.world.close()
}

// Now returns the run's time, which stops when it ends.
func (r *Run) Now() time.Duration {
	r.turn.Lock()
	defer r.turn.Unlock()
	if last := r.final.Load(); last != nil {
		return last.At
	}
	return r.clock.Now()
}

// Ended reports whether the run is over.
func (r *Run) Ended() bool { return r.final.Load() != nil }

// Err returns the limit that the run has hit, or nil.
func (r *Run) Err() error {
	if limit := r.overrun.Load(); limit != nil {
		return *limit
	}
	return r.engine.Overrun()
}

type noLock struct{}

func (noLock) Lock()   {}
func (noLock) Unlock() {}

// Snapshot implements watch.Source. Once the run has ended, it is the last one.
func (r *Run) Snapshot() watch.Snapshot {
	r.turn.Lock()
	defer r.turn.Unlock()
	if !r.Ended() {
		if now := r.snapshot(); !r.Ended() { // or it shows the threads being ended
			return now
		}
	}
	return *r.final.Load()
}

func (r *Run) snapshot() watch.Snapshot {
	s := r.world.snapshot()
	s.Name, s.Clock = r.name, r.options.clock()
	return s
}

// Subscribe implements watch.Source.
func (r *Run) Subscribe(backlog int, kinds ...watch.EventKind) *watch.Feed {
	return r.engine.Subscribe(backlog, kinds...)
}
