package scenarios

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/cpu"
	"github.com/pooltop/pooltop/engine/hystrix"
	"github.com/pooltop/pooltop/engine/loader"
	"github.com/pooltop/pooltop/engine/process"
	"github.com/pooltop/pooltop/engine/resilience"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/scenarios/internal/backend"
	"github.com/pooltop/pooltop/scenarios/internal/host"
	"github.com/pooltop/pooltop/scenarios/internal/load"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
	"github.com/pooltop/pooltop/scenarios/internal/steps"
)

// A system holds the running counterpart of each entry of a scenario: its pools, loads, backends and so
// on. It keeps those in step with the scenario's settings.
type system struct {
	steps.Env
	// These fields are fixed once build has returned. The slices are in the file's order.
	backends     []*backend.Backend
	loaders      []*loader.Loader
	loads        []*load.Load
	loadOf       map[string]*load.Load
	loaderStages map[string]*loaderStages
	bodies       map[string]engine.Task // of the processes
	initializers map[process.Environment][]engine.Task
	timerPools   []*engine.Pool
	hosts        *host.Hosts

	mu   sync.Mutex // guards the fields below, and makes each set atomic
	spec *spec.Scenario
	// saved is the scenario's file, as it was last read.
	saved       *spec.Scenario
	defined     int64 // how many process definitions have been made
	pools       []anyPool
	poolsByName sync.Map // name to anyPool
}

func newSystem(e *engine.Engine, s *spec.Scenario, hosts *host.Hosts, limitHit func(limits.Limit)) *system {
	sys := &system{
		spec:         s.Clone(),
		saved:        s,
		hosts:        hosts,
		loadOf:       map[string]*load.Load{},
		loaderStages: map[string]*loaderStages{},
		bodies:       map[string]engine.Task{},
		initializers: map[process.Environment][]engine.Task{},
	}
	sys.Env = steps.Env{
		Engine:     e,
		Seed:       s.Top().Seed,
		Cores:      cpu.New(e),
		OnLimit:    limitHit,
		BorrowPool: sys.borrowPool,
		Definition: sys.definition,
		Backends:   map[string]*backend.Backend{},
		Commands:   map[string]*hystrix.Command{},
		Guarded:    map[string]*resilience.Command{},
		Loaders:    map[string]*loader.Loader{},
	}
	sys.Processes, _ = process.NewManager(e) // only a second manager on one engine fails
	return sys
}

// build starts everything that the scenario describes. Arrivals stop at duration.
func (sys *system) build(duration time.Duration, onEnd load.EndFunc) error {
	for _, settings := range spec.All[*spec.Backend](sys.spec) {
		b, err := backend.New(sys.Engine, settings, sys.Seed, !sys.hosts.Virtual)
		if err != nil {
			return err
		}
		sys.Backends[settings.Name] = b
		sys.backends = append(sys.backends, b)
	}
	for _, settings := range spec.All[*spec.Pool](sys.spec) {
		if err := sys.addPool(settings); err != nil {
			return err
		}
	}
	for _, settings := range spec.All[*spec.Command](sys.spec) {
		if err := sys.addCommand(settings); err != nil {
			return err
		}
	}
	sys.findTimerPools()
	for _, settings := range spec.All[*spec.Loader](sys.spec) {
		if err := sys.addLoader(settings); err != nil {
			return err
		}
	}
	sys.compileProcesses()
	sys.startLoads(duration, onEnd)
	return sys.configure(sys.spec.Top(), 0)
}

func (sys *system) startLoads(duration time.Duration, onEnd load.EndFunc) {
	fired := map[string]bool{}
	for _, c := range sys.spec.Changes {
		fired[c.Target] = fired[c.Target] || c.Action == spec.Fire
	}
	for i, settings := range spec.All[*spec.Load](sys.spec) {
		l := load.Start(settings, load.Setup{
			Env:      &sys.Env,
			Do:       sys.Compile(sys.spec, "loads."+settings.Name, settings.Do),
			OnEnd:    onEnd,
			Rank:     firstArrivalRank + i,
			Duration: duration,
			Fired:    fired[settings.Name],
		})
		sys.loadOf[settings.Name] = l
		sys.loads = append(sys.loads, l)
	}
}

func (sys *system) close() {
	sys.Engine.Close()
	sys.hosts.Close()
	for _, b := range sys.backends {
		b.Close()
	}
}

func (sys *system) snapshot(earlier *watch.Snapshot) watch.Snapshot {
	s := sys.Engine.PartialSnapshot(earlier)
	for _, b := range sys.backends {
		s.Backends = append(s.Backends, b.Describe())
	}
	for _, l := range sys.loads {
		s.Loads = append(s.Loads, l.Describe())
	}
	return s
}

func (sys *system) settings() []watch.Setting {
	sys.mu.Lock()
	defer sys.mu.Unlock()
	return sys.spec.Settings(true)
}

func (sys *system) checkChange(c *spec.Change) error {
	sys.mu.Lock()
	defer sys.mu.Unlock()
	return sys.spec.CheckChange(c)
}

func (sys *system) set(assignments []spec.Assignment, now time.Duration) error {
	sys.mu.Lock()
	defer sys.mu.Unlock()
	edits, err := sys.spec.Apply(assignments)
	return errors.Join(err, sys.applyEdits(edits, now))
}

func (sys *system) add(pools []*spec.Pool) error {
	sys.mu.Lock()
	defer sys.mu.Unlock()
	return sys.addPools(pools)
}

func (sys *system) reload(saved *spec.Scenario, now time.Duration) (spec.Revision, error) {
	sys.mu.Lock()
	defer sys.mu.Unlock()
	revision, err := sys.spec.Revise(sys.saved, saved)
	if err != nil {
		return revision, err
	}
	sys.saved = saved
	return revision, errors.Join(sys.addPools(revision.Pools), sys.applyEdits(revision.Edits, now))
}

// applyEdits passes edits that the scenario has taken on to the running parts.
func (sys *system) applyEdits(edits []spec.Edit, now time.Duration) (err error) {
	for _, edit := range edits {
		sys.publishChange("set " + strings.Join(edit.Summary, ", "))
		err = errors.Join(err, sys.configure(edit.Entry(), now))
	}
	return err
}

// configure gives a running part the new version of its entry.
func (sys *system) configure(entry any, now time.Duration) error {
	switch settings := entry.(type) {
	case *spec.Top:
		return errors.Join(sys.Cores.SetLimit(settings.Cores), sys.setTimers(settings.Timers))
	case *spec.Backend:
		sys.Backends[settings.Name].Configure(settings)
	case *spec.Pool:
		return sys.configurePool(settings)
	case *spec.Loader:
		sys.loaderStages[settings.Name].settings.Store(settings)
		return sys.Loaders[settings.Name].Configure(settings.Config)
	case *spec.Command:
		return sys.configureCommand(settings)
	case *spec.Load:
		sys.loadOf[settings.Name].Configure(settings, now)
	case *spec.Step:
		sys.Configure(settings)
	}
	return nil
}

func (sys *system) cancel(call int64) error {
	err := sys.Engine.Cancel(call)
	if err == nil {
		sys.publishChange(fmt.Sprintf("cancel call #%d", call))
	}
	return err
}

// publishChange publishes a Changed event.
func (sys *system) publishChange(change string) {
	sys.Engine.Publish(context.Background(), &watch.Event{Kind: watch.Changed, Text: change})
}
