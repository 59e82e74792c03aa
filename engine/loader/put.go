package loader

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/wording"
)

func (r *run) putAll(ctx context.Context, entries []entry) error {
	for _, e := range entries {
		if err := r.put(ctx, e); err != nil {
			return err
		}
	}
	return nil
}

// put queues one entry. Room in the queue ends a try at once, and so does a failure of any stage.
func (r *run) put(ctx context.Context, e entry) error {
	for try := 1; ; {
		room, wait, err := r.offer(ctx, e, try)
		if room == nil {
			return err
		}
		err = r.rt.Wait(ctx, room, core.WaitSpec{State: watch.Waiting, Detail: "room in the queue", Timeout: wait})
		switch {
		case errors.Is(err, engine.ErrTimeout):
			try++
		case err != nil:
			return err
		}
	}
}

// offer queues an entry, or says what to wait for and how long.
func (r *run) offer(ctx context.Context, e entry, try int) (room *core.Waiter, wait time.Duration, _ error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	c := r.config
	p := &r.progress
	switch {
	case r.cause != nil:
		return nil, 0, r.cause
	case len(r.queue)-r.idle.Len() < c.Queue:
		r.queue = append(r.queue, e)
		p.Queued += e.items
		p.Try = 0
		r.wakeOne()
		return nil, 0, nil
	case try > c.Tries:
		return nil, 0, fmt.Errorf("%w: the queue of %d stayed full for %s of %s",
			ErrOutOfTries, c.Queue, wording.Counted(try-1, "try", "tries"), watch.Brief(c.Wait))
	case try > max(p.Try, 1):
		p.Retries++
		r.publish(ctx, watch.Stalled, "the queue is still full: try %d of %d", try, c.Tries)
	}
	r.room = &core.Waiter{}
	p.Try = try
	return r.room, c.Wait, nil
}
