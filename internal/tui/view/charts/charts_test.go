package charts_test

import (
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/dev/runtest"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/canvas/canvastest"
	"github.com/pooltop/pooltop/internal/tui/view"
	"github.com/pooltop/pooltop/internal/tui/view/charts"
)

// afterTwoMinutes returns the state of two pools, of which the second is behind an open breaker.
func afterTwoMinutes(t *testing.T) *view.State {
	t.Helper()
	run := runtest.Start(t, `
pools: {first: {}, second: {kind: hystrix}}
commands: {c: {pool: second, breaker: {mode: open}}}
loads: {main: {rate: 2/s, do: [{submit: first, do: [sleep: 10ms]}, {command: c, do: [], fallback: []}]}}`)
	s := &view.State{}
	for at := time.Second; at <= 2*time.Minute; at += time.Second {
		events, snapshot := run.Until(at)
		s.Snapshot = *snapshot
		s.Timeline.Add(events, false, &s.Snapshot)
	}
	s.Timeline.Show(&s.Snapshot, s.Filter)
	return s
}

func screenOf(v *charts.View, s *view.State) string {
	return strings.Join(canvastest.Lines(120, 36, func(a canvas.Area) { v.Draw(s, a) }), "\n")
}

func titleOf(screen string) string {
	_, rest, _ := strings.Cut(screen, "Charts: ")
	title, _, _ := strings.Cut(rest, "\n")
	return title
}

func TestTheChartsAreThoseOfTheSelectedPool(t *testing.T) {
	s := afterTwoMinutes(t)
	var v charts.View
	if title := titleOf(screenOf(&v, s)); !strings.HasPrefix(title, "first") || strings.Contains(title, "breaker") {
		t.Errorf("at first the title is %q", title)
	}
	v.Move(s, 10) // a page down is one pool too
	if title := titleOf(screenOf(&v, s)); !strings.HasPrefix(title, "second") || !strings.Contains(title, "breaker") {
		t.Errorf("after a move the title is %q", title)
	}
}

func TestZoomingOutShowsEarlierTimeUpToALimit(t *testing.T) {
	s := afterTwoMinutes(t)
	var v charts.View
	const earlyTick = "1m0s"
	usual := screenOf(&v, s)
	v.Zoom(2)
	if wider := screenOf(&v, s); strings.Contains(usual, earlyTick) || !strings.Contains(wider, earlyTick) {
		t.Errorf("only the second screen should reach back to %s:\n%s\n%s", earlyTick, usual, wider)
	}
	v.Zoom(100)
	v.Zoom(-4)
	if back := screenOf(&v, s); back != usual {
		t.Errorf("four levels from the widest are not the usual span:\n%s", back)
	}
}

func TestThereAreNoChartsOfASingleDumpOrOfNoPool(t *testing.T) {
	pools := []watch.Pool{{Name: "p"}}
	for name, test := range map[string]struct {
		snapshot watch.Snapshot
		want     bool
	}{
		"a run":         {watch.Snapshot{Pools: pools}, true},
		"two dumps":     {watch.Snapshot{Pools: pools, Length: watch.Known(time.Second)}, true},
		"a single dump": {watch.Snapshot{Pools: pools, Length: watch.Known(time.Duration(0))}, false},
		"no pool":       {watch.Snapshot{}, false},
	} {
		if got := charts.Exist(&view.State{Snapshot: test.snapshot}); got != test.want {
			t.Errorf("%s: Exist is %v", name, got)
		}
	}
}
