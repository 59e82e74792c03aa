package overview_test

import (
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/view"
	"github.com/pooltop/pooltop/internal/tui/view/events"
	"github.com/pooltop/pooltop/internal/tui/view/overview"
	"github.com/pooltop/pooltop/internal/tui/view/system"
)

func TestTheSelectionStaysOnItsProcess(t *testing.T) {
	v := overview.New(new(events.View), new(system.View))
	s := &view.State{Snapshot: watch.Snapshot{
		ProcessPools: []watch.ProcessPool{{Name: "p"}},
		Loaders:      []watch.Loader{{Name: "l"}},
	}}
	list := func(calls ...int64) {
		s.Snapshot.Processes = nil
		for _, call := range calls {
			s.Snapshot.Processes = append(s.Snapshot.Processes, watch.Process{Call: call})
		}
		v.Follow(s, nil, 0)
	}
	list(1, 2, 3)
	v.Move(s, 1)
	list(2, 3, 1)
	if got := v.Selection(s).Cancel; got != 2 {
		t.Errorf("call %d would be cancelled, want 2", got)
	}
	list()
	if request, err := v.Enter(s); err == nil || v.Selection(s).Cancel != 0 {
		t.Errorf("with no process, enter gives %v and the selection is %v", request, v.Selection(s))
	}
}
