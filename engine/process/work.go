package process

import (
	"context"
	"fmt"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// work is a Handle as core.Work. The pool's workers run it, and catch its panics.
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
	w.began = true
	w.usage.Queued--
	w.usage.Running++
	w.view.Status = watch.ProcessRunning
	w.view.Host = w.pool.hostName()
	w.view.Since = w.manager.rt.Clock().Now()
	return w.definition, w.pool.config.Host, true
}

func (w *work) Settle(ctx context.Context, err error) {
	w.outcome = watch.ProcessSucceeded
	w.problem = err
	status, _ := (*Handle)(w).Status()
	switch {
	case status.Final() || core.EndedByInterrupt(ctx, err):
		w.outcome = watch.ProcessCancelled
		w.problem = fmt.Errorf("%w by an interrupt", engine.ErrCancelled)
		w.job.LogPanic(ctx, err)
	case err != nil:
		w.outcome = watch.ProcessFailed
		w.manager.rt.LogFailure(ctx, "process failed", err, "process", w.job.Target(), "user", w.user)
	}
}

// freed makes the status final once the place is free and no sooner, because a starter may wait for the status and
// then need the place.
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
