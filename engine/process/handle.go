package process

import (
	"context"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/scheduler"
)

// A Handle is one process. On a real clock it is safe for concurrent use.
type Handle struct {
	manager *Manager
	job     core.Job
	user    string
	// Only the process's worker uses these two fields.
	outcome watch.ProcessStatus
	problem error

	// The manager's lock guards the rest.
	definition     Definition
	view           watch.Process
	cause          error
	waiters        core.List[*core.Waiter]
	stopOwnerWatch func()

	pool           *Pool
	usage          *watch.Usage // nil unless the process holds a place
	began          bool
	active, ofUser core.Link[*Handle]
}

type handleKey struct{}

// Current returns the process that ctx belongs to, or nil.
func Current(ctx context.Context) *Handle {
	h, _ := ctx.Value(handleKey{}).(*Handle)
	return h
}

// Status returns how far the process has come, and why if it failed or was cancelled.
func (h *Handle) Status() (status watch.ProcessStatus, reason string) {
	h.manager.mu.Lock()
	defer h.manager.mu.Unlock()
	if !h.view.Status.Final() && h.manager.rt.Closed() {
		return watch.ProcessCancelled, "cancelled because the engine was closed"
	}
	return h.view.Status, h.view.Reason
}

// Wait returns once the status is final: nil for success, and otherwise the cause,
// which after a cancellation matches engine.ErrCancelled. If ctx is done first, it
// returns that error, and the process goes on.
func (h *Handle) Wait(ctx context.Context) error {
	var waiter core.Waiter
	var link core.Link[*core.Waiter]
	m := h.manager
	m.mu.Lock()
	if h.view.Status.Final() {
		defer m.mu.Unlock()
		return h.cause
	}
	h.waiters.Push(&link, &waiter)
	m.mu.Unlock()

	wait := core.WaitSpec{State: watch.Waiting, Detail: h.job.Target(), Timeout: clock.Forever}
	err := m.rt.Wait(ctx, &waiter, wait)

	m.mu.Lock()
	defer m.mu.Unlock()
	h.waiters.Remove(&link)
	if err != nil {
		return err
	}
	return h.cause
}

// Cancel withdraws a queued process or interrupts a running one, and reports false if the process had ended. The
// status is cancelled at once. A body that runs on all the same is an orphan, and keeps its place.
func (h *Handle) Cancel() bool { return h.cancel(errOnRequest) }

func (h *Handle) cancel(cause error) bool {
	m := h.manager
	m.mu.Lock()
	first := h.finish(watch.ProcessCancelled, cause)
	m.mu.Unlock()
	if !first {
		return false
	}
	withdrawn := h.pool.executor.Abandon(&h.job, core.Abandonment{Cancel: true, Unqueue: true, Interrupt: true})

	m.mu.Lock()
	defer m.mu.Unlock()
	if withdrawn {
		h.releasePlace()
	}
	h.wake()
	return true
}

// cancelWithOwner makes an admitted process with AutoCancel end when its owner's scope does.
func (h *Handle) cancelWithOwner(ctx context.Context, d Descriptor) {
	m := h.manager
	m.mu.Lock()
	defer m.mu.Unlock()
	if !d.AutoCancel || h.view.Status.Final() {
		return
	}
	if m.owned[h.user] == nil {
		m.owned[h.user] = &core.List[*Handle]{}
	}
	m.owned[h.user].Push(&h.ofUser, h)
	h.stopOwnerWatch = m.rt.Clock().AfterDone(ctx, scheduler.AlarmFunc(func() { h.cancel(errOwnerLeft) }))
}

func (h *Handle) wake() {
	for waiter := range h.waiters.All() {
		waiter.Grant()
	}
}
