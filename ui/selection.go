package ui

import (
	"errors"
	"fmt"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/ui/internal/theme"
)

var errReadOnly = errors.New("this source is read-only")

func (s *session) move(rows int) {
	if s.processes.focused {
		s.processes.move(rows)
	} else {
		s.timeline.Move(rows)
	}
}

// nextPanel goes through the pools, and then to the processes if there may be any.
func (s *session) nextPanel(direction int) {
	switch {
	case s.processes.focused:
		s.processes.focused = false
		s.timeline.EndPool(direction)
	case s.timeline.NextPool(direction) && len(s.snapshot.ProcessPools) > 0:
		s.processes.focused = true
	}
}

// selectedPool is that of the selected row or process, or nil.
func (s *session) selectedPool() *watch.Pool {
	if p := s.processes.current(); s.processes.focused && p != nil {
		for i := range s.snapshot.Pools {
			if s.snapshot.Pools[i].Name == p.Pool {
				return &s.snapshot.Pools[i]
			}
		}
	}
	return s.timeline.Pool()
}

func (m *model) cancel() {
	call := m.timeline.Call()
	if p := m.processes.current(); m.processes.focused && p != nil {
		call, m.processes.picked = p.Call, true
	}
	controls, steerable := m.playback.(watch.Controls)
	var err error
	switch {
	case !steerable:
		err = errReadOnly
	case call == 0:
		err = errors.New("select a process or a busy worker first")
	default:
		err = controls.Cancel(call)
	}
	if m.refresh(); err != nil {
		m.tell(theme.Problem, "Cannot cancel: "+err.Error()+".")
		return
	}
	m.tell(theme.Good, fmt.Sprint("Cancelled #", call))
}
