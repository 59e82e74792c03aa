package spec

import (
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/borrow"
	"github.com/pooltop/pooltop/engine/process"
	"github.com/pooltop/pooltop/engine/watch"
)

// A Pool is a thread pool, unless it Lends slots or RunsProcesses.
type Pool struct {
	Entry
	engine.Config
	MaxWait time.Duration

	PerUser int
	// Host is empty, LocalHost or a URL.
	Host        string
	HostLatency time.Duration
}

var (
	poolKind     = choice(engine.JDK, engine.Spring, engine.Tomcat, engine.Hystrix, engine.PerTask, watch.BorrowKind, engine.Process)
	tenantPolicy = choice(engine.CallersTenant, engine.NoTenant, engine.InheritedTenant)
	fullPolicy   = choice(engine.Abort, engine.CallerRuns, engine.Discard, engine.DiscardOldest, engine.Block)
)

func newPool(entry Entry) *Pool { return defaultPool(entry, engine.JDK) }

func defaultPool(entry Entry, kind engine.Kind) *Pool {
	p := &Pool{Entry: entry, Config: engine.Defaults(kind), MaxWait: borrow.Defaults().MaxWait}
	p.PerUser, p.HostLatency = process.Defaults().PerUser, 5*time.Millisecond
	if p.Lends() {
		p.Max = borrow.Defaults().Max
	}
	return p
}

// Lends reports whether the pool is of kind borrow.
func (p *Pool) Lends() bool { return p.Kind == watch.BorrowKind }

// Lending returns the settings of a pool that Lends.
func (p *Pool) Lending() borrow.Config {
	return borrow.Config{Max: p.Max, MaxWait: p.MaxWait, SlotName: p.ThreadName, Spawn: p.Spawn}
}

// RunsProcesses reports whether the pool is of kind process.
func (p *Pool) RunsProcesses() bool { return p.Kind == engine.Process }

// Processing returns the settings of a pool that RunsProcesses.
func (p *Pool) Processing(host process.Host) process.Config {
	return process.Config{
		Max: p.Max, Queue: p.Queue, PerUser: p.PerUser, Host: host,
		ThreadName: p.ThreadName, Tenant: p.Tenant, Spawn: p.Spawn, AwaitTermination: p.AwaitTermination,
	}
}

func (p *Pool) title() string { return "pool " + p.Name }
func (p *Pool) clone() entity { return cloneOf(p) }

func (p *Pool) fields() []field {
	threads, processes := !p.Lends(), p.RunsProcesses()
	reuses := threads && !processes && p.Kind != engine.PerTask
	return []field{
		bind("kind", poolKind, &p.Kind, "Whose rules the pool follows.").beforeStart(),
		bind("core", count, &p.Core, "Workers that the pool keeps.").onlyIf(reuses),
		bind("max", limit, &p.Max, "The most workers, or slots, that the pool may have."),
		bind("queue", limit, &p.Queue, "Tasks that may wait. 0 is a direct hand-off.").onlyIf(reuses || processes),
		bind("threshold", limit, &p.Threshold, "The queue depth at which a hystrix pool rejects.").onlyIf(p.Kind == engine.Hystrix),
		bind("when_full", fullPolicy, &p.WhenFull, "What happens to a task that there is no room for.").onlyIf(threads && !processes),
		bind("keep_alive", duration, &p.KeepAlive, "How long a worker beyond core stays idle.").onlyIf(reuses),
		bind("core_timeout", flag, &p.CoreTimeout, "Whether keep_alive applies to core workers too.").onlyIf(reuses),
		bind("max_wait", duration, &p.MaxWait, "How long a borrower waits before it is rejected.").onlyIf(!threads),
		bind("thread_name", namePattern, &p.ThreadName, "Names the workers, with {n} for their number."),
		bind("spawn", finite, &p.Spawn, "The cost of starting a worker."),
		bind("wait_for_tasks", flag, &p.WaitForTasks, "Whether a spring pool's shutdown spares its work.").onlyIf(p.Kind == engine.Spring),
		bind("await_termination", duration, &p.AwaitTermination, "How long a shutdown blocks its caller.").onlyIf(threads),
		bind("context", tenantPolicy, &p.Tenant, "Which tenant a task gets.").onlyIf(threads),
		bind("per_user", limit, &p.PerUser, "How many processes one user may have running or queued.").onlyIf(processes),
		bind("host", hostAddress, &p.Host,
			"The pooltop host that runs the processes, or local for one started for the run.").
			onlyIf(processes).beforeStart().asURL(),
		bind("host_latency", finite, &p.HostLatency, "The time to the host, and again back, on the virtual clock.").onlyIf(processes && p.Host != ""),
	}
}

// settle starts again from the kind's defaults, since kind need not be the first key.
func (p *Pool) settle(problems *Problems) {
	*p = *defaultPool(p.Entry, p.Kind)
	for _, f := range p.fields() {
		if p.Given(f.key) {
			_ = f.parse(p.given[f.key].node) // a bad value was reported when it was set
		}
	}
	if !p.Given("max") && (p.Kind == engine.JDK || p.Kind == engine.Hystrix) {
		p.Max = max(p.Core, 1)
	}
	switch {
	case p.given["kind"].invalid || p.given["core"].invalid || p.given["max"].invalid:
	case p.Lends():
		problems.broken(p, p.Lending().Validate())
	case p.RunsProcesses():
		problems.broken(p, p.Processing(nil).Validate())
	default:
		problems.broken(p, p.Validate())
	}
}
