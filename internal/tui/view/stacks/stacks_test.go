package stacks_test

import (
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/view"
	"github.com/pooltop/pooltop/internal/tui/view/stacks"
)

func dump() *view.State {
	return &view.State{Snapshot: watch.Snapshot{
		Stacks: []watch.Stack{{Frames: []watch.Frame{{Function: "Socket.read"}}}, {}},
		Callers: []watch.Thread{
			{State: watch.Reading, Stack: 1},
			{State: watch.Reading, Stack: 1, Traits: watch.Traits{Unlisted: 9}},
			{State: watch.Idle, Stack: 2},
		},
	}}
}

// opened returns the title of the page that enter opens, or the reason that there is no page.
func opened(v *stacks.View, s *view.State) string {
	request, err := v.Enter(s)
	if err != nil {
		return err.Error()
	}
	return request.(view.OpenPage).Title
}

func TestTheFilterSearchesTheFramesAndTheStates(t *testing.T) {
	for text, want := range map[string]string{"socket": "11 reading", "idle": "1 idle", "zzz": "there is no stack"} {
		s := dump()
		s.Filter.Text = text
		if got := opened(new(stacks.View), s); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestTheSelectionStopsAtTheLastStackBetweenFrames(t *testing.T) {
	var v stacks.View
	s := dump()
	v.Move(s, 99)
	if got := opened(&v, s); got != "1 idle" {
		t.Errorf("past the end, enter gives %q", got)
	}
	v.Move(s, -1)
	if got := opened(&v, s); got != "11 reading" {
		t.Errorf("a row up from there, enter gives %q", got)
	}
}
