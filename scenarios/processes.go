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

func (w *world) compileProcesses() {
	for _, i := range spec.All[*spec.Initializer](w.spec) {
		w.initializers[process.Environment(i.Name)] = []engine.Task{steps.Task(w.Compile(w.spec, "initializers."+i.Name, i.Do))}
	}
	for _, p := range spec.All[*spec.Process](w.spec) {
		w.bodies[p.Name] = steps.Task(w.Compile(w.spec, "processes."+p.Name, p.Do))
	}
}

// definition returns the named process as it is now.
func (w *world) definition(name string) process.Definition {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.defined++
	seed := w.Seed + w.defined // or every process on a host would draw the same numbers
	return process.Definition{
		Name: name, Descriptor: w.spec.Process(name).Descriptor, Initializers: w.initializers,
		NewBody: func() engine.Task { return w.bodies[name] },
		Encode: func() (string, error) {
			w.mu.Lock()
			defer w.mu.Unlock()
			return w.spec.Definition(name, seed)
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

// runAsProcess returns the error of the scenario's one request.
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
	// With this set, a process that waits for ever does so until it is cancelled.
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
		for limit, more := run.clock.Now()+leftoverTime, true; more; {
			more = run.Step(ctx, limit)
		}
		return run.Err()
	}
	return cmp.Or(run.Err(), ctx.Err(), errors.New("its request never arrived"))
}
