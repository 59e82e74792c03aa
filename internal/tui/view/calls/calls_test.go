package calls_test

import (
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/canvas/canvastest"
	"github.com/pooltop/pooltop/internal/tui/view"
	"github.com/pooltop/pooltop/internal/tui/view/calls"
)

func addCalls(s *view.State, ids ...int64) {
	for _, id := range ids {
		s.Timeline.Add([]watch.Event{{Kind: watch.Called, Call: id}}, false, &s.Snapshot)
	}
}

func TestTheSelectionFollowsTheLatestCallUnlessTheUserHoldsIt(t *testing.T) {
	var s view.State
	var v calls.View
	expect := func(when string, want int64) {
		t.Helper()
		if got := v.Selection(&s).Cancel; got != want {
			t.Errorf("%s: call %d is selected, want %d", when, got, want)
		}
	}
	addCalls(&s, 1, 2, 3)
	v.Move(&s, -1)
	expect("after a move that came before the first frame", 2)
	addCalls(&s, 4)
	canvastest.Lines(80, 20, func(a canvas.Area) { v.Draw(&s, a) })
	expect("after a new call", 2)
	v.Move(&s, 99)
	addCalls(&s, 5)
	canvastest.Lines(80, 20, func(a canvas.Area) { v.Draw(&s, a) })
	expect("after a move past the end, and a new call", 5)
}

func TestNoKeyActsOnACallThatTheFilterHides(t *testing.T) {
	var s view.State
	var v calls.View
	addCalls(&s, 1)
	canvastest.Lines(80, 20, func(a canvas.Area) { v.Draw(&s, a) })
	s.Filter.Text = "matches nothing"
	canvastest.Lines(80, 20, func(a canvas.Area) { v.Draw(&s, a) })
	if request, err := v.Enter(&s); err == nil || v.Selection(&s).Cancel != 0 {
		t.Errorf("enter gives %v, and call %d would be cancelled", request, v.Selection(&s).Cancel)
	}
}
