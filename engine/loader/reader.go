package loader

import (
	"context"
	"errors"
	"fmt"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/wording"
)

// A batch is one page's entries on their way to the queue.
type batch struct{ begun, ended core.Waiter }

func (r *run) readAll(ctx context.Context) error {
	defer r.closed.Grant()
	if err := r.read(ctx, r); err != nil {
		return err
	}
	if err := r.awaitBatch(ctx); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.allPut = true
	r.wakeAll()
	return nil
}

func (r *run) expect(total int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.progress.Total = watch.Maybe[int64]{Value: total, Known: total > 0}
}

func (r *run) countRead(ctx context.Context, items int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.progress.Read += int64(items)
	r.publish(ctx, watch.Noted, "read a page of %s", wording.Counted(items, "item", "items"))
}

// handOver gives the executor a page once the executor has finished the page before. That wait is what bounds the
// memory.
func (r *run) handOver(ctx context.Context, entries []entry) error {
	if err := r.awaitBatch(ctx); err != nil {
		return err
	}
	b := &batch{}
	r.putting = b
	err := r.executor.Execute(ctx, func(ctx context.Context) error {
		b.begun.Grant()
		defer b.ended.Grant()
		r.fail(r.putAll(ctx, entries))
		return nil
	})
	if err != nil {
		return fmt.Errorf("the executor refused a page: %w", err)
	}
	return r.rt.Yield(ctx)
}

// awaitBatch waits for the puts of the last page. The wait for them to begin has a limit, because the executor might
// have dropped the task. Once they have begun, their tries are the limit.
func (r *run) awaitBatch(ctx context.Context) error {
	b := r.putting
	if b == nil {
		return nil
	}
	r.mu.Lock()
	totalWait := r.config.totalWait()
	r.mu.Unlock()
	err := r.rt.Wait(ctx, &b.begun, core.WaitSpec{State: watch.Waiting, Detail: "the executor", Timeout: totalWait})
	switch {
	case errors.Is(err, engine.ErrTimeout):
		return fmt.Errorf("the executor did not take up a page in %s", watch.Brief(totalWait))
	case err != nil:
		return err
	}
	wait := core.WaitSpec{State: watch.Waiting, Detail: "the last page's puts", Timeout: clock.Forever}
	return r.rt.Wait(ctx, &b.ended, wait)
}
