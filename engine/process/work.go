package process

import (
	"context"
	"fmt"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// work is the face that a Handle shows to its pool's workers, who catch its panics.
type work Handle

func (w *work) Run(ctx context.Context) error {
	definition, host, wanted := w.begin()
	if !wanted {
		return engine.ErrCancelled
	}
	ctx = context.WithValue(ctx, handleKey{}, (*Handle)(w))
	if host != nil {
		return host.Run(ctx, definition, w.user)
	}
	return definition.Run(ctx)
}

// begin reports false if the process was cancelled on its way to the worker.
func (w *work) begin() (_ Definition, _ Host, wanted bool) {
	w.manager.mu.Lock()
	defer w.manager.mu.Unlock()
	if w.view.Status.Final() {
		return Definition{}, nil, false
	}
	w.began, w.usage.Queued, w.usage.Running = true, w.usage.Queued-1, w.usage.Running+1
	w.view.Status, w.view.Host, w.view.Since = watch.ProcessRunning, w.pool.hostName(), w.manager.rt.Clock().Now()
	return w.definition, w.pool.config.Host, true
}

func (w *work) Settle(ctx context.Context, err error) {
	w.outcome, w.problem = watch.ProcessSucceeded, err
	switch status, _ := (*Handle)(w).Status(); {
	case status.Final() || core.EndedByInterrupt(ctx, err):
		w.outcome, w.problem = watch.ProcessCancelled, fmt.Errorf("%w by an interrupt", engine.ErrCancelled)
		w.job.LogPanic(ctx, err)
	case err != nil:
		w.outcome = watch.ProcessFailed
		w.manager.rt.LogFailure(ctx, "process failed", err, "process", w.job.Target(), "user", w.user)
	}
}

// freed makes the status final no sooner than the place is free, for a starter who
// waits for the one and then needs the other.
func (w *work) freed() { w.end(w.outcome, w.problem) }

func (w *work) dropped(why string) {
	w.end(watch.ProcessCancelled, fmt.Errorf("%w: %s", engine.ErrCancelled, why))
}

func (w *work) end(status watch.ProcessStatus, cause error) {
	h := (*Handle)(w)
	h.manager.mu.Lock()
	defer h.manager.mu.Unlock()
	h.finish(status, cause)
	h.releasePlace()
	h.wake()
}

// Deliver and Drop have nothing left to do after freed and dropped.
func (w *work) Deliver()   {}
func (w *work) Drop(error) {}

func (w *work) Cancel() { (*Handle)(w).Cancel() }
