package process

import (
	"maps"
	"slices"

	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// A snapshot lists this many of the oldest processes under way, and of the latest to end.
const (
	mostActiveListed = 1000
	mostEndedListed  = 100
)

// reservePlace counts the process against its user in a pool, unless they are at their limit.
func (h *Handle) reservePlace(p *Pool) bool {
	m, user := h.manager, h.user
	m.mu.Lock()
	defer m.mu.Unlock()
	usage := p.users[user]
	if usage == nil {
		usage = &watch.Usage{User: user}
	}
	if usage.Running+usage.Queued >= p.config.PerUser {
		return false
	}
	usage.Queued++
	p.users[user], h.pool, h.usage = usage, p, usage
	h.view.Status, h.view.Since = watch.ProcessQueued, m.rt.Clock().Now()
	m.active.Push(&h.active, h)
	return true
}

// releasePlace frees the user's place. The lock must be held.
func (h *Handle) releasePlace() {
	switch {
	case h.usage == nil:
		return
	case h.began:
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

// finish gives the process a final status, unless it has one. The lock must be held.
func (h *Handle) finish(status watch.ProcessStatus, cause error) (first bool) {
	if h.view.Status.Final() {
		return false
	}
	m := h.manager
	h.view, h.cause, h.definition = h.describe(), cause, Definition{}
	h.view.Status, h.view.Reason, h.view.Since = status, core.Text(cause), m.rt.Clock().Now()
	m.active.Remove(&h.active)
	m.ended = append(m.ended[max(0, len(m.ended)-mostEndedListed+1):], h.view)
	if owned := m.owned[h.user]; owned != nil && owned.Remove(&h.ofUser) {
		h.stopOwnerWatch()
		if owned.Len() == 0 {
			delete(m.owned, h.user)
		}
	}
	return true
}

func (h *Handle) describe() watch.Process {
	view := h.view
	if view.Pool = h.pool.id; view.Status == watch.ProcessQueued {
		view.Host = h.pool.hostName()
	}
	return view
}

// part is the face that a Manager shows to the rest of the engine.
type part Manager

// Cancel leaves it to the pool that has the process.
func (m *part) Cancel(int64) bool { return false }

func (m *part) Describe(s *core.SnapshotBuilder) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, p := range m.pools {
		view := watch.ProcessPool{Name: p.id, Host: p.hostName(), PerUser: p.config.PerUser}
		for _, user := range slices.Sorted(maps.Keys(p.users)) {
			view.Users = append(view.Users, *p.users[user])
		}
		s.ProcessPools = append(s.ProcessPools, view)
	}
	for h := range m.active.All() {
		if s.Processes = append(s.Processes, h.describe()); len(s.Processes) == mostActiveListed {
			break
		}
	}
	for _, ended := range slices.Backward(m.ended) {
		s.Processes = append(s.Processes, ended)
	}
}
