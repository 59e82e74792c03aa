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

// A Pool is the settings of a thread pool, a borrow pool or a process pool.
type Pool struct {
	Entry
	engine.Config
	MaxWait time.Duration

	MaxWaiters int
	PerUser    int
	// Host is empty, LocalHost or a URL.
	Host        string
	HostLatency time.Duration

	// processors is how many the service had at its start. A bulkhead's default sizes follow from that.
	processors int
}

var poolKind = Choice(
	engine.JDK, engine.Spring, engine.Tomcat, engine.Hystrix, engine.Bulkhead, engine.PerTask,
	watch.BorrowKind, engine.Process)

func newPool(entry Entry) *Pool { return defaultPool(entry, engine.JDK) }

func defaultPool(entry Entry, kind engine.Kind) *Pool {
	p := &Pool{Entry: entry, Config: engine.Defaults(kind), MaxWait: borrow.Defaults().MaxWait}
	p.MaxWaiters = borrow.Defaults().MaxWaiters
	p.PerUser = process.Defaults().PerUser
	p.HostLatency = 5 * time.Millisecond
	if p.IsBorrowPool() {
		p.Max = borrow.Defaults().Max
	}
	return p
}

// IsBorrowPool reports whether the pool is of kind borrow.
func (p *Pool) IsBorrowPool() bool { return p.Kind == watch.BorrowKind }

// BorrowConfig returns the settings of a borrow pool.
func (p *Pool) BorrowConfig() borrow.Config {
	return borrow.Config{
		Max: p.Max, MaxWait: p.MaxWait, MaxWaiters: p.MaxWaiters, SlotName: p.ThreadName, Spawn: p.Spawn,
	}
}

// IsProcessPool reports whether the pool is of kind process.
func (p *Pool) IsProcessPool() bool { return p.Kind == engine.Process }

// ProcessConfig returns the settings of a process pool.
func (p *Pool) ProcessConfig(host process.Host) process.Config {
	return process.Config{
		Max: p.Max, Queue: p.Queue, PerUser: p.PerUser, Host: host,
		ThreadName: p.ThreadName, Tenant: p.Tenant, Spawn: p.Spawn, AwaitTermination: p.AwaitTermination,
	}
}

func (p *Pool) title() string { return "pool " + p.Name }
func (p *Pool) clone() entity { return cloneOf(p) }

func (p *Pool) fields() []Field {
	shared := sharedFields(setting.Pool{
		Kind:             p.Kind,
		Core:             &p.Core,
		Max:              &p.Max,
		Queue:            &p.Queue,
		Threshold:        &p.Threshold,
		WhenFull:         (*string)(&p.WhenFull),
		KeepAlive:        &p.KeepAlive,
		CoreTimeout:      &p.CoreTimeout,
		MaxWait:          &p.MaxWait,
		MaxWaiters:       &p.MaxWaiters,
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
			OnlyIf(p.IsProcessPool()),
		Bind("host", hostAddress, &p.Host,
			"The pooltop host that runs the processes, or local for one started for the run.").
			OnlyIf(p.IsProcessPool()).BeforeStart().asURL(),
		Bind("host_latency", finiteTime, &p.HostLatency,
			"The time to the host, and again back, on the virtual clock.").
			OnlyIf(p.IsProcessPool() && p.Host != ""),
	}
}

// finalise parses the given keys again over the kind's defaults, since kind need not be the first key.
func (p *Pool) finalise(problems *Problems) {
	processors := p.processors
	*p = *defaultPool(p.Entry, p.Kind)
	p.processors = processors
	if p.Kind == engine.Bulkhead {
		p.Core = max(processors-1, 1)
		p.Max = processors
	}
	for _, f := range p.fields() {
		if p.Given(f.key) {
			_ = f.parse(p.given[f.key].node) // a bad value was reported when it was set
		}
	}
	if !p.Given("max") && (p.Kind == engine.JDK || p.Kind == engine.Hystrix) {
		p.Max = max(p.Core, 1)
	}
	switch {
	case p.given["kind"].invalid || p.given["core"].invalid || p.given["max"].invalid: // already reported
	case p.IsBorrowPool():
		problems.addConfigErrors(p, p.BorrowConfig().Validate())
	case p.IsProcessPool():
		problems.addConfigErrors(p, p.ProcessConfig(nil).Validate())
	default:
		problems.addConfigErrors(p, p.Validate())
	}
}
