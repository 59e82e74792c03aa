package engine

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

var errNoName = errors.New("a pool needs a name")

// A Pool runs tasks on named workers. Its settings can be changed while it runs.
//
// A nil Pool, which [Engine.Pool] returns for an unknown name, answers with [ErrNoPool].
type Pool struct {
	rt          *core.Runtime
	currentName atomic.Pointer[string] // only a process pool is ever renamed

	_ core.CacheLine
	// mu is a plain mutex on both clocks. A scheduler.Mutex reads a flag before it locks, and reading from a contended
	// cache line slows a busy pool by a quarter or more.
	mu     sync.Mutex
	config *Config // replaced, never modified, so that a decision can point to it
	// A job waits in the queue only while no worker is idle, and is stalled
	// only while the pool has no room for it.
	queue, stalled core.List[*core.Job]
	workers        core.List[*worker]
	idle           core.List[*worker] // longest idle first
	lastNumber     core.WorkerNumber
	shutDown       bool
	counters       core.Counters
	onCallers      core.List[*core.Job]    // run by their callers, under CallerRuns
	awaiting       core.List[*core.Waiter] // the callers of Shutdown
	dropped        []droppedJob            // whose callers have yet to be told
	lost           int                     // tasks dropped or interrupted by ShutdownNow and Close
	onRemoved      func()
}

// NewPool adds a pool, under a name that no other pool of the engine has.
func (e *Engine) NewPool(name string, config Config) (*Pool, error) {
	if name == "" {
		return nil, errNoName
	}
	if err := config.Validate(); err != nil {
		return nil, err
	}
	config = config.inForce(e.runtime().ModelsJava())
	p := &Pool{rt: e.runtime(), config: &config}
	p.currentName.Store(&name)
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.rt.Add(core.Pools, name, (*executor)(p)); err != nil {
		return nil, err
	}
	for config.Kind == Tomcat && p.workers.Len() < config.Core {
		if err := p.addWorker(0, ""); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p *Pool) name() string { return *p.currentName.Load() }

// Configure changes the pool's settings, except for its kind, at once.
//
// As in the JDK, no task is interrupted or evicted. Raising Core starts workers
// for the tasks that are queued. Lowering Core lets workers go only once they
// have idled for KeepAlive, counted from now. Lowering Max lets them go as their
// tasks end.
func (p *Pool) Configure(config Config) error {
	if p == nil {
		return ErrNoPool
	}
	if err := config.Validate(); err != nil {
		return err
	}
	config = config.inForce(p.rt.ModelsJava())
	p.mu.Lock()
	defer p.mu.Unlock()
	old := p.config
	if config.Kind != old.Kind {
		return &ConfigError{Key: "kind", Problem: "cannot be changed"}
	}
	p.config = &config

	for p.workers.Len() > config.Max && p.idle.Len() > 0 {
		p.retire(p.idle.Front())
	}
	if config.Core != old.Core || config.KeepAlive != old.KeepAlive || config.CoreTimeout != old.CoreTimeout {
		for w := range p.idle.All() {
			p.startKeepAlive(w)
		}
	}
	if err := p.addWorkersForQueue(); err != nil {
		return err
	}
	p.admitStalled()
	return nil
}

// addWorkersForQueue starts a worker for each queued task, up to Core, or for a process pool up to Max.
func (p *Pool) addWorkersForQueue() error {
	limit := p.config.Core
	if p.config.Kind == Process {
		limit = p.config.Max
	}
	wanted := min(limit-p.workers.Len(), p.queue.Len())
	for ; wanted > 0 && p.queue.Len() > 0; wanted-- {
		if err := p.addWorker(p.config.Spawn, ""); err != nil {
			return err
		}
	}
	return nil
}

// Purge frees the places that cancelled tasks hold in the queue.
func (p *Pool) Purge() {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for job := range p.queue.All() {
		if job.Phase == core.Over {
			p.queue.Remove(&job.Link)
		}
	}
	p.admitStalled()
}

// Stats returns the pool's figures, without its workers, in constant time.
func (p *Pool) Stats() watch.Pool {
	if p == nil {
		return watch.Pool{}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.stats()
}

func (p *Pool) stats() watch.Pool {
	c := p.config
	view := p.counters.Describe(p.rt.Clock().Now())
	view.Name = p.name()
	view.Kind = c.Kind
	view.Status = core.Status(p.shutDown, p.threadsInUse())
	view.Core = watch.Known(c.Core)
	view.Max = watch.Known(c.Max)
	view.Ceiling = watch.Known(ceiling(c))
	view.QueueLimit = watch.Known(min(c.Queue, c.Threshold))
	view.Size = watch.Known(p.workers.Len())
	view.Active = watch.Known(p.workers.Len() - p.idle.Len())
	view.Queued = watch.Known(p.queue.Len())
	view.Stalled = p.stalled.Len()
	return view
}

func (p *Pool) decide() decision {
	return admit(p.config, occupancy{
		workers: p.workers.Len(), idle: p.idle.Len(), orphans: p.counters.Orphans(),
		queued: p.queue.Len(), shutDown: p.shutDown,
	})
}
