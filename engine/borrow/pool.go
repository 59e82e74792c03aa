package borrow

import (
	"cmp"
	"errors"
	"sync"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// A Pool lends a limited number of slots. On a real clock it is safe for
// concurrent use.
type Pool struct {
	rt   *core.Runtime
	name string

	mu         sync.Mutex
	config     Config
	counters   core.Counters
	slots      core.List[*slot]
	free       core.List[*slot] // the slot that was returned last is at the back
	waiting    core.List[*loan] // empty unless no slot is free and no more may be made
	lastNumber core.WorkerNumber
	shutDown   bool
}

type slot struct {
	ref              watch.ThreadRef
	member, freeLink core.Link[*slot]
	since            time.Duration
	loan             *loan // nil when free
	leaked           bool
}

// New adds a pool, under a name that no other pool of the engine has.
func New(e *engine.Engine, name string, config Config) (*Pool, error) {
	if name == "" {
		return nil, errors.New("a pool needs a name")
	}
	p := &Pool{rt: (*core.Runtime)(e), name: name}
	if err := p.Configure(config); err != nil {
		return nil, err
	}
	if err := p.rt.Add(core.Pools, name, (*part)(p)); err != nil {
		return nil, err
	}
	return p, nil
}

// Configure changes the pool's settings. Raising Max serves waiting borrowers at
// once. Lowering it removes slots as they come back. Lowering MaxWaiters rejects no borrower that is waiting.
func (p *Pool) Configure(config Config) error {
	if err := config.Validate(); err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	config.MaxWaiters = cmp.Or(config.MaxWaiters, engine.Unbounded)
	p.config = config
	p.rebalance()
	return nil
}

// Shutdown rejects waiting and future borrowers. Slots on loan are left alone. Once the
// last is back, the pool leaves the engine and its name is free.
func (p *Pool) Shutdown() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.shutDown = true
	for l := range p.waiting.All() {
		p.reject(l, errShutDown)
	}
	p.rebalance()
}

// Stats returns the pool's figures, without its slots, in constant time.
func (p *Pool) Stats() watch.Pool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.stats()
}

func (p *Pool) stats() watch.Pool {
	view := p.counters.Describe(p.rt.Clock().Now())
	view.Name = p.name
	view.Kind = watch.BorrowKind
	view.Status = core.Status(p.shutDown, p.slots.Len())
	view.Max = watch.Known(p.config.Max)
	view.Ceiling = watch.Known(p.config.Max)
	view.Size = watch.Known(p.slots.Len())
	view.Active = watch.Known(p.slots.Len() - p.free.Len())
	view.Queued = watch.Known(p.waiting.Len())
	view.QueueLimit = watch.Known(p.config.MaxWaiters)
	if p.config.MaxWait == 0 {
		view.QueueLimit = watch.Known(0)
	}
	return view
}

func (p *Pool) hasRoom() bool { return p.free.Len() > 0 || p.slots.Len() < p.config.Max }

// rebalance removes the free slots that are too many, and lends the rest. A shut-down
// pool terminates with its last slot.
func (p *Pool) rebalance() {
	for p.free.Len() > 0 && (p.shutDown || p.slots.Len() > p.config.Max) {
		s := p.free.Front()
		p.free.Remove(&s.freeLink)
		p.slots.Remove(&s.member)
	}
	for p.waiting.Len() > 0 && p.hasRoom() {
		l := p.waiting.Front()
		if err := p.rt.CheckDeadline(l.ctx); err != nil { // the same deadline may have freed the slot
			p.cancel(l, err)
			continue
		}
		p.waiting.Remove(&l.link)
		p.lend(l)
	}
	if p.shutDown && p.slots.Len() == 0 {
		p.rt.RemoveTerminated(p.name, (*part)(p))
	}
}

func (p *Pool) newSlot() *slot {
	p.lastNumber = p.lastNumber.Next()
	s := &slot{ref: p.rt.NewRef(p.lastNumber.Name(cmp.Or(p.config.SlotName, p.name+"-{n}")))}
	p.slots.Push(&s.member, s)
	p.counters.PeakSize = max(p.counters.PeakSize, p.slots.Len())
	return s
}
