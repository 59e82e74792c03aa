package loader

import (
	"context"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// startConsumers starts consumers until the run has as many as its settings say. The loader's lock must be held.
func (r *run) startConsumers() {
	for r.consumers < r.config.Consumers && r.cause == nil {
		r.consumers++
		r.lastConsumer = r.lastConsumer.Next()
		r.start(r.lastConsumer.Name("consumer-{n}"), r.consumeAll)
	}
}

func (r *run) consumeAll(ctx context.Context) error {
	var link core.Link[*core.Waiter]
	var finished int64
	for {
		next, work := r.take(&link, finished)
		finished = next.items
		var err error
		switch {
		case next.consume != nil:
			err = next.consume(ctx)
		case work != nil:
			err = r.rt.Wait(ctx, work, core.WaitSpec{State: watch.Idle, Timeout: clock.Forever})
		default:
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// take counts the items that a consumer has finished, and returns its next entry,
// or what to wait for. With neither, the consumer is to end.
func (r *run) take(link *core.Link[*core.Waiter], finished int64) (next entry, work *core.Waiter) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.progress.Consumed += finished
	r.idle.Remove(link)
	switch {
	case r.cause != nil, r.consumers > r.config.Consumers, r.allPut && len(r.queue) == 0:
		r.consumers--
		if r.consumers == 0 {
			r.over.Grant()
		}
		r.wakeOne() // in case this consumer was woken for an entry
		return entry{}, nil
	case len(r.queue) > 0:
		next = r.queue[0]
		r.queue[0] = entry{} // so that the entry can be collected
		r.queue = r.queue[1:]
	default:
		work = &core.Waiter{}
		r.idle.Push(link, work)
	}
	r.wakePut()
	return next, work
}

// wakeOne wakes an idle consumer. It passes over those that are awake already, and have yet to take the entry that
// they were woken for.
func (r *run) wakeOne() {
	for work := range r.idle.All() {
		if work.Grant() {
			return
		}
	}
}

func (r *run) wakePut() {
	if r.room != nil && (r.cause != nil || len(r.queue)-r.idle.Len() < r.config.Queue) {
		r.room.Grant()
	}
}

func (r *run) wakeAll() {
	for work := range r.idle.All() {
		work.Grant()
	}
	r.wakePut()
}
