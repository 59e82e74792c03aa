package borrow

import (
	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// part is the face that a Pool shows to the rest of the engine.
type part Pool

func (p *part) Describe(builder *core.SnapshotBuilder) {
	p.mu.Lock()
	defer p.mu.Unlock()
	view := (*Pool)(p).stats()
	for s := range p.slots.All() {
		slot := watch.Thread{ThreadRef: s.ref, State: watch.Idle, Since: s.since, Leaked: s.leaked}
		if l := s.loan; l != nil {
			slot.State, slot.Detail = watch.Running, l.Caller.Thread().Ref().Name
			slot.Call, slot.Origin, slot.Started, slot.Tenant = l.ID, l.Caller.Origin(), s.since, l.Tenant
			slot.Orphaned = l.orphaned
		}
		view.Workers = append(view.Workers, slot)
	}
	builder.Pools = append(builder.Pools, view)
}

func (p *part) Cancel(call int64) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	for l := range p.waiting.All() {
		if l.ID == call {
			(*Pool)(p).cancel(l, engine.ErrCancelled)
			return true
		}
	}
	for s := range p.slots.All() {
		if l := s.loan; l != nil && l.ID == call && !s.leaked && l.Caller != nil {
			l.Caller.Interrupt()
			return true
		}
	}
	return false
}

func (p *part) Holders() (string, func() []int64) {
	return watch.Subject{Kind: watch.SlotSubject, Name: p.name}.String(), func() []int64 {
		p.mu.Lock()
		defer p.mu.Unlock()
		var ids []int64
		for s := range p.slots.All() {
			if s.loan != nil && !s.leaked {
				ids = append(ids, s.loan.Caller.Thread().Ref().ID)
			}
		}
		return ids
	}
}
