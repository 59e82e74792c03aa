package spec

import (
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/borrow"
	"github.com/pooltop/pooltop/engine/process"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/setting"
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

var poolKind = Choice(
	engine.JDK, engine.Spring, engine.Tomcat, engine.Hystrix, engine.PerTask, watch.BorrowKind, engine.Process)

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

func (p *Pool) fields() []Field {
	shared := sharedFields(setting.Pool{
		Kind:             string(p.Kind),
		Core:             &p.Core,
		Max:              &p.Max,
		Queue:            &p.Queue,
		Threshold:        &p.Threshold,
		WhenFull:         (*string)(&p.WhenFull),
		KeepAlive:        &p.KeepAlive,
		CoreTimeout:      &p.CoreTimeout,
		MaxWait:          &p.MaxWait,
		ThreadName:       &p.ThreadName,
		Spawn:            &p.Spawn,
		WaitForTasks:     &p.WaitForTasks,
		AwaitTermination: &p.AwaitTermination,
		Tenant:           (*string)(&p.Tenant),
	}.Fields())
	kind := Bind("kind", poolKind, &p.Kind, "Whose rules the pool follows.").BeforeStart()
	return slices.Concat([]Field{kind}, shared, p.processFields())
}

// processFields are the keys that only a pool of kind process uses.
func (p *Pool) processFields() []Field {
	return []Field{
		Bind("per_user", limit, &p.PerUser, "How many processes one user may have running or queued.").
			OnlyIf(p.RunsProcesses()),
		Bind("host", hostAddress, &p.Host,
			"The pooltop host that runs the processes, or local for one started for the run.").
			OnlyIf(p.RunsProcesses()).BeforeStart().asURL(),
		Bind("host_latency", finiteTime, &p.HostLatency,
			"The time to the host, and again back, on the virtual clock.").
			OnlyIf(p.RunsProcesses() && p.Host != ""),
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
