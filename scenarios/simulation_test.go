package scenarios_test

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/dev/slowtest"
	"github.com/pooltop/pooltop/scenarios"
)

var seeds = flag.Uint64("seeds", defaultSeeds(), "how many random scenarios to simulate")

func defaultSeeds() uint64 {
	if slowtest.Enabled() {
		return 200
	}
	return 40
}

func TestRandomScenariosKeepTheInvariants(t *testing.T) {
	for seed := range *seeds {
		if !t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { simulate(t, generate(seed), virtual) }) {
			t.Fatalf("the scenario:\n%s", generate(seed))
		}
	}
}

func TestRandomScenariosKeepTheInvariantsOnTheRealClock(t *testing.T) {
	slowtest.Skip(t)
	var running sync.WaitGroup
	for seed := range uint64(12) {
		running.Go(func() {
			t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { simulate(t, generate(seed), scenarios.Options{}) })
		})
	}
	running.Wait()
}

func TestTheSameSeedGivesTheSameBytes(t *testing.T) {
	report := func(seed uint64, overrides ...watch.Change) string {
		scenario := parse(t, generate(seed), overrides...)
		report := finish(t, start(t, scenario, scenarios.Options{Virtual: true, Calls: true}))
		report.Seed = 0
		return asJSON(t, report)
	}
	for seed := range uint64(30) {
		if first, again := report(seed), report(seed); first != again {
			t.Errorf("seed %d gave two reports", seed)
		}
	}
	if report(1) == report(1, watch.Change{Path: "seed", Value: "99"}) {
		t.Error("another seed gave the same report")
	}
}

func simulate(t *testing.T, yaml string, options scenarios.Options) {
	t.Helper()
	run := start(t, parse(t, yaml), options)
	audit := auditor{T: t, seen: map[step]bool{}, before: map[string]watch.Pool{}}
	feed := run.Subscribe(math.MaxInt)
	for more := true; more && !t.Failed(); {
		more = run.Step(t.Context(), clock.Forever)
		events, _ := feed.Read()
		for i := range events {
			audit.event(&events[i])
		}
		now := run.Snapshot()
		for _, pool := range now.Pools {
			audit.pool(pool)
		}
		audit.systems(&now)
		audit.cores(&now)
	}
	audit.report(run.Report())
}

type auditor struct {
	*testing.T
	seen   map[step]bool
	before map[string]watch.Pool
	open   int // calls that have not returned, and work that has not ended
}

type step struct {
	call    int64
	attempt int
	kind    watch.EventKind
}

func (a *auditor) event(e *watch.Event) {
	if e.Call == 0 || e.Kind == watch.Admitted || e.Kind == watch.Queued {
		return
	}
	mayStallTwice := e.Kind == watch.Stalled && e.Attempt > 0 // for the rate limit, and then for the bulkhead
	if a.seen[step{e.Call, e.Attempt, e.Kind}] && !mayStallTwice {
		a.Errorf("this happened twice to one call: %+v", e)
	}
	a.seen[step{e.Call, e.Attempt, e.Kind}] = true
	switch e.Kind {
	case watch.Called:
		a.open++
	case watch.WorkStarted:
		a.open++
		if a.seen[step{e.Call, e.Attempt, watch.WorkEnded}] || a.seen[step{e.Call, e.Attempt, watch.Refused}] {
			a.Errorf("work ran that had been withdrawn or refused: %+v", e)
		}
	case watch.Returned:
		a.open--
	case watch.WorkEnded:
		if a.seen[step{e.Call, e.Attempt, watch.WorkStarted}] {
			a.open--
		}
	default:
	}
}

func (a *auditor) pool(p watch.Pool) {
	was := a.before[p.Name]
	a.before[p.Name] = p
	orphans := 0
	for _, w := range p.Workers {
		if w.Orphaned.Known {
			orphans++
		}
	}
	// A lowered limit evicts nothing, so only growth past one breaks it.
	workerLimit := max(p.Max.Value, was.Max.Value, was.Size.Value)
	queueLimit := max(p.QueueLimit.Value, was.QueueLimit.Value, was.Queued.Value)
	allBusy := p.Active.Value == p.Size.Value && p.Size.Value > 0
	for rule, holds := range map[string]bool{
		"workers stay within max":          p.Size.Value <= workerLimit,
		"the queue stays within size":      p.Queued.Value <= queueLimit,
		"the counts match the rows":        p.Size.Value == len(p.Workers) && p.Orphans.Value == orphans,
		"orphans are busy workers":         orphans <= p.Active.Value && p.Active.Value <= p.Size.Value,
		"tasks wait only for busy workers": p.Queued.Value == 0 || allBusy,
	} {
		if !holds {
			a.Errorf("broken: %s\n%+v", rule, p)
		}
	}
}

func (a *auditor) systems(s *watch.Snapshot) {
	for _, l := range s.Loaders {
		if l.Consumed > l.Queued || l.Queued > l.Read || l.Status == watch.LoaderDone && l.Consumed != l.Total.Value {
			a.Errorf("a loader has lost or made up items: %+v", l)
		}
	}
	done := s.Ending != nil && s.Ending.By == "done"
	for _, c := range s.Commands {
		if done && c.Running.Value+c.Waiting+c.RateLimit.Waiting > 0 {
			a.Errorf("the run is done, but a command still holds threads: %+v", c)
		}
		if c.Waiting > 0 && c.Running.Value < c.Permits.Value {
			a.Errorf("attempts wait for a permit that is free: %+v", c)
		}
	}
	for _, p := range s.ProcessPools {
		if slices.ContainsFunc(p.Users, func(u watch.Usage) bool { return done || u.Running+u.Queued > p.PerUser }) {
			a.Errorf("a user holds more places than they should: %+v", p)
		}
	}
	if done && slices.ContainsFunc(s.Processes, func(p watch.Process) bool { return !p.Status.Final() }) {
		a.Errorf("the run is done, but its processes are not: %+v", s.Processes)
	}
}

func (a *auditor) cores(s *watch.Snapshot) {
	const rounding = 1e-6 // seconds
	var used float64
	for _, user := range s.CPU.Users {
		used += user.Used
		if user.Used > user.Took+rounding {
			a.Errorf("a thread has had more than one core: %+v", user)
		}
	}
	if s.CPU.Used > s.CPU.Offered+rounding {
		a.Errorf("more core time was used than there was: %+v", s.CPU)
	}
	if used < s.CPU.Used-rounding || used > s.CPU.Used+rounding {
		a.Errorf("the users' core time does not add up: %+v", s.CPU)
	}
	if s.Ending != nil && s.Ending.By == "done" && s.CPU.Runnable > 0 {
		a.Errorf("the run is done, but threads still compute: %+v", s.CPU)
	}
}

func (a *auditor) report(r *scenarios.Report) {
	for name, c := range r.Commands {
		o := c.Outcomes
		if o.Success+o.Failure+o.BadRequest+o.Timeout+o.Rejected+o.ShortCircuited+o.Unfinished != c.Calls {
			a.Errorf("%s has %d calls, but the outcomes %+v", name, c.Calls, o)
		}
	}
	if r.EndedBy != "done" {
		return
	}
	if a.open != 0 {
		a.Errorf("the run is done, with %d calls or tasks open", a.open)
	}
	for name, p := range r.Pools {
		if p.Submitted != p.Completed+p.Cancelled+p.Rejected+p.Dropped {
			a.Errorf("%s has lost a task: %+v", name, p)
		}
	}
}
