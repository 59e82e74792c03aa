// Package steps is the table of a scenario's steps, and compiles each step to calls on the engine.
//
// Package scenarios reads a file with [Kinds], and calls [Env.Compile] for each load, loader and
// process. To add a step, add a row to the table in table.go.
package steps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/borrow"
	"github.com/pooltop/pooltop/engine/cpu"
	"github.com/pooltop/pooltop/engine/hystrix"
	"github.com/pooltop/pooltop/engine/loader"
	"github.com/pooltop/pooltop/engine/process"
	"github.com/pooltop/pooltop/engine/resilience"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/scenarios/internal/backend"
	"github.com/pooltop/pooltop/scenarios/internal/random"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
)

// A Result is what a step, or a list of steps, returns to the step around it.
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

func (r Result) followedBy(next Result) Result {
	return Result{Value: cmp.Or(next.Value, r.Value), Degraded: r.Degraded || next.Degraded}
}

// An Action is a step, or a list of them, ready to run.
type Action = func(ctx context.Context) (Result, error)

// An Env is what the steps of one run act on.
type Env struct {
	Engine    *engine.Engine
	Seed      int64
	Cores     *cpu.Cores
	Backends  map[string]*backend.Backend
	Commands  map[string]*hystrix.Command
	Guarded   map[string]*resilience.Command // the commands of kind resilience4j
	Loaders   map[string]*loader.Loader
	Processes *process.Manager
	// Definition returns the named process, as its settings are now.
	Definition func(name string) process.Definition
	// BorrowPool returns the named borrow pool, or nil. It is a function because a run may add a pool.
	BorrowPool func(name string) *borrow.Pool
	// OnLimit is called with each limit that a step hits.
	OnLimit func(limits.Limit)

	locks map[string]*borrow.Lock
	byKey map[string]*atomic.Pointer[spec.Step]
}

// A step is one place in a list of steps. Its settings may change during the run, and the places that
// a YAML alias makes share them.
type step struct {
	*Env
	settings     *atomic.Pointer[spec.Step]
	random       *random.Stream
	do, fallback Action
	// branches are the steps of a parallel step, which has no do.
	branches []*step
	// run is the step's own action, and start is what a parallel step calls instead.
	run         Action
	start       brancher
	alwaysDraws bool
}

// isSkipped draws whether the step's chance leaves it out this time.
func (s *step) isSkipped() bool {
	chance := s.settings.Load().Chance
	return (chance < 100 || s.alwaysDraws) && !s.random.Happens(chance)
}

// Compile returns the action for the steps of the entry at path. The path names the steps' random
// streams. Compile must not be called once the run has begun.
func (env *Env) Compile(s *spec.Scenario, path string, list []*spec.Step) Action {
	if env.locks == nil {
		env.locks = map[string]*borrow.Lock{}
		env.byKey = map[string]*atomic.Pointer[spec.Step]{}
	}
	c := compiler{env: env, scenario: s, path: path}
	return c.list(list)
}

// Configure replaces a step's settings, from the step's next use on.
func (env *Env) Configure(settings *spec.Step) { env.byKey[settings.Key].Store(settings) }

// A compiler compiles the steps of one entry, and numbers them for their random streams.
type compiler struct {
	env      *Env
	scenario *spec.Scenario
	path     string
	compiled int
}

func (c *compiler) list(written []*spec.Step) Action {
	list := c.steps(written)
	return func(ctx context.Context) (total Result, _ error) {
		for _, s := range list {
			if s.isSkipped() {
				continue
			}
			if err := s.Engine.CheckDeadline(ctx); err != nil {
				return Result{}, err
			}
			result, err := s.run(ctx)
			if err != nil {
				return Result{}, c.env.noteLimit(err)
			}
			total = total.followedBy(result)
		}
		return total, nil
	}
}

// noteLimit returns err, after telling OnLimit if err is a limit.
func (env *Env) noteLimit(err error) error {
	if limit, ok := errors.AsType[limits.Limit](err); ok {
		env.OnLimit(limit)
	}
	return err
}

func (c *compiler) steps(written []*spec.Step) []*step {
	list := make([]*step, len(written))
	for i, each := range written {
		list[i] = c.step(each)
	}
	return list
}

func (c *compiler) step(written *spec.Step) *step {
	c.compiled++
	env := c.env
	settings := c.scenario.Current(written)
	stream := random.New(env.Seed, fmt.Sprint(c.path, ".step.", c.compiled))
	s := &step{Env: env, settings: env.slotFor(settings), random: stream}
	if settings.Kind.Branches != nil {
		s.branches = c.steps(written.Do)
	} else {
		s.do = c.list(written.Do)
	}
	if written.HasFallback {
		s.fallback = c.list(written.Fallback)
	}
	row := rowOf(settings.Kind)
	s.alwaysDraws = row.alwaysDraws
	s.run = row.compile(s)
	if row.compileBranch != nil {
		s.start = row.compileBranch(s)
	}
	return s
}

// slotFor returns the variable that holds a step's settings. Steps with the same Key share one.
func (env *Env) slotFor(settings *spec.Step) *atomic.Pointer[spec.Step] {
	if env.byKey[settings.Key] == nil {
		env.byKey[settings.Key] = new(atomic.Pointer[spec.Step])
		env.byKey[settings.Key].Store(settings)
	}
	return env.byKey[settings.Key]
}

func (env *Env) lockNamed(name string) *borrow.Lock {
	if env.locks[name] == nil {
		env.locks[name] = borrow.NewLock(env.Engine, name)
	}
	return env.locks[name]
}
