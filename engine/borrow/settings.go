package borrow

import (
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/setting"
)

// EditConfig binds the table of pool settings to a copy of the pool's config.
func (p *part) EditConfig() core.ConfigEdit {
	p.mu.Lock()
	defer p.mu.Unlock()
	config := p.config
	table := setting.Pool{
		Kind:       watch.BorrowKind,
		Max:        &config.Max,
		MaxWait:    &config.MaxWait,
		MaxWaiters: &config.MaxWaiters,
		ThreadName: &config.SlotName,
		Spawn:      &config.Spawn,
	}
	return core.ConfigEdit{
		Entry:    watch.PoolSection.Entry(p.name),
		Fields:   table.Fields(),
		Validate: func() error { return config.Validate() }, //nolint:gocritic // a method value would copy config
		Apply:    func() error { return (*Pool)(p).Configure(config) },
	}
}
