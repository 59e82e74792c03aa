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

// part is a Manager as a core.Part.
type part Manager

// Cancel finds no call, because the pool of workers that has a process cancels it.
func (m *part) Cancel(int64) bool { return false }

func (m *part) Describe(s *core.SnapshotBuilder) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, p := range m.pools {
		view := watch.ProcessPool{Name: p.id, Host: p.hostName(), PerUser: p.config.PerUser, WorstHog: p.worstHog}
		for _, user := range slices.Sorted(maps.Keys(p.users)) {
			view.Users = append(view.Users, *p.users[user])
		}
		s.ProcessPools = append(s.ProcessPools, view)
	}
	for h := range m.active.All() {
		s.Processes = append(s.Processes, h.describe())
		if len(s.Processes) == mostActiveListed {
			break
		}
	}
	for _, ended := range slices.Backward(m.ended) {
		s.Processes = append(s.Processes, ended)
	}
}
