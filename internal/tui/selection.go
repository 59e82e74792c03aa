package tui

import "github.com/pooltop/pooltop/engine/watch"

// selectedCall returns the call that is selected in the list of calls, if that list is on screen, or else the
// selected thread's latest call. It may be nil, as may the results of selectedThread and selectedPool.
func (m *model) selectedCall() *watch.Call {
	if calls, shown := m.view().(*callsTab); shown {
		return m.timeline.Call(calls.selected)
	}
	return m.timeline.LastCall()
}

func (m *model) selectedThread() *watch.Thread {
	calls, callsShown := m.view().(*callsTab)
	if !callsShown {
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
	_, callsShown := m.view().(*callsTab)
	call := m.selectedCall()
	process := m.processes.current()
	switch {
	case callsShown && call != nil:
		return m.snapshot.Pool(call.Pool)
	case m.processes.focused && process != nil:
		return m.snapshot.Pool(process.Pool)
	default:
		return m.timeline.Pool()
	}
}
