package scenarios

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"math"
	"strconv"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/process"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/scheduler"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
	"github.com/pooltop/pooltop/scenarios/internal/steps"
)

func (sys *system) compileProcesses() {
	for _, i := range spec.All[*spec.Initializer](sys.spec) {
		task := steps.Task(sys.Compile(sys.spec, "initializers."+i.Name, i.Do))
		sys.initializers[process.Environment(i.Name)] = []engine.Task{task}
	}
	for _, p := range spec.All[*spec.Process](sys.spec) {
		sys.bodies[p.Name] = steps.Task(sys.Compile(sys.spec, "processes."+p.Name, p.Do))
	}
}

// definition returns the named process, with the settings now in force.
func (sys *system) definition(name string) process.Definition {
	sys.mu.Lock()
	defer sys.mu.Unlock()
	sys.defined++
	seed := sys.Seed + sys.defined // or every process on a host would draw the same numbers
	return process.Definition{
		Name: name, Descriptor: sys.spec.Process(name).Descriptor, Initializers: sys.initializers,
		NewBody: func() engine.Task { return sys.bodies[name] },
		Encode: func() (string, error) {
			sys.mu.Lock()
			defer sys.mu.Unlock()
			return sys.spec.Definition(name, seed)
		},
	}
}

// DecodeProcess is the decoder for a host that runs the processes of scenarios. It
// refuses a definition that would reach beyond that host. Each process gets its own
// copy of the backends, pools and locks that it uses, and logs to slog.Default.
func DecodeProcess(definition string) (process.Definition, error) {
	var problems spec.Problems
	s := &Scenario{spec: spec.ReadDefinition(definition, steps.Kinds, &problems)}
	if err := problems.Err(); err != nil {
		return process.Definition{}, err
	}
	return process.Definition{NewBody: func() engine.Task { return s.runAsProcess }}, nil
}

// leftoverTime is how long a process that has succeeded on a host waits for the work
// that it has left running.
const leftoverTime = time.Minute

// runAsProcess runs a definition in real time, and returns the error of its one request.
func (s *Scenario) runAsProcess(ctx context.Context) error {
	run, err := s.Start(Options{})
	if err != nil {
		return err
	}
	defer run.Stop()
	run.engine.SetLogger(slog.Default()) // nobody reads this run's events
	if tenant, err := engine.Tenant(ctx); err == nil {
		if err := run.Set(watch.Change{Path: spec.DefinitionTenant, Value: strconv.Quote(tenant)}); err != nil {
			return err
		}
	}
	// This timer keeps the run from ending as stuck, so a process that waits for ever waits until it is cancelled.
	run.clock.At(&scheduler.Timer{Alarm: scheduler.AlarmFunc(func() {})}, clock.Forever-1)
	ends := run.Subscribe(math.MaxInt, watch.RequestEnded)
	for ctx.Err() == nil && !run.Ended() {
		run.Step(ctx, clock.Forever)
		events, _ := ends.Read()
		if len(events) == 0 {
			continue
		}
		if events[0].Outcome != watch.Success {
			return errors.New(events[0].Text)
		}
		limit := run.clock.Now() + leftoverTime
		for more := true; more; {
			more = run.Step(ctx, limit)
		}
		return run.Err()
	}
	return cmp.Or(run.Err(), ctx.Err(), errors.New("its request never arrived"))
}
