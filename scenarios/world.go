package scenarios

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/hystrix"
	"github.com/pooltop/pooltop/engine/loader"
	"github.com/pooltop/pooltop/engine/process"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/scenarios/internal/backend"
	"github.com/pooltop/pooltop/scenarios/internal/host"
	"github.com/pooltop/pooltop/scenarios/internal/load"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
	"github.com/pooltop/pooltop/scenarios/internal/steps"
)

// A world is the running counterpart of each entry of a scenario, and keeps the
// two in step.
type world struct {
	steps.World
	// These are fixed once it is built, and are in the file's order.
	backends     []*backend.Backend
	loaders      []*loader.Loader
	loads        []*load.Load
	loadOf       map[string]*load.Load
	feeders      map[string]*feeder
	bodies       map[string]engine.Task // of the processes
	initializers map[process.Environment][]engine.Task
	hosts        *host.Hosts

	mu   sync.Mutex // guards the rest, and makes each set one change
	spec *spec.Scenario
	// saved is the scenario's file, as it was last read.
	saved   *spec.Scenario
	defined int64 // processes
	pools   []anyPool
	lenders sync.Map // name to *borrow.Pool
}

func newWorld(e *engine.Engine, s *spec.Scenario, hosts *host.Hosts, overrun func(limits.Limit)) *world {
	w := &world{
		spec: s.Clone(), saved: s, hosts: hosts, loadOf: map[string]*load.Load{}, feeders: map[string]*feeder{},
		bodies: map[string]engine.Task{}, initializers: map[process.Environment][]engine.Task{},
	}
	w.World = steps.World{
		Engine: e, Seed: s.Top().Seed, RealTime: !hosts.Virtual, Overrun: overrun, Lender: w.lender, Definition: w.definition,
		Backends: map[string]*backend.Backend{}, Commands: map[string]*hystrix.Command{}, Loaders: map[string]*loader.Loader{},
	}
	w.Processes, _ = process.NewManager(e) // it is the engine's first
	return w
}

func (w *world) build(duration time.Duration) error {
	for _, settings := range spec.All[*spec.Backend](w.spec) {
		b, err := backend.New(w.Engine, settings, w.Seed, w.RealTime)
		if err != nil {
			return err
		}
		w.Backends[settings.Name], w.backends = b, append(w.backends, b)
	}
	for _, settings := range spec.All[*spec.Pool](w.spec) {
		if err := w.addPool(settings); err != nil {
			return err
		}
	}
	for _, settings := range spec.All[*spec.Command](w.spec) {
		c, err := hystrix.New(w.Engine, settings.Name, settings.Config)
		if err != nil {
			return err
		}
		w.Commands[settings.Name] = c
	}
	for _, settings := range spec.All[*spec.Loader](w.spec) {
		if err := w.addLoader(settings); err != nil {
			return err
		}
	}
	w.compileProcesses()
	w.startLoads(duration)
	return w.configure(w.spec.Top(), 0)
}

func (w *world) startLoads(duration time.Duration) {
	fired := map[string]bool{}
	for _, c := range w.spec.Changes {
		fired[c.Target] = fired[c.Target] || c.Action == spec.Fire
	}
	for i, settings := range spec.All[*spec.Load](w.spec) {
		l := load.Start(settings, load.Setup{
			World: &w.World, Do: w.Compile(w.spec, "loads."+settings.Name, settings.Do),
			Rank: firstArrivalRank + i, Duration: duration, Fired: fired[settings.Name],
		})
		w.loadOf[settings.Name], w.loads = l, append(w.loads, l)
	}
}

func (w *world) close() {
	w.Engine.Close()
	w.hosts.Close()
	for _, b := range w.backends {
		b.Close()
	}
}

func (w *world) snapshot() watch.Snapshot {
	s := w.Engine.Snapshot()
	for _, b := range w.backends {
		s.Backends = append(s.Backends, b.Describe())
	}
	for _, l := range w.loads {
		s.Loads = append(s.Loads, l.Describe())
	}
	return s
}

func (w *world) settings() []watch.Setting {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.spec.Settings(true)
}

func (w *world) try(c *spec.Change) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.spec.Try(c)
}

func (w *world) set(assignments []spec.Assignment, now time.Duration) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	edits, err := w.spec.Apply(assignments)
	return errors.Join(err, w.follow(edits, now))
}

func (w *world) add(pools []*spec.Pool) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.addPools(pools)
}

func (w *world) reload(saved *spec.Scenario, now time.Duration) (spec.Revision, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	revision, err := w.spec.Revise(w.saved, saved)
	if err != nil {
		return revision, err
	}
	w.saved = saved
	return revision, errors.Join(w.addPools(revision.Pools), w.follow(revision.Edits, now))
}

// follow brings what is running into line with edits that the spec has taken.
func (w *world) follow(edits []spec.Edit, now time.Duration) (err error) {
	for _, edit := range edits {
		w.announce("set " + strings.Join(edit.Summary, ", "))
		err = errors.Join(err, w.configure(edit.Entry(), now))
	}
	return err
}

func (w *world) configure(entry any, now time.Duration) error {
	switch settings := entry.(type) {
	case *spec.Top:
		if len(w.Commands) > 0 {
			return hystrix.SetTimers(w.Engine, settings.Timers)
		}
	case *spec.Backend:
		w.Backends[settings.Name].Configure(settings)
	case *spec.Pool:
		return w.configurePool(settings)
	case *spec.Loader:
		w.feeders[settings.Name].settings.Store(settings)
		return w.Loaders[settings.Name].Configure(settings.Config)
	case *spec.Command:
		return w.Commands[settings.Name].Configure(settings.Config)
	case *spec.Load:
		w.loadOf[settings.Name].Configure(settings, now)
	case *spec.Step:
		w.Configure(settings)
	}
	return nil
}

func (w *world) cancel(call int64) error {
	err := w.Engine.Cancel(call)
	if err == nil {
		w.announce(fmt.Sprintf("cancel call #%d", call))
	}
	return err
}

func (w *world) announce(change string) {
	w.Engine.Publish(context.Background(), &watch.Event{Kind: watch.Changed, Text: change})
}
