// Package steps turns a scenario's steps into calls on the engine.
package steps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/borrow"
	"github.com/pooltop/pooltop/engine/hystrix"
	"github.com/pooltop/pooltop/engine/loader"
	"github.com/pooltop/pooltop/engine/process"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/scenarios/internal/backend"
	"github.com/pooltop/pooltop/scenarios/internal/random"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
)

// A Result is what steps hand back to the ones around them.
type Result struct {
	// Value is the body of the last response, if there was one.
	Value string
	// Degraded is true if a fallback stood in for some of the work.
	Degraded bool
}

func (r Result) String() string {
	if r.Degraded {
		return cmp.Or(r.Value, "null")
	}
	return cmp.Or(r.Value, "ok")
}

// An Action is a step, or a list of them, ready to run.
type Action = func(ctx context.Context) (Result, error)

// A World is what steps act on.
type World struct {
	Engine    *engine.Engine
	Seed      int64
	Backends  map[string]*backend.Backend
	Commands  map[string]*hystrix.Command
	Loaders   map[string]*loader.Loader
	Processes *process.Manager
	// Definition returns the named process, as its settings are now.
	Definition func(name string) process.Definition
	// Lender finds a borrow pool. It is a function because a run may add one.
	Lender func(name string) *borrow.Pool
	// RealTime is false on the virtual clock, where a cpu step only takes time.
	RealTime bool
	// Overrun is told of a limit that a step runs into.
	Overrun func(limits.Limit)

	locks map[string]*borrow.Lock
	byKey map[string]*atomic.Pointer[spec.Step]
}

// A step is one place in a list of steps.
type step struct {
	*World
	settings     *atomic.Pointer[spec.Step]
	random       *random.Stream
	do, fallback Action
}

// Compile readies the steps of the entry at a path. It must not be called once the
// run has begun.
func (w *World) Compile(s *spec.Scenario, path string, list []*spec.Step) Action {
	if w.locks == nil {
		w.locks, w.byKey = map[string]*borrow.Lock{}, map[string]*atomic.Pointer[spec.Step]{}
	}
	c := compiler{world: w, scenario: s, path: path}
	return c.list(list)
}

// Configure changes a step, from its next use on.
func (w *World) Configure(settings *spec.Step) { w.byKey[settings.Key].Store(settings) }

type compiler struct {
	world    *World
	scenario *spec.Scenario
	path     string
	compiled int
}

func (c *compiler) list(written []*spec.Step) Action {
	actions := make([]Action, len(written))
	for i, each := range written {
		actions[i] = c.step(each)
	}
	return func(ctx context.Context) (total Result, _ error) {
		for _, action := range actions {
			result, err := action(ctx)
			if err != nil {
				return Result{}, c.world.noteLimit(err)
			}
			total = Result{Value: cmp.Or(result.Value, total.Value), Degraded: result.Degraded || total.Degraded}
		}
		return total, nil
	}
}

func (w *World) noteLimit(err error) error {
	if limit, ok := errors.AsType[limits.Limit](err); ok {
		w.Overrun(limit)
	}
	return err
}

func (c *compiler) step(written *spec.Step) Action {
	c.compiled++
	w, settings := c.world, c.scenario.Current(written)
	s := &step{World: w, settings: w.slotFor(settings), random: random.New(w.Seed, fmt.Sprint(c.path, ".step.", c.compiled))}
	s.do = c.list(written.Do)
	if written.HasFallback {
		s.fallback = c.list(written.Fallback)
	}
	return rowOf(settings.Kind).compile(s)
}

// slotFor returns the place of a step's settings, which those of one id share.
func (w *World) slotFor(settings *spec.Step) *atomic.Pointer[spec.Step] {
	if w.byKey[settings.Key] == nil {
		w.byKey[settings.Key] = new(atomic.Pointer[spec.Step])
		w.byKey[settings.Key].Store(settings)
	}
	return w.byKey[settings.Key]
}

func (w *World) lockNamed(name string) *borrow.Lock {
	if w.locks[name] == nil {
		w.locks[name] = borrow.NewLock(w.Engine, name)
	}
	return w.locks[name]
}
