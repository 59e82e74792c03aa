package tui

import "github.com/pooltop/pooltop/engine/watch"

// selectedCall is the one selected in the list of calls, if that is on screen, or else
// the selected thread's latest. It may be nil, as may the other selections.
func (m *model) selectedCall() *watch.Call {
	if calls, listed := m.view().(*callsTab); listed {
		return m.timeline.Call(calls.selected)
	}
	return m.timeline.LastCall()
}

func (m *model) selectedThread() *watch.Thread {
	calls, listed := m.view().(*callsTab)
	if !listed {
		return m.timeline.Thread()
	}
	for _, t := range m.snapshot.Threads() {
		if t.Call == calls.selected {
			return t
		}
	}
	return nil
}

func (m *model) selectedPool() *watch.Pool {
	_, listed := m.view().(*callsTab)
	switch c, p := m.selectedCall(), m.processes.current(); {
	case listed && c != nil:
		return m.snapshot.Pool(c.Pool)
	case m.processes.focused && p != nil:
		return m.snapshot.Pool(p.Pool)
	default:
		return m.timeline.Pool()
	}
}
