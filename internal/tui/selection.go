package tui

import (
	"errors"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/detail"
	"github.com/pooltop/pooltop/internal/tui/view"
	"github.com/pooltop/pooltop/internal/tui/view/overview"
)

// selection returns what the keys act on.
func (m *model) selection() view.Selection {
	if selector, ok := m.view().(view.Selector); ok {
		return selector.Selection(&m.State)
	}
	return m.TimelineSelection()
}

// poolToChange returns the selected pool, or nil, and keeps the cursor there. If the cursor went on following the
// trouble, the user's next key would change another pool.
func (m *model) poolToChange() *watch.Pool {
	m.Timeline.KeepSelection()
	return m.selection().Pool
}

// enter opens the view's selection.
func (m *model) enter() error {
	request, err := m.view().Enter(&m.State)
	switch request := request.(type) {
	case view.OpenPage:
		m.overlay = &pager{title: request.Title, write: request.Write}
	case view.OpenThread:
		m.showThread(request.Thread)
	case view.OpenMember:
		return m.openAlone(request.Index)
	case view.OpenCall:
		m.showCall(request.Call)
	case view.OpenPool:
		if m.Snapshot.Has().Settings && changeable(m) {
			return m.editSelected()
		}
		m.tab = chartsTab
	case view.OpenLanes:
		m.Timeline.SelectPool(request.Pool)
		m.tab = overviewTab
	case view.OpenSettings:
		_, err = m.edit(request.Entry.Key(""))
	case view.Fix:
		if m.catchUp != nil {
			return errCatchingUp
		}
		return m.fix(request.Finding)
	case view.Seek:
		return m.revisit(request.To)
	}
	return err
}

// revisit shows the timeline at an instant, paused.
func (m *model) revisit(instant time.Duration) error {
	if err := m.seek(instant); err != nil {
		return err
	}
	if controller, ok := m.playback.(TimeController); ok {
		pace := controller.Pace()
		pace.Paused = true
		controller.SetPace(pace)
	}
	m.tab = overviewTab
	return nil
}

// nextPool moves the cursor to the next pool for +1, or to the pool before for -1.
func (m *model) nextPool(direction int) {
	if main, shown := m.view().(*overview.View); shown {
		main.NextPanel(&m.State, direction)
	} else {
		m.Timeline.NextPool(direction)
	}
}

func (m *model) showThread(thread watch.ThreadRef) {
	d := &detail.Thread{ThreadRef: thread}
	if stacker, ok := m.playback.(Stacker); ok {
		d.ReadStack = stacker.Stack
	}
	interrupt := bindChecked("i", "interrupt a worker", func(m *model) error {
		_, t := d.Find(&m.Snapshot)
		return m.interruptThread(t)
	}).withHint("i", "interrupt").needing(changesCalls)
	request := bindChecked("3", "open its request", func(m *model) error {
		_, t := d.Find(&m.Snapshot)
		if t == nil || m.Timeline.Call(t.Call) == nil {
			return errors.New("the thread is not working on a call")
		}
		m.showCall(m.Timeline.Call(t.Call))
		return nil
	}).withHint("3", "trace its request").needing(hasCalls)
	m.overlay = &pager{title: thread.Name, write: d.Write, extra: []*action{request, interrupt, pauseKey, stepKey}}
}
