package process

import (
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// reservePlace counts the process against its user in a pool. It reports false if the user is at the limit.
func (h *Handle) reservePlace(p *Pool) bool {
	m := h.manager
	user := h.user
	m.mu.Lock()
	defer m.mu.Unlock()
	usage := p.users[user]
	if usage == nil {
		usage = &watch.Usage{User: user}
		p.newcomer = usage
	}
	if usage.Running+usage.Queued >= p.config.PerUser {
		return false
	}
	usage.Queued++
	p.users[user] = usage
	h.pool = p
	h.usage = usage
	h.view.Status = watch.ProcessQueued
	h.view.Since = m.rt.Clock().Now()
	m.active.Push(&h.active, h)
	return true
}

// releasePlace undoes reservePlace. The manager's lock must be held.
func (h *Handle) releasePlace() {
	switch {
	case h.usage == nil:
		return
	case h.began:
		h.pool.noteHog(h.usage)
		h.usage.Running--
	default:
		h.usage.Queued--
	}
	if h.usage.Running+h.usage.Queued == 0 {
		delete(h.pool.users, h.user)
	}
	h.usage = nil
	h.manager.active.Remove(&h.active)
}

// noteHog is called just before one of a user's processes ends. It remembers the user if a newcomer is waiting behind
// that user's processes. The manager's lock must be held.
func (p *Pool) noteHog(usage *watch.Usage) {
	newcomerWaits := p.newcomer.Running == 0 && p.newcomer.Queued > 0
	isWorst := p.worstHog == nil || usage.Running > p.worstHog.Running
	if newcomerWaits && isWorst && usage.Running >= 2 && 2*usage.Running > p.config.Max {
		running := max(p.config.Max, usage.Running)
		p.worstHog = &watch.Hog{User: usage.User, Running: usage.Running, Of: running, Waiter: p.newcomer.User}
	}
}

// finish gives the process a final status, and reports false if it had one. The manager's lock must be held.
func (h *Handle) finish(status watch.ProcessStatus, cause error) (first bool) {
	if h.view.Status.Final() {
		return false
	}
	m := h.manager
	h.view = h.describe()
	h.cause = cause
	h.definition = Definition{}
	h.view.Status = status
	h.view.Reason = core.Text(cause)
	h.view.Since = m.rt.Clock().Now()
	m.active.Remove(&h.active)
	if len(m.ended) == mostEndedListed {
		m.ended = m.ended[1:]
	}
	m.ended = append(m.ended, h.view)
	owned := m.owned[h.user]
	if owned != nil && owned.Remove(&h.ofUser) {
		h.stopOwnerWatch()
		if owned.Len() == 0 {
			delete(m.owned, h.user)
		}
	}
	return true
}

func (h *Handle) describe() watch.Process {
	view := h.view
	view.Pool = h.pool.id
	if view.Status == watch.ProcessQueued {
		view.Host = h.pool.hostName()
	}
	return view
}
