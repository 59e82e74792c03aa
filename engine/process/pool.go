package process

import (
	"errors"
	"slices"
	"sync"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// A Pool is a set of workers for processes, and its limits. The engine has those
// workers as a pool of the same name, through which they can be shut down.
//
// A nil Pool, which [Manager.Pool] returns for an unknown name, answers with engine.ErrNoPool.
type Pool struct {
	manager  *Manager
	workers  *engine.Pool
	executor core.Executor
	// admitting makes one step of checking a user's limit and taking a place, and keeps a start from seeing half of a
	// change to the settings.
	admitting sync.Mutex

	// These fields change only with both admitting and the manager's lock held.
	id     string
	config Config

	users map[string]*watch.Usage
	// newcomer is the latest user to arrive with no other process in the pool.
	newcomer *watch.Usage
	worstHog *watch.Hog
}

// AddPool adds a pool, under an identifier that no other pool of the engine has.
func (m *Manager) AddPool(id string, config Config) (*Pool, error) {
	if err := config.Validate(); err != nil {
		return nil, err
	}
	workers, err := (*engine.Engine)(m.rt).NewPool(id, config.workers())
	if err != nil {
		return nil, err
	}
	p := &Pool{manager: m, workers: workers, id: id, config: config, users: map[string]*watch.Usage{}}
	p.executor = m.rt.Find(core.Pools, id).(core.Executor)
	p.executor.OnRemoved(p.leaveManager)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.pools = append(m.pools, p)
	m.byID[id] = p
	return p, nil
}

// leaveManager frees the identifier of a pool whose workers have terminated.
func (p *Pool) leaveManager() {
	m := p.manager
	m.mu.Lock()
	defer m.mu.Unlock()
	m.pools = slices.DeleteFunc(m.pools, func(other *Pool) bool { return other == p })
	delete(m.byID, p.id)
}

// Configure changes the pool's settings at once. Raising Max starts queued
// processes, and lowering a limit ends none. A new Host gets the processes that start from
// now on.
func (p *Pool) Configure(config Config) error {
	if p == nil {
		return engine.ErrNoPool
	}
	if err := config.Validate(); err != nil {
		return err
	}
	p.admitting.Lock()
	defer p.admitting.Unlock()
	p.manager.mu.Lock()
	p.config = config
	p.manager.mu.Unlock()
	return p.workers.Configure(config.workers())
}

// Rename gives the pool another identifier. Its processes go on.
func (p *Pool) Rename(id string) error {
	if p == nil {
		return engine.ErrNoPool
	}
	p.admitting.Lock()
	defer p.admitting.Unlock()
	if err := p.executor.Rename(id); err != nil {
		return err
	}
	m := p.manager
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.byID, p.id)
	p.id = id
	m.byID[id] = p
	return nil
}

// Stats returns the figures of the pool's workers and queue, in constant time.
func (p *Pool) Stats() watch.Pool {
	if p == nil {
		return watch.Pool{}
	}
	return p.workers.Stats()
}

func (p *Pool) offer(h *Handle) error {
	p.admitting.Lock()
	defer p.admitting.Unlock()
	c := p.config
	user := h.user
	// The place is reserved first, because a worker may be done with the process before Offer returns.
	if !h.reservePlace(p) {
		return p.executor.Offer(&h.job, &LimitError{Limit: UserLimit, Pool: p.id, User: user, Allowed: c.PerUser})
	}
	err := p.executor.Offer(&h.job, nil)
	if err == nil {
		return nil
	}
	p.manager.mu.Lock()
	h.releasePlace()
	p.manager.mu.Unlock()
	if errors.Is(err, core.ErrFull) {
		return &LimitError{Limit: PoolLimit, Pool: p.id, User: user, Allowed: c.Max + c.Queue}
	}
	return err
}

func (p *Pool) hostName() string {
	if p.config.Host == nil {
		return ""
	}
	return p.config.Host.Name()
}
