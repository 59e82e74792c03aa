package scenarios

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/borrow"
	"github.com/pooltop/pooltop/engine/hystrix"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/limits"
	"github.com/pooltop/pooltop/scenarios/internal/backend"
	"github.com/pooltop/pooltop/scenarios/internal/load"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
	"github.com/pooltop/pooltop/scenarios/internal/steps"
)

// A world is the running counterpart of each entry of a scenario, and keeps the
// two in step.
type world struct {
	steps.World
	// These are fixed once it is built, and are in the file's order.
	backends []*backend.Backend
	loads    []*load.Load
	loadOf   map[string]*load.Load

	mu      sync.Mutex // guards spec and pools, and makes each set one change
	spec    *spec.Scenario
	pools   []anyPool
	lenders sync.Map // name to *borrow.Pool
}

// anyPool is an *engine.Pool or a *borrow.Pool.
type anyPool interface{ Stats() watch.Pool }

func newWorld(e *engine.Engine, s *spec.Scenario, inRealTime bool, overrun func(limits.Limit)) *world {
	w := &world{spec: s, loadOf: map[string]*load.Load{}}
	w.World = steps.World{
		Engine: e, Seed: s.Top().Seed, RealTime: inRealTime, Overrun: overrun, Lender: w.lender,
		Backends: map[string]*backend.Backend{}, Commands: map[string]*hystrix.Command{},
	}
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
			World: &w.World, Do: w.Compile(w.spec, settings),
			Rank: firstArrivalRank + i, Duration: duration, Fired: fired[settings.Name],
		})
		w.loadOf[settings.Name], w.loads = l, append(w.loads, l)
	}
}

func (w *world) addPool(settings *spec.Pool) (err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var pool anyPool
	if settings.Lends() {
		pool, err = borrow.New(w.Engine, settings.Name, settings.Lending())
	} else {
		pool, err = w.Engine.NewPool(settings.Name, settings.Config)
	}
	if err != nil {
		return fmt.Errorf("%s: pool %s: %w", settings.Pos, settings.Name, err)
	}
	w.lenders.Store(settings.Name, pool)
	w.spec.AddPool(settings)
	w.pools = append(w.pools, pool)
	return nil
}

func (w *world) lender(name string) *borrow.Pool {
	found, _ := w.lenders.Load(name)
	pool, _ := found.(*borrow.Pool)
	return pool
}

func (w *world) allPools() []anyPool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clip(w.pools)
}

func (w *world) close() {
	w.Engine.Close()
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
	return w.spec.Settings()
}

func (w *world) set(assignments []spec.Assignment, now time.Duration) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	edits, err := w.spec.Apply(assignments)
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
		if settings.Lends() {
			return w.lender(settings.Name).Configure(settings.Lending())
		}
		return w.Engine.Pool(settings.Name).Configure(settings.Config)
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
	w.announce(fmt.Sprintf("cancel call #%d", call))
	return w.Engine.Cancel(call)
}

func (w *world) announce(change string) {
	w.Engine.Publish(context.Background(), &watch.Event{Kind: watch.Changed, Text: change})
}
