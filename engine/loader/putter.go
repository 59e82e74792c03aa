package loader

import (
	"context"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// A putter is the executor that a run has unless it is given another: one thread,
// with room for one task. A watcher sees it among the loader's threads, not as a pool.
type putter struct {
	run    *run // the run's lock guards the other fields
	next   engine.Task
	wakeUp *core.Waiter
}

func (p *putter) Execute(_ context.Context, task engine.Task) error {
	p.run.mu.Lock()
	defer p.run.mu.Unlock()
	p.next = task
	p.wakeUp.Grant()
	return nil
}

func (p *putter) Shutdown(ctx context.Context) error { return p.Execute(ctx, nil) }

func (p *putter) serve(ctx context.Context) error {
	for {
		if err := p.run.rt.Wait(ctx, p.wakeUp, core.WaitSpec{State: watch.Idle, Timeout: clock.Forever}); err != nil {
			return err
		}
		p.run.mu.Lock()
		task := p.next
		p.next = nil
		p.wakeUp = &core.Waiter{}
		p.run.mu.Unlock()
		if task == nil {
			return nil
		}
		if err := task(ctx); err != nil {
			return err
		}
	}
}
