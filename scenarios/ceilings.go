package scenarios

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/internal/base/setting"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
)

// MostRequests returns a number that a load's requests do not exceed in a headless run, whatever the seed. It is +Inf
// if that depends on how the run goes, as it does for a closed loop.
func (s *Scenario) MostRequests(load string) float64 {
	for _, l := range spec.All[*spec.Load](s.spec) {
		if l.Name == load && !slices.ContainsFunc(s.spec.Changes, mayAddWork) {
			return s.mostRequests(l)
		}
	}
	return math.Inf(1)
}

// MostTasks is as MostRequests, for the tasks that are submitted to a pool.
func (s *Scenario) MostTasks(pool string) float64 {
	hasOtherSteps := len(spec.All[*spec.Loader](s.spec)) > 0 ||
		len(spec.All[*spec.Process](s.spec)) > 0 ||
		len(spec.All[*spec.Initializer](s.spec)) > 0
	if hasOtherSteps || slices.ContainsFunc(s.spec.Changes, mayAddWork) {
		return math.Inf(1)
	}
	var most float64
	for _, l := range spec.All[*spec.Load](s.spec) {
		if each, requests := s.mostTasksOf(l.Do, pool), s.mostRequests(l); each > 0 && requests > 0 {
			most += each * requests
		}
	}
	return most
}

// mayAddWork is false only for a change that is sure to leave the requests and their steps as they are.
func mayAddWork(c *spec.Change) bool {
	return c.Action == spec.Fire || slices.ContainsFunc(c.Set, func(a spec.Assignment) bool {
		return !strings.HasPrefix(a.Path, "backends.") && !strings.HasPrefix(a.Path, "pools.")
	})
}

func (s *Scenario) mostRequests(l *spec.Load) float64 {
	end := min(l.Until, s.spec.Top().Duration)
	if s.endless() {
		end = min(l.Until, spec.HeadlessDuration)
	}
	switch {
	case l.Pace == spec.Listed:
		return float64(len(l.At)) * float64(l.Count)
	case l.Pace == spec.ClosedLoop || end == clock.Forever:
		return math.Inf(1)
	}
	length := max(end-l.From, 0)
	expected := arrivalsAt(l.Rate.To, length)
	if l.Rate.Over > 0 {
		expected = max(expected, arrivalsAt(l.Rate.From, length))
	}
	// By Bernstein's inequality, a Poisson count passes this margin less than once in 10^13 runs.
	return expected + 8*math.Sqrt(expected) + 22
}

func arrivalsAt(rate setting.Frequency, length time.Duration) float64 {
	return rate.Count * float64(length) / float64(rate.Per)
}

// mostTasksOf returns how many tasks one pass through some steps can submit to a pool.
func (s *Scenario) mostTasksOf(steps []*spec.Step, pool string) float64 {
	var most float64
	for _, step := range steps {
		tasks := s.mostTasksOf(step.Do, pool)
		attempts := float64(max(step.Attempts, 1))
		switch step.Kind.Target {
		case spec.ToThreadPool, spec.ToBorrowPool:
			if cmp.Or(step.Target, engine.DefaultPool) == pool || !s.hasPool(step.Target) {
				tasks++
			}
		case spec.ToCommand:
			tasks++ // on whichever pool
			if s.mayRetry(step.Target) {
				attempts = math.Inf(1)
			}
		default:
		}
		if tasks > 0 {
			most += attempts * tasks
		}
		most += s.mostTasksOf(step.Fallback, pool)
	}
	return most
}

func (s *Scenario) hasPool(name string) bool {
	return slices.ContainsFunc(spec.All[*spec.Pool](s.spec), func(p *spec.Pool) bool { return p.Name == name })
}

func (s *Scenario) mayRetry(command string) bool {
	return slices.ContainsFunc(spec.All[*spec.Command](s.spec), func(c *spec.Command) bool {
		return c.Name == command && c.IsResilience4j()
	})
}
